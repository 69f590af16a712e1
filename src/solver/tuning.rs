//! The thresholds at which the solver changes its way of working. None may change an answer.
//!
//! Every model has the usual values. The random tests shrink them, so that a tiny model takes the
//! routes that only a long run would, and assert that each [`Route`] was taken. So a new threshold
//! belongs in this table, and a new fast path in `Route`.
//!
//! *Work* is the engine's machine-independent measure of time, a few nanoseconds to the unit.

/// Each line is `name: type = usual value, the range from which the tests draw it`.
macro_rules! thresholds {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $usual:expr, $shrunk:expr;)*) => {
        #[derive(Debug)]
        pub(crate) struct Tuning {
            $($(#[$doc])* pub $name: $type,)*
            /// The routes that have been taken.
            #[cfg(test)]
            taken: std::sync::Mutex<Vec<Route>>,
        }

        pub(crate) static USUAL: Tuning = Tuning::usual();

        impl Tuning {
            pub const fn usual() -> Tuning {
                Tuning { $($name: $usual,)* #[cfg(test)] taken: std::sync::Mutex::new(Vec::new()) }
            }

            #[cfg(test)]
            pub fn shrunk(seed: u64) -> &'static Tuning {
                let mut random = fastrand::Rng::with_seed(seed);
                let tuning = Tuning { $($name: draw(&mut random, $shrunk) as $type,)* ..Tuning::usual() };
                Box::leak(Box::new(tuning))
            }
        }
    };
}

thresholds! {
    // Compiling.

    /// A deeper operation may share its parts, and opening it up would visit them again and again.
    max_opened_depth: u32 = 6, 0..=12;
    /// Copying longer lists into each conjunction that they are part of could take for ever.
    max_merged: usize = 8, 0..=16;
    /// A set or a gap with at most this many values is spelt out value by value.
    max_spelt: u128 = 16, 0..=32;
    /// The most rows for one table, and the most evaluation steps for all of a model's tables.
    max_table_rows: u128 = 10_000, 4..=20_000;
    max_table_steps: u64 = 5_000_000, 10..=5_000_000;
    /// A lookup in a longer list of constants is never made a table.
    max_listed_items: usize = 32, 1..=10;
    /// The most bits of a term that a comparison takes as it is.
    widest_term: usize = 63, 3..=63;
    /// Forbidding this many assignments by clauses is cheaper than a table of all the others.
    max_forbidden: usize = 2, 0..=8;

    // Presolve.

    /// The most work to spend on narrowing the domains.
    narrowing_work: u64 = 2_000_000, 1..=20_000;
    /// After that, propagation is asked about each value of a domain up to this wide.
    max_narrowed_width: u64 = 256, 1..=256;
    /// A longer sum is split into partial sums, so that one change does not cost a pass over it
    /// all.
    long_sum: usize = 2_000, 2..=30;
    partial_sum: usize = 100, 2..=3;
    /// In a model with more, sums over narrow domains are left to propagation.
    many_constraints: usize = 50_000, 1..=50_000;
    /// A variable with more values is wide: arithmetic on it should not take a step for each.
    wide: u128 = 1_000, 1..=6;
    /// A smaller clique of differing variables gains too little.
    least_clique: usize = 4, 2..=4;
    /// The most pairs to look up for cliques, terms to put in place of a cost's parts, and matrix
    /// entries to compute in elimination.
    clique_steps: usize = 5_000_000, 1..=5_000;
    expansion_steps: usize = 5_000_000, 1..=5_000;
    elimination_steps: usize = 400_000, 1..=400_000;
    /// The most pairs of variables to note as differing, and terms to look at in combining equations.
    max_differing: usize = 200_000, 20..=200_000;
    combination_steps: usize = 20_000, 1..=10_000;
    /// The most atoms in clauses that restate equations value by value, and the most assignments to try
    /// in looking for properties of values.
    max_restated: u128 = 1_000_000, 10..=100_000;
    property_steps: usize = 200_000, 100..=200_000;
    /// The most words to add up in the elimination of parities.
    parity_steps: usize = 1_000_000_000, 1..=1_000_000;
    /// How many variables with interchangeable values are made to use them in order.
    max_ordered: usize = 80, 1..=8;

    // The engine.

    /// The widest domain that gets a bit for each value.
    dense_width: u64 = 4_096, 64..=4_096;
    /// How many pairs of differing variables get a mask.
    max_masks: usize = 2_000_000, 1..=100_000;
    /// The largest domain whose values are put to `holds` one by one. The search splits larger
    /// ones.
    max_filtered: u64 = 1_024, 1..=16;
    /// The most that `Setup::threshold` returns.
    max_threshold: usize = usize::MAX, 0..=300;
    /// How many learned clauses may pile up before the worse half goes: at first, how many more
    /// after each time, and at most.
    first_clauses: usize = 4_000, 1..=4;
    more_clauses: usize = 300, 0..=1;
    max_clauses: usize = 60_000, 2..=30;
    /// How far the minimisation of a clause follows reasons back.
    minimisation_depth: usize = 20, 0..=20;

    /// Propagation that takes more work is checked for bounds that creep round a cycle.
    creeping_work: u64 = 4_000, 20..=300;
    /// Bounds may creep across a domain of this many values.
    max_creep: u64 = 64, 1..=3;

    // Branching.

    /// A domain with more values is halved rather than stepped through.
    max_stepped: u64 = 128, 1..=128;
    /// How many open variables the solver's own rule compares, so that a node stays cheap.
    max_compared: usize = 2_000, 1..=30;
    /// The same for a model with more than `huge` variables, where one descent has many nodes.
    few_compared: usize = 64, 1..=3;
    huge: usize = 50_000, 1..=1_000;
    /// With more atoms that have an activity, all are forgotten at the next restart.
    max_active_atoms: usize = 300_000, 1..=100;
    /// The unit of the learning search's Luby restarts, in clauses learned.
    restart_unit: u64 = 100, 1..=4;
    /// The conflicts before it first rephases.
    rephase_unit: u64 = 1_000, 1..=6;
    /// It branches on atoms and on whole variables in turn, for this many restarts each.
    restarts_per_turn: u64 = 7, 1..=3;

    // The linear relaxation.

    /// The most columns and terms in one, and the most values of a variable that get a column each.
    max_relaxed: usize = 400_000, 60..=400_000;
    /// A relaxation is rebuilt once it has so many columns for each that is open, and these few more.
    hollowness: usize = 4, 1..=4;
    few_columns: usize = 1_000, 0..=2;
    max_encoded: u64 = 300, 2..=300;
    /// The most pivots between two factorisations.
    max_updates: usize = 100, 1..=20;
    /// The simplex's steps at one node, before the search goes on without it. The root gets 100 times
    /// as many.
    node_steps: usize = 50_000_000, 10..=1_000_000;
    /// How many rows a round adds, besides half as many as there are, and for how many rounds one may
    /// be slack before it goes.
    added_rows: usize = 100, 1..=10;
    idle_rounds: u32 = 8, 1..=3;
    /// The most rounds of cuts in a row.
    cut_rounds: usize = 40, 0..=10;

    // Cores.

    /// The work that trying to drop each part of a core may take in all.
    core_work: u64 = 300_000, 0..=2_000;

    // Scheduling.

    /// The most work between two looks at the stop: well under a millisecond.
    turn: u64 = 100_000, 20..=600;
    /// The least work in one round.
    first_round: u64 = 20_000, 10..=600;
    /// The work that the first worker does alone, so that an easy model never pays for the others.
    head_start: u64 = 2_000_000, 10..=3_000;
    /// The same where learning goes first, or a search with sieves.
    learning_head_start: u64 = 50_000_000, 20..=3_000;
    /// The same with an objective, and the work before the relaxation joins without one.
    optimising_head_start: u64 = 200_000, 50..=3_000;
    refutation_start: u64 = 80_000_000, 0..=1_000;
    /// The work before cores and neighbourhoods join the search for an optimum.
    improving_start: u64 = 10_000_000, 0..=3_000;
    /// The work before a sweep or an exact cover joins the search for one solution.
    walking_start: u64 = 10_000_000, 0..=5_000;
    /// The patience of these workers, as the schedule means it.
    relaxation_patience: f64 = 1e7, 0..=100_000;
    cores_patience: f64 = 2e5, 0..=100_000;
    restarts_patience: f64 = 2e6, 0..=100_000;
    refutation_patience: f64 = 1e6, 100..=1_000_000;
    walking_patience: f64 = 5e7, 0..=100_000;
    planning_patience: f64 = 3e4, 0..=100_000;
    /// The most work that a first descent has to itself.
    descent_work: u64 = 1_000_000_000, 0..=3_000;
    /// About the work of building a worker, for each constraint.
    building_work: u64 = 200, 0..=1;
    /// The bytes that one branch may take before its worker makes way for the others.
    room: usize = 120 << 20, 300..=10_000_000;
    /// The most work in one round for each lane, and the least in all that is worth another thread.
    longest_lane: u64 = 5_000_000, 300..=2_500;
    shared_round: u64 = 400_000, 100..=100_000;
    /// The failures that each branching rule of the rapid restarts gets at first.
    rule_failures: u64 = 20, 1..=3;
    /// The failures that one neighbourhood may take.
    neighbourhood_failures: u64 = 60, 1..=5;
    /// After this many neighbourhoods without a better solution, one that is as good will do.
    sideways_after: u64 = 20, 0..=3;
    /// Annealing turns careful after about so many refusals more than its tours are taken.
    trusted_refusals: u32 = 3, 0..=3;
    /// With so many variables, the relaxation needs neighbourhoods of its own.
    many_choices: usize = 200, 1..=40;
    /// The most work that local search spends on narrowing the domains first.
    local_narrowing_work: u64 = 20_000_000, 1..=20_000;
    /// An improvement of the objective that takes less work is cheap, and so many cheap ones in a
    /// row make the bound move in strides.
    cheap_improvement: u64 = 200_000, 1..=20_000;
    cheap_streak: u32 = 6, 1..=2;
    /// The work that a quick search gets for one question, besides that in proportion to the model.
    question_work: u64 = 1_000_000, 0..=5_000;

    /// A learned clause goes to the other workers if its LBD is at most this.
    shared_lbd: u32 = 8, 1..=10;
    /// Optimal solutions are blocked one by one, until there are more than a few and one for each so
    /// much work, or the most. A listing or a count then takes over.
    few_blocked: u64 = 16, 2..=8;
    blocking_work: u64 = 50_000, 100..=50_000;
    max_blocked: u64 = 1_000, 2..=30;

    // Sharing the work out.

    /// The work after which a team is split: in a listing or a count, in a search for a few
    /// solutions, and in four.
    splitting_start: u64 = 6_400_000, 0..=1_000;
    splitting_few_start: u64 = 30_000_000, 0..=1_000;
    four_lanes_start: u64 = 2_000_000_000, 1_000..=100_000;
    /// How many values a member of a listing may keep before it waits to be heard.
    max_kept: usize = 1 << 15, 1..=1_000;
    /// How many values a listing with an order may keep, to sort what a sweep finds.
    max_sorted: usize = 16 << 20, 20..=10_000;
    /// With many branches each, the shards take about as long as each other.
    shard_branches: usize = 64, 1..=8;
    /// Past this depth a shard's branch is left whole, since it seems to have one live child.
    shard_depth: usize = 1_000, 1..=30;
    /// A part with so few combinations of values, times its constraints, is counted by trying them.
    tiny_part: u128 = 2_000, 0..=100;
    /// About the work of starting on a branch of a count.
    job_work: f64 = 400_000.0, 1..=200;
    /// How many lanes a count has besides one for each thread.
    spare_lanes: usize = 0, 0..=3;
    /// Planning gets one part in this many of a sweep's expected work.
    sweep_trial: f64 = 24.0, 1..=24;
    /// An exact cover keeps a table of up to this many blocks of 128 options, however few are left.
    narrow_table: usize = 3, 0..=1;

    // Counting by states.

    /// The most moves in the tables of one constraint. A larger one keeps its reader's residue.
    max_moves: usize = 4_096, 0..=4_096;
    /// An independent part with fewer variables is not worth a cache.
    least_part: usize = 4, 1..=3;
    /// About how many words of successors one thread works out at a time.
    batch: usize = 1 << 15, 1..=200;
    /// A variable with more values is read as its binary digits, if the count seems to need more
    /// than this much work, and to gain this factor.
    max_undivided: u128 = 64, 1..=4;
    dividing_work: f64 = 5_000_000.0, 0..=500;
    dividing_gain: f64 = 2.0, 0..=2;
    /// The work that a diagram of all the solutions gets, besides that in proportion to their
    /// count's.
    diagram_work: u64 = 5_000_000, 0..=1_000_000;
    /// Without one, a fair draw halves the solutions until this few are left, and lists those.
    max_listed: u64 = 500, 1..=10;

    // Symmetry.

    /// A variable with more values never moves.
    max_moved_values: u128 = 256, 3..=256;
    /// The most combinations of values to try for one constraint.
    max_tabulated: u128 = 2_048, 4..=20_000;
    /// The most cells and literals to look at for a group: about a tenth of a second.
    symmetry_steps: usize = 50_000_000, 300..=50_000_000;
    /// The most ways to choose the true literals of one orbit.
    max_subsets: usize = 5_000, 2..=5_000;
}

/// A way of working that only some runs need.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Route {
    /// The compiler saw that a turn of a loop would do nothing.
    IdleTurn,
    /// A comparison that a flag turns on, and an equation of flags, needed no table.
    SwitchedComparison,
    FlagEquation,
    PartialSums,
    /// A choice of equations was restated value by value, and so was its converse.
    ByValue,
    Converse,
    /// Counting arguments: two regions in the plane, the colours of a loop, tight counts, the total of a
    /// property, and its running totals.
    Crossings,
    Colouring,
    Pigeonholes,
    PropertyTotal,
    RunningTotals,
    /// Comparisons shared a variable for their sum, and equations gave way to their parameters.
    SharedSum,
    Parameters,
    /// A constraint got a sieve, the kernel took one, one pruned variables outside itself, and one was asked for a reason.
    Sieve,
    KernelSieve,
    RequiredValues,
    SieveReason,
    /// Hints have looked at the ways to make one rule's total, or at a sum of several rules.
    WaysToATotal,
    SumOfRules,
    /// A short equation came of adding and subtracting others.
    Combination,
    /// A tight one came of adding loose ones.
    TightSum,
    /// Depth-first search branched on the places of values too.
    Places,
    /// Parities were reduced, and a count did without their pivots.
    Parities,
    PivotsDropped,
    /// An optimum was sought with interchangeable values in order.
    Interchange,
    Kernel,
    /// The worker of this name found a solution first, finished a task, gave up, donated a branch, or
    /// shared a lemma.
    Finds(&'static str),
    Finishes(&'static str),
    GivesUp(&'static str),
    Splits(&'static str),
    Shares(&'static str),
    /// A search took in what another had learned.
    SharedFact,
    SharedClause,
    /// The workers that proved an optimum went on to its ties, and a listing took over from them.
    KeptForTies,
    TooManyToBlock,
    NeighbourhoodImproves,
    /// A start, or a tour found by its arcs alone, was a better solution.
    Proposal,
    /// The optimum under one inequality was found, and tasks were started greedily.
    Knapsack,
    Dispatch,
    /// Something builds up along a circuit's arcs, and annealing found a better tour.
    Resources,
    Annealing {
        is_careful: bool,
    },
    /// The search rounded the relaxation in order of reduced cost, and one had only the rows that fit.
    Rounding,
    PartialRelaxation,
    /// A relaxation was built again without its fixed columns.
    Rebuilt,
    /// A neighbourhood held another solution that was as good.
    Sideways,
    Strides,
    /// The relaxation found a conflict.
    RelaxationFails,
    StrongBranching,
    /// It made cuts of these kinds.
    Subtours,
    Cliques,
    Roundings,
    /// A capacity was tied to the flag that opens it.
    Switches,
    /// The terms of a core became one sum.
    CoreSum,
    /// A cycle of creeping bounds was a conflict: in the learning mode's own reasons, or where none
    /// were kept before.
    Cycle {
        is_learning: bool,
    },
    Precedence,
    Restart,
    /// A circuit's costs were read from variables that stand for its successors.
    Followers,
    /// A run went on to an objective of a lower priority.
    NextObjective,
    /// A sum too wide for 64 bits was cut down to what its comparison needs, with a product's factor
    /// bounded by the other.
    Saturation,
    BoundedFactor,
    /// A number got a variable for each digit, and a digit was read off a sum of digits.
    Digits,
    KnownDigit,
    /// A function of whole numbers became a constraint, and not a table.
    Numeric,
    /// The relaxation tied a lookup to its result value by value.
    LookupValues,
    /// The learning search made for its target phases, and started afresh with other values.
    TargetPhases,
    Rephase,
    /// A reason was read a second time without being built again.
    KeptReason,
    ClauseDeletion,
    /// One worker found a solution that another had reported or given away.
    Overlap,
    Shard,
    /// A constraint took part as tables of moves, or by its reader's residues.
    Automata,
    Residues,
    /// A state had several members, for several values of its helpers.
    HelperSets,
    StateParts,
    FullLayer,
    FullCache,
    SharedLayer,
    Congruence,
    BinaryDigits,
    NarrowTable,
    SortedListing,
    TooManyToSort,
    /// A census kept a diagram, or drew a solution without one.
    Diagram,
    NoDiagram,
}

impl Tuning {
    pub const fn with_max_threshold(mut self, max_threshold: usize) -> Tuning {
        self.max_threshold = max_threshold;
        self
    }

    /// Notes a route for the tests. It costs other builds nothing.
    #[inline(always)]
    pub fn take(&self, _route: Route) {
        #[cfg(test)]
        if !self.has_taken(_route) {
            self.taken.lock().unwrap().push(_route);
        }
    }

    #[cfg(test)]
    pub fn has_taken(&self, route: Route) -> bool {
        self.taken.lock().unwrap().contains(&route)
    }
}

/// Each order of magnitude in the range is as likely as another.
#[cfg(test)]
fn draw(random: &mut fastrand::Rng, range: std::ops::RangeInclusive<u64>) -> u64 {
    let [low, high] = [*range.start() + 1, *range.end() + 2].map(|end| (end as f64).ln());
    ((low + random.f64() * (high - low)).exp() as u64 - 1).clamp(*range.start(), *range.end())
}
