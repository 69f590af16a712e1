//! Keeps the programme in step with a search, and hands the search what follows from it.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::branching::Branching;
use super::encoding::Encoding;
use super::programme::Programme;
use super::row::Form;
use super::separation::Separation;
use super::simplex::Verdict;
use crate::solver::engine::{Atom, Conflict, Engine, Quantity, Space, Var};
use crate::solver::model::Model;
use crate::solver::presolve::Costs;
use crate::solver::tuning::{Route, Tuning};

/// The simplex's steps in a unit of work.
const STEPS_PER_WORK: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Bounds or rows have changed.
    Unsolved,
    /// It has passed the cutoff, but not once the numbers were exact.
    Doubtful,
    /// It is optimal, and the engine has all that follows.
    Solved,
    /// It has taken too long, or lost its accuracy, at this node.
    Abandoned,
}

pub(crate) struct Relaxation {
    programme: Programme,
    separation: Separation,
    branching: Branching,
    stage: Stage,
    /// The columns of each variable, and the variables that may have changed.
    columns_of: Vec<Vec<u32>>,
    noticed: Vec<u32>,
    is_noticed: Vec<bool>,
    /// The level at the last look, and the most that a solution could then cost.
    level: usize,
    ceiling: i64,
    /// The most that moving one column could add to the objective, at the last solve. A wider gap prunes nothing.
    reach: f64,
    /// The cost where the simplex's objective is 0.
    origin: f64,
    /// The objective after each round of cuts at the root, since they last paid.
    progress: Vec<f64>,
    /// The steps so far: that the engine has been told of, and when this node began.
    charged: usize,
    node_start: usize,
    /// How far [`completion`](Self::completion) has gone through the open columns, twice over.
    completed: usize,
    /// The conflicts that it has found.
    pub conflicts: u64,
    tuning: &'static Tuning,
}

impl Relaxation {
    /// For an engine at the root. `None` if the model has no rows, or far too many constraints.
    pub fn new(model: &Model, engine: &mut Engine) -> Option<Relaxation> {
        let (tuning, mut networks) = (model.tuning, Vec::new());
        if model.constraints.len() > tuning.max_relaxed {
            return None;
        }
        let mut encoding = Encoding::new(model, &Costs::new(model), &engine.domains);
        // Leaving rows out is sound. The objective's columns may need as much room again.
        'filling: for pass in 0..Encoding::PASSES {
            for constraint in model.stop.until_due(&model.constraints) {
                let structure = constraint.structure();
                if Encoding::pass(&structure) == pass {
                    networks.extend(encoding.translate(structure));
                    if encoding.size > tuning.max_relaxed {
                        tuning.take(Route::PartialRelaxation);
                        break 'filling;
                    }
                }
            }
        }
        let cost = model.objective.map_or(Var::constant(0), |objective| objective.cost);
        let mut objective = (cost, encoding.sum([(1, cost)]).merged());
        if objective.1.range(&encoding.bounds).is_none() {
            objective = (Var::constant(0), Form::default());
        }
        encoding.link();
        let Encoding { columns, bounds, rows, size, .. } = encoding;
        engine.domains.spend(30 * size);
        if rows.is_empty() || model.stop.is_due() {
            return None;
        }
        let mut columns_of = vec![Vec::new(); engine.var_count()];
        for (at, quantity) in (0..).zip(&columns).filter_map(|(at, it)| Some((at, (*it)?))) {
            // Under its own bounds, the cost would stop telling good points from bad.
            if quantity != Quantity::Value(Var::new(cost.index())) {
                columns_of[quantity.index()].push(at);
            }
        }
        let origin = objective.1.constant as f64;
        let mut programme = Programme::new(columns, bounds, objective, tuning);
        Some(Relaxation {
            separation: Separation::new(rows, networks, &mut programme, tuning),
            branching: Branching::new(programme.columns.len(), tuning),
            programme,
            stage: Stage::Unsolved,
            is_noticed: vec![false; columns_of.len()],
            columns_of,
            noticed: Vec::new(),
            level: 0,
            ceiling: i64::MAX,
            reach: f64::INFINITY,
            origin,
            progress: Vec::new(),
            charged: 0,
            node_start: 0,
            completed: 0,
            conflicts: 0,
            tuning,
        })
    }

    fn notice(&mut self, vars: impl Iterator<Item = usize>) {
        for var in vars.filter(|&var| self.columns_of.get(var).is_some_and(|it| !it.is_empty())) {
            if !std::mem::replace(&mut self.is_noticed[var], true) {
                self.noticed.push(var as u32);
            }
        }
    }

    /// To be called before the engine backtracks.
    pub fn backtrack(&mut self, engine: &Engine, level: usize) {
        self.notice(engine.changed_above(level));
        (self.level, self.stage) = (self.level.min(level), Stage::Unsolved);
        self.branching.conclude(f64::NAN);
        self.node_start = self.charged;
    }

    /// Copies the engine's bounds, and notes whether they cut the point off.
    fn follow(&mut self, engine: &mut Engine) {
        match self.level.checked_sub(1) {
            Some(level) => self.notice(engine.changed_above(level)),
            None => self.notice(0..self.columns_of.len()),
        }
        let (level, ceiling) = (engine.level(), engine.domains.max(self.programme.cost));
        let has_moved = std::mem::replace(&mut self.ceiling, ceiling) != ceiling;
        let gap = self.cutoff() - self.programme.simplex.objective();
        let mut is_stale = has_moved && (level == 0 || gap <= self.reach);
        let programme = &mut self.programme;
        if std::mem::replace(&mut self.level, level) != level {
            self.node_start = self.charged;
            is_stale |= self.stage == Stage::Abandoned;
        }
        for var in self.noticed.drain(..).map(|var| var as usize) {
            self.is_noticed[var] = false;
            engine.domains.spend(2 * self.columns_of[var].len());
            for at in self.columns_of[var].iter().map(|&at| at as usize) {
                let bounds = programme.columns[at].map_or([0, 1], |it| it.bounds(&engine.domains));
                let (ends, value) = (bounds.map(|end| end as f64), programme.values()[at]);
                is_stale |= value < ends[0] - 1e-7 || value > ends[1] + 1e-7;
                programme.bounds[at] = bounds;
                programme.simplex.set_bounds(at, ends);
            }
        }
        if level == 0 && programme.restart() {
            self.separation.simplify(programme);
            is_stale = true;
        }
        if is_stale && self.stage != Stage::Doubtful {
            self.stage = Stage::Unsolved;
        }
    }

    /// The simplex's objective past which no solution is wanted.
    fn cutoff(&self) -> f64 {
        match self.programme.cost.index() {
            0 => f64::INFINITY,
            _ => (self.ceiling as f64 - self.origin + 1e-3) / self.programme.unit + 1e-3,
        }
    }

    /// Works on the current node, for about a turn at most. Says whether it should be called again
    /// after propagation.
    pub fn prune(&mut self, engine: &mut Engine) -> Result<bool, Conflict> {
        self.follow(engine);
        if matches!(self.stage, Stage::Solved | Stage::Abandoned) {
            return Ok(false);
        }
        let result = self.solve(engine);
        self.charge(engine);
        self.conflicts += u64::from(result.is_err());
        result.map(|()| true).inspect_err(|_| self.tuning.take(Route::RelaxationFails))
    }

    fn charge(&mut self, engine: &mut Engine) {
        let steps = self.programme.simplex.steps() + self.separation.steps;
        engine.domains.spend(10 + (steps - self.charged) / STEPS_PER_WORK);
        self.charged = steps;
    }

    fn solve(&mut self, engine: &mut Engine) -> Result<(), Conflict> {
        let cutoff = if self.stage == Stage::Doubtful { f64::INFINITY } else { self.cutoff() };
        let (programme, is_root) = (&mut self.programme, engine.level() == 0);
        let verdict = programme.simplex.solve(cutoff, self.tuning.turn as usize);
        if verdict != Verdict::Paused {
            self.branching.conclude(programme.simplex.objective());
        }
        match verdict {
            Verdict::Infeasible(place, sign) => {
                self.stage = Stage::Abandoned;
                let ray =
                    Vec::from_iter(programme.simplex.inverse_row(place).iter().map(|it| it * sign));
                return programme.impose(&ray, false, engine);
            }
            Verdict::TooCostly => self.stage = Stage::Doubtful,
            Verdict::Paused => {
                let patience = self.tuning.node_steps * if is_root { 100 } else { 1 };
                if self.charged - self.node_start <= patience {
                    return Ok(());
                }
                self.stage = Stage::Abandoned;
            }
            Verdict::Optimal => (self.stage, self.completed) = (Stage::Solved, 0),
        }
        let (cost, programme) = (self.programme.cost, &mut self.programme);
        let gap = cutoff - programme.simplex.objective();
        let reach = |&at: &u32| {
            let [low, high] = programme.bounds[at as usize];
            programme.simplex.reduced_costs()[at as usize].abs() * high.abs_diff(low) as f64
        };
        self.reach = programme.open.iter().map(reach).fold(0.0, f64::max);
        engine.domains.spend(programme.open.len());
        if cost.index() > 0
            && (is_root || verdict != Verdict::Optimal || cutoff.is_infinite() || self.reach > gap)
        {
            let duals = programme.simplex.duals(0.0);
            programme.impose(&duals, true, engine)?;
        }
        if is_root {
            engine
                .assert_fact(cost.at_least(programme.attainable(engine.domains.min(cost), true)))?;
            engine
                .assert_fact(cost.at_most(programme.attainable(engine.domains.max(cost), false)))?;
        }
        if verdict == Verdict::Optimal && self.separate(is_root) {
            self.stage = Stage::Unsolved;
        }
        Ok(())
    }

    /// Cuts are made at the root while they raise the bound. Elsewhere, looking for rows gets a
    /// share of the work.
    fn separate(&mut self, is_root: bool) -> bool {
        let cutoff = self.cutoff();
        let (programme, separation) = (&mut self.programme, &mut self.separation);
        if !is_root {
            let is_due = 4 * separation.steps < self.charged || Branching::is_whole(programme);
            return is_due && separation.round(programme, false);
        }
        // Cuts pay while two rounds close a good part of the gap, or of what is known of it.
        let objective = programme.simplex.objective();
        let gap =
            (cutoff - objective).min(0.3 * (objective + self.origin / programme.unit).abs() + 1.0);
        let pays = match self.progress[..] {
            [.., earlier, _] => objective - earlier > 0.03 * gap,
            _ => true,
        };
        let cuts = pays && self.progress.len() < self.tuning.cut_rounds;
        let waiting = separation.waiting();
        let is_any = separation.round(programme, cuts);
        // A round that takes rows of the model says nothing of the cuts.
        if cuts && separation.waiting() >= waiting {
            self.progress.push(objective);
        }
        if !is_any && self.progress.len() < self.tuning.cut_rounds {
            self.progress.resize(self.tuning.cut_rounds, objective);
            separation.shed(programme, 1);
            return true;
        }
        is_any
    }

    /// Lets it make cuts again when the search is next at the root, if they have been cheap.
    pub fn renew(&mut self) {
        if 10 * self.separation.steps < self.charged {
            self.progress.clear();
        }
    }

    /// A branch that cuts the point off, to prove the optimum with.
    pub fn split(&mut self, engine: &mut Engine) -> Option<Atom> {
        if self.stage != Stage::Solved {
            return None;
        }
        let cutoff = self.cutoff();
        let atom = self.branching.split(&mut self.programme, cutoff);
        engine.domains.spend(2 * self.programme.rows.len());
        self.charge(engine);
        atom
    }

    /// A branch that rounds the point, toward a solution if one is given.
    pub fn dive(&mut self, engine: &mut Engine, guide: &[i64]) -> Option<Atom> {
        if self.stage != Stage::Solved {
            return None;
        }
        engine.domains.spend(2 * self.programme.rows.len());
        let columns = &self.programme.columns;
        self.branching.dive(&self.programme, |at| match columns[at]? {
            Quantity::Value(x) => Some(*guide.get(x.index())? as f64),
            Quantity::Truth(atom) => Some(atom.admits(*guide.get(atom.index())?).into()),
        })
    }

    /// The bounds that hold the point where it is. Those that would cost most to leave come first, so
    /// there are none without an objective.
    pub fn roundings(&self, engine: &mut Engine) -> Vec<Atom> {
        if self.stage != Stage::Solved || self.programme.cost.index() == 0 {
            return Vec::new();
        }
        let Programme { open, columns, bounds, simplex, .. } = &self.programme;
        // A variable that is wholly at one value is held there by one atom, as firmly as by its weakest bound.
        let mut settled = IndexMap::<usize, (f64, Atom), FxBuildHasher>::default();
        for at in open.iter().map(|&at| at as usize) {
            if let Some(Quantity::Truth(atom)) = columns[at]
                && atom.is_equation()
                && simplex.values()[at] > 1.0 - 1e-6
            {
                settled.insert(atom.index(), (f64::MAX, atom));
            }
        }
        let mut held = Vec::new();
        for at in open.iter().map(|&at| at as usize) {
            let ([low, high], cost) = (bounds[at], simplex.reduced_costs()[at]);
            let Some(column) = columns[at].filter(|_| low < high) else { continue };
            if let Some((firmness, _)) = settled.get_mut(&column.index()) {
                if simplex.values()[at] < 0.5 {
                    *firmness = firmness.min(cost.abs());
                }
            } else if cost.abs() > 1e-4 {
                let atom = if cost > 0.0 { column.at_most(low) } else { column.at_least(high) };
                held.push((cost.abs(), atom));
            }
        }
        held.extend(settled.into_values());
        engine.domains.spend(2 * open.len() + 20 * held.len());
        self.tuning.take(Route::Rounding);
        held.sort_by(|a, b| b.0.total_cmp(&a.0));
        held.into_iter().map(|(_, atom)| atom).collect()
    }

    /// Whether so many columns are fixed for good that a new relaxation would be much faster.
    pub fn is_hollow(&self) -> bool {
        self.columns()
            > self.tuning.hollowness * self.programme.open.len() + self.tuning.few_columns
    }

    pub fn columns(&self) -> usize {
        self.programme.columns.len()
    }

    /// The next branch toward a point that is whole: first the columns that are above their least.
    pub fn completion(&mut self, engine: &mut Engine) -> Option<Atom> {
        if self.stage != Stage::Solved {
            return None;
        }
        let Programme { open, columns, bounds, .. } = &self.programme;
        while self.completed < 2 * open.len() {
            engine.domains.spend(1);
            let at = open[self.completed % open.len()] as usize;
            let ([low, high], value) = (bounds[at], self.programme.values()[at].round() as i64);
            match columns[at].filter(|it| low < high && it.index() != self.programme.cost.index()) {
                Some(it) if value > low => return Some(it.at_least(value.min(high))),
                Some(it) if self.completed >= open.len() => return Some(it.at_most(low)),
                _ => self.completed += 1,
            }
        }
        None
    }

    /// The value of a variable at the point, rounded, if its columns tell.
    pub fn suggestion(&self, var: usize) -> Option<i64> {
        if self.stage != Stage::Solved {
            return None;
        }
        let mut best = (-1.0, None);
        for at in self.columns_of.get(var)?.iter().map(|&at| at as usize) {
            let value = self.programme.values()[at];
            match self.programme.columns[at]? {
                Quantity::Value(_) => return Some(value.round() as i64),
                Quantity::Truth(atom) if value > best.0 => {
                    let is_below = value < 0.5 && !atom.is_equation();
                    best = (value, Some(atom.value - i64::from(is_below)));
                }
                Quantity::Truth(_) => {}
            }
        }
        best.1
    }
}
