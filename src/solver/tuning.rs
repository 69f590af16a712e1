//! The thresholds at which the solver changes its way of working. None may change an answer.
//!
//! Every model has the usual values. The random tests shrink them, so that a tiny model takes the
//! routes that only a long run would, and assert that each [`Route`] was taken. So a new threshold
//! belongs in this table, and a new method or fast path in `Route`.
//!
//! *Work* is the engine's machine-independent measure of time, a few nanoseconds to the unit.

/// Each line is `name: type = usual value, the range from which the tests draw it`.
macro_rules! thresholds {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $usual:expr, $shrunk:expr;)*) => {
        #[derive(Debug)]
        pub(crate) struct Tuning {
            $($(#[$doc])* pub $name: $type,)*
            /// A bit for each route that has been taken.
            #[cfg(test)]
            taken: std::sync::Mutex<u128>,
        }

        pub(crate) static USUAL: Tuning = Tuning::usual();

        impl Tuning {
            pub const fn usual() -> Tuning {
                Tuning { $($name: $usual,)* #[cfg(test)] taken: std::sync::Mutex::new(0) }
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
    /// A smaller clique of differing variables gains too little.
    least_clique: usize = 4, 2..=4;
    /// The most pairs to look up for cliques, edges to relax for negative cycles, and matrix
    /// entries to compute in elimination.
    clique_steps: usize = 5_000_000, 1..=5_000;
    cycle_steps: usize = 5_000_000, 1..=5_000;
    elimination_steps: usize = 400_000, 1..=400_000;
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
    creeping_work: u64 = 10_000, 20..=300;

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
    /// It branches on atoms and on whole variables in turn, for this many restarts each.
    restarts_per_turn: u64 = 7, 1..=3;

    /// The work before it first probes, when it has an objective.
    probing_start: u64 = 3_000_000, 0..=3_000;

    // The linear relaxation.

    /// The most columns and terms in one, and the most values of a variable that get a column each.
    max_relaxed: usize = 400_000, 300..=400_000;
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

    // Taking turns.

    /// The work in one turn: well under a millisecond. The first of a count is shorter, since the
    /// count may then find a better way.
    turn: u64 = 100_000, 20..=600;
    first_turn: u64 = 20_000, 10..=600;
    /// The work that the first method does alone, so that an easy model never pays for the others.
    head_start: u64 = 2_000_000, 50..=3_000;
    /// The same where learning goes first.
    learning_head_start: u64 = 30_000_000, 50..=3_000;
    /// The same with an objective, and the work before a relaxation joins without one.
    optimising_head_start: u64 = 200_000, 50..=3_000;
    relaxation_start: u64 = 50_000_000, 50..=5_000;
    /// The work before a sweep or an exact cover joins the search for one solution. The sweep's
    /// planning gets a quarter as much.
    scouting_start: u64 = 10_000_000, 0..=5_000;
    /// The work for which a relaxation has a large share, whatever its bound.
    first_solve: u64 = 10_000_000, 0..=100_000;
    /// The share of a round that a relaxation or cores start from, where another method's is about 1.
    bounding_share: f64 = 0.2, 1..=100;
    /// With no more variables, cheap nodes usually prove an optimum sooner than weak clauses do.
    small_model: usize = 100, 0..=20;
    /// The most work that a first descent has to itself.
    descent_work: u64 = 1_000_000_000, 0..=3_000;
    /// About the work of building a method, for each constraint.
    building_work: u64 = 200, 0..=1;
    /// The bytes that one branch may take before its method makes way for the others.
    room: usize = 120 << 20, 300..=10_000_000;
    /// The most work in one round, and the least that is worth another thread.
    longest_round: u64 = 10_000_000, 600..=5_000;
    shared_round: u64 = 400_000, 100..=100_000;
    /// The failures that each branching rule of the rapid restarts gets at first.
    rule_failures: u64 = 20, 1..=3;
    /// The rapid restarts' first share of a round, where another method's is about 1.
    restarts_share: f64 = 0.5, 1..=100;
    /// The failures that one neighbourhood may take.
    neighbourhood_failures: u64 = 60, 1..=5;
    /// After this many neighbourhoods without a better solution, one that is as good will do.
    patience: u64 = 20, 0..=3;
    /// The most work that local search spends on narrowing the domains first.
    local_narrowing_work: u64 = 20_000_000, 1..=20_000;
    /// An improvement of the objective that takes less work is cheap, and so many cheap ones in a
    /// row make the bound move in strides.
    cheap_improvement: u64 = 200_000, 1..=20_000;
    cheap_streak: u32 = 6, 1..=2;
    /// The work that a quick search gets for one question, besides that in proportion to the model.
    question_work: u64 = 1_000_000, 0..=5_000;

    // Sharing a listing or a count out.

    /// The work between two donations of a listing job, besides that of building ten methods.
    donation_work: u64 = 8_000_000, 20..=500;
    /// How many values the later jobs of a listing may keep before they wait.
    max_kept: usize = 2 << 20, 1..=1_000;
    /// How many values a listing with an order may keep, to sort what a sweep finds.
    max_sorted: usize = 16 << 20, 20..=10_000;
    /// With many branches each, the shards take about as long as each other.
    shard_branches: usize = 64, 1..=8;
    /// Past this depth a shard's branch is left whole, since it seems to have one live child.
    shard_depth: usize = 1_000, 1..=30;
    /// A part with so few combinations of values, times its constraints, is counted by trying them.
    tiny_part: u128 = 2_000, 0..=100;
    /// About the work of starting a counting job.
    job_work: f64 = 400_000.0, 1..=200;
    /// How many counting jobs are kept besides one for each thread.
    spare_jobs: usize = 0, 0..=3;
    /// Search gets one part in this many of a sweep's expected work, and so does planning.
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
    /// How much of a count's work the states get while they seem to be the slower way.
    states_share: f64 = 0.02, 0..=8;
    /// After this much work in the lead, the states leave the jobs a thread.
    long_lead: u64 = 30_000_000, 0..=2_000;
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
#[derive(Clone, Copy, Debug)]
pub(crate) enum Route {
    PartialSums,
    /// Parities were reduced, and a count did without their pivots.
    Parities,
    PivotsDropped,
    /// An optimum was sought without dominated values, or with interchangeable ones in order.
    Dominance,
    Interchange,
    Kernel,
    /// The method that found a solution first, or proved that there was no other.
    DepthFirstWins,
    LearningWins,
    LearningLeads,
    LocalSearchWins,
    RapidRestartsWin,
    ScoutWins,
    NeighbourhoodImproves,
    /// A start, or a tour found by its arcs alone, was a better solution.
    Proposal,
    /// A neighbourhood held another solution that was as good.
    Sideways,
    Strides,
    RelaxationWins,
    /// The relaxation found a conflict.
    RelaxationFails,
    StrongBranching,
    /// It made cuts of these kinds.
    Subtours,
    Cliques,
    Roundings,
    /// A capacity was tied to the flag that opens it.
    Switches,
    /// It searched under a guess at the optimum.
    Aspiration,
    CoresWin,
    /// The terms of a core became one sum.
    CoreSum,
    Probing,
    /// A cycle of creeping bounds was a conflict.
    Creeping,
    Restart,
    ClauseDeletion,
    LearningRetires,
    /// One method found a solution that another had reported or given away.
    Overlap,
    ListingDonation,
    CountingDonation,
    Sweep,
    SweepDonation,
    Symmetry,
    Shard,
    /// A count by states ended first.
    States,
    /// A constraint took part as tables of moves, or by its reader's residues.
    Automata,
    Residues,
    /// A state had several members, for several values of its helpers.
    HelperSets,
    StateParts,
    FullLayer,
    FullCache,
    SharedLayer,
    SideBySide,
    Congruence,
    BinaryDigits,
    Cover,
    CoverDonation,
    NarrowTable,
    /// A sweep or an exact cover took over a listing.
    FastListing,
    SortedListing,
    TooManyToSort,
    /// A census kept a diagram, or drew a solution without one.
    Diagram,
    NoDiagram,
    /// One of many questions went to the learning search that is kept between them.
    KeptLearning,
}

impl Tuning {
    pub const fn with_max_threshold(self, max_threshold: usize) -> Tuning {
        Tuning { max_threshold, ..self }
    }

    /// Notes a route for the tests. It costs other builds nothing.
    #[inline(always)]
    pub fn take(&self, _route: Route) {
        #[cfg(test)]
        {
            *self.taken.lock().unwrap() |= 1 << _route as u32;
        }
    }

    #[cfg(test)]
    pub fn has_taken(&self, route: Route) -> bool {
        *self.taken.lock().unwrap() >> route as u32 & 1 == 1
    }
}

/// Each order of magnitude in the range is as likely as another.
#[cfg(test)]
fn draw(random: &mut fastrand::Rng, range: std::ops::RangeInclusive<u64>) -> u64 {
    let [low, high] = [*range.start() + 1, *range.end() + 2].map(|end| (end as f64).ln());
    ((low + random.f64() * (high - low)).exp() as u64 - 1).clamp(*range.start(), *range.end())
}
