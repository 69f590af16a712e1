//! A problem as the solver sees it: variables, constraints, an objective and a search order.

use std::fmt;
use std::sync::Arc;

use super::claims::Auditor;
use super::objective::Objective;
use crate::report::{Error, Stop};
use crate::solver::engine::{Assignment, Constraint, Fingerprint, IntSet, ModelId, Outside, Var};
use crate::solver::tuning::{Tuning, USUAL};

/// Which variable of a list to branch on next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VarRule {
    /// The first that is not fixed.
    #[default]
    InOrder,
    /// The one with the fewest values left.
    FirstFail,
    /// The same, and among those the one in the most constraints.
    FirstFailThenMostConstraints,
    /// The one with the fewest values for each failure that it has had a part in.
    Weighted,
    /// The one with the most values left.
    MostValues,
    /// The one in the most constraints.
    MostConstraints,
    /// The one that can take the least value.
    LeastValue,
    /// The one that can take the greatest value.
    GreatestValue,
    /// The one whose two least values are furthest apart.
    WidestFirstGap,
}

/// Which of its values to try first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueRule {
    /// The least.
    #[default]
    Min,
    /// The greatest.
    Max,
    /// The lower half.
    Split,
    /// The upper half.
    UpperHalf,
    /// The one nearest to the middle of the range.
    Middle,
    /// The one with as many values below it as above.
    Median,
    /// Any one.
    Random,
}

/// How many failures come before each restart: the first number, times a sequence.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Restarts {
    /// 1, 1, 2, 1, 1, 2, 4, …
    Luby(u64),
    Linear(u64),
    /// The powers of the second number.
    Geometric(u64, f64),
}

impl Restarts {
    /// The length of the run with this number, from 1.
    pub fn length(self, run: u64) -> u64 {
        fn luby(index: u64) -> u64 {
            let half = 1 << index.ilog2();
            if index == 2 * half - 1 { half } else { luby(index - half + 1) }
        }
        match self {
            Restarts::Luby(unit) => unit.saturating_mul(luby(run)),
            Restarts::Linear(unit) => unit.saturating_mul(run),
            Restarts::Geometric(unit, base) => (unit as f64 * base.powf((run - 1) as f64)) as u64,
        }
    }
}

/// One `search` statement.
#[derive(Clone, Debug)]
pub(crate) struct Phase {
    pub vars: Vec<Var>,
    pub var_rule: VarRule,
    pub value_rule: ValueRule,
}

/// Variables and constraints, ready for a [`Solver`](crate::Solver).
///
/// A *solution* gives each variable made by [`var`](Self::var) a value, such that the
/// [`helper`](Self::helper)s can be given values too and every constraint holds.
#[derive(Clone)]
pub struct Model {
    pub(crate) domains: Vec<IntSet>,
    pub(crate) is_visible: Vec<bool>,
    /// Whether a helper has just one value for any values of the earlier variables.
    pub(crate) is_defined: Vec<bool>,
    pub(crate) constraints: Vec<Arc<dyn Constraint>>,
    pub(crate) objective: Option<Objective>,
    /// Each decides among the solutions that are best by all before it. A search sees only the first.
    pub(crate) later_objectives: Vec<Objective>,
    pub(crate) phases: Vec<Phase>,
    /// Phases that the search may follow if it finds that they help.
    pub(crate) advice: Vec<Phase>,
    /// Restarts that undo the decisions of the phases too.
    pub(crate) restarts: Option<Restarts>,
    /// The constraints from other crates, those inside logic included.
    pub(crate) outsiders: Vec<Arc<Outside>>,
    pub(crate) model_id: ModelId,
    pub(crate) tuning: &'static Tuning,
    /// Only a run's own copy has one. Once it has come, presolve and engines leave their work
    /// undone.
    pub(crate) stop: Stop,
}

/// The problem alone.
impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Model { domains, is_visible, constraints, phases, advice, restarts, .. } = self;
        f.debug_struct("Model")
            .field("domains", domains)
            .field("is_visible", is_visible)
            .field("constraints", constraints)
            .field("objectives", &Vec::from_iter(self.objectives()))
            .field("phases", phases)
            .field("advice", advice)
            .field("restarts", restarts)
            .finish()
    }
}

impl Default for Model {
    fn default() -> Model {
        Model::new()
    }
}

impl Model {
    /// A model with nothing in it.
    pub fn new() -> Model {
        Model {
            // Constants are views of this variable.
            domains: vec![[0].into()],
            is_visible: vec![false],
            is_defined: vec![true],
            constraints: Vec::new(),
            objective: None,
            later_objectives: Vec::new(),
            phases: Vec::new(),
            advice: Vec::new(),
            restarts: None,
            outsiders: Vec::new(),
            model_id: ModelId::new(),
            tuning: &USUAL,
            stop: Stop::default(),
        }
    }

    /// Adds a variable.
    pub fn var(&mut self, domain: impl Into<IntSet>) -> Var {
        self.add_var(domain.into(), true)
    }

    /// Adds `count` variables with the same domain.
    pub fn vars(&mut self, count: usize, domain: impl Into<IntSet>) -> Vec<Var> {
        let domain = domain.into();
        (0..count).map(|_| self.var(domain.clone())).collect()
    }

    /// Adds a variable that never tells two solutions apart.
    pub fn helper(&mut self, domain: impl Into<IntSet>) -> Var {
        self.add_var(domain.into(), false)
    }

    /// Adds a helper whose constraints will leave it just one value for any values of the others.
    pub(crate) fn result(&mut self, domain: impl Into<IntSet>) -> Var {
        let x = self.helper(domain);
        self.is_defined[x.index()] = true;
        x
    }

    pub(crate) fn add_var(&mut self, domain: IntSet, is_visible: bool) -> Var {
        self.domains.push(domain);
        self.is_visible.push(is_visible);
        self.is_defined.push(false);
        self.own(Var::new(self.domains.len() - 1))
    }

    /// The same view, which no other model accepts.
    pub(crate) fn own(&self, x: Var) -> Var {
        Var { model_id: self.model_id, ..x }
    }

    /// Requires a constraint to hold.
    pub fn post(&mut self, constraint: impl Constraint) {
        let constraint = Outside::wrapped(constraint, None);
        self.outsiders.extend(Outside::of(&constraint));
        self.constraints.push(constraint);
    }

    /// Keeps only the solutions in which `x` is least. It replaces any earlier objective.
    pub fn minimize(&mut self, x: Var) {
        self.objective = None;
        self.then_minimize(x);
    }

    /// Keeps only the solutions in which `x` is greatest. It replaces any earlier objective.
    pub fn maximize(&mut self, x: Var) {
        self.objective = None;
        self.then_maximize(x);
    }

    /// Of the solutions that are best by the earlier objectives, keeps those in which `x` is least.
    pub fn then_minimize(&mut self, x: Var) {
        self.add_objective(Objective::least(x));
    }

    /// Of the solutions that are best by the earlier objectives, keeps those in which `x` is greatest.
    pub fn then_maximize(&mut self, x: Var) {
        self.add_objective(Objective::greatest(x));
    }

    pub(crate) fn add_objective(&mut self, objective: Objective) {
        if self.objective.is_some() {
            self.later_objectives.push(objective);
        } else {
            self.objective = Some(objective);
            self.later_objectives.clear();
        }
    }

    /// In order of priority.
    pub(crate) fn objectives(&self) -> impl Iterator<Item = Objective> + '_ {
        let later = if self.objective.is_some() { &self.later_objectives[..] } else { &[] };
        self.objective.into_iter().chain(later.iter().copied())
    }

    /// Branches on `xs` before any others, after those of earlier calls. This changes the order
    /// of the solutions and the time that they take, but not the solutions.
    pub fn search(&mut self, xs: &[Var], var_rule: VarRule, value_rule: ValueRule) {
        self.phases.push(Phase { vars: xs.to_vec(), var_rule, value_rule });
    }

    /// What tells a solution from the others.
    pub(crate) fn visible_values(&self, solution: &Assignment) -> Vec<i64> {
        self.visible().map(|x| solution.value(x)).collect()
    }

    /// Of its variables and constraints, in their order.
    pub(crate) fn fingerprint(&self) -> Fingerprint<'_> {
        let mut fingerprint = Fingerprint::new(&self.domains);
        fingerprint.list(self.visible().map(Var::index), Fingerprint::number);
        fingerprint.list(&self.constraints, |fingerprint, it| fingerprint.constraint(&**it));
        fingerprint
    }

    pub(crate) fn visible(&self) -> impl Iterator<Item = Var> + '_ {
        (0..self.domains.len()).filter(|&index| self.is_visible[index]).map(Var::new)
    }

    /// For each variable, how often it is in a constraint of which `counts` holds.
    pub(crate) fn uses(&self, counts: impl Fn(&dyn Constraint) -> bool) -> Vec<u32> {
        let mut uses = vec![0; self.domains.len()];
        let constraints = self.stop.until_due(&self.constraints).filter(|it| counts(&***it));
        constraints.flat_map(|it| it.scope()).for_each(|x| uses[x.index()] += 1);
        uses
    }

    /// Each variable at its least value. No domain may be empty.
    pub(crate) fn lowest(&self) -> Assignment {
        Assignment::new(self.domains.iter().map(|domain| domain.nth(0)).collect())
    }

    /// The values that a view starts with.
    pub(crate) fn domain(&self, x: Var) -> IntSet {
        let (plain, sign, shift) = x.parts();
        self.domains[plain.index()].mapped(sign, shift)
    }

    /// The values that some views have between them.
    pub(crate) fn values_of(&self, xs: &[Var]) -> IntSet {
        let first = xs.first().map(|&x| self.domain(x)).unwrap_or([].into());
        let others = xs.iter().map(|&x| self.domain(x)).filter(|domain| *domain != first);
        let ranges = others.flat_map(|domain| domain.ranges().to_vec());
        IntSet::from_ranges(ranges.chain(first.ranges().iter().copied()))
    }

    pub(crate) fn is_wide(&self, x: Var) -> bool {
        self.domains[x.index()].len() > self.tuning.wide
    }

    /// The least and greatest values of a sum, if they fit in 64 bits.
    pub(crate) fn range(&self, terms: &[(i64, Var)]) -> Option<(i64, i64)> {
        terms.iter().try_fold((0i64, 0i64), |(low, high), &(a, x)| {
            let (min, max) = self.domain(x).bounds()?;
            let (p, q) = (a.checked_mul(min)?, a.checked_mul(max)?);
            Some((low.checked_add(p.min(q))?, high.checked_add(p.max(q))?))
        })
    }

    pub(crate) fn remove_constraints(&mut self, mut places: Vec<usize>) {
        places.sort_unstable();
        let mut all = 0..;
        self.constraints
            .retain(|_| all.next().is_some_and(|at| places.binary_search(&at).is_err()));
    }

    /// Narrows the first domain of `x`.
    pub(crate) fn restrict(&mut self, x: Var, set: &IntSet) {
        self.domains[x.index()] = self.domains[x.index()].intersection(&x.preimage(set));
    }

    /// Checks that a view is of one of this model's variables, and stays within 64 bits.
    pub(crate) fn accept(&self, x: Var) -> Result<(), Error> {
        let (plain, sign, shift) = x.parts();
        let fits = |end: i64| i64::try_from(i128::from(sign) * i128::from(end) + shift).is_ok();
        let cause = match self.domains.get(plain.index()).map(IntSet::bounds) {
            _ if x == Var::OVERFLOWED => "was shifted past 64 bits",
            Some(_) if !x.model_id.may_be(self.model_id) => "belongs to another model",
            None => "belongs to another model",
            Some(Some((low, high))) if !fits(low) || !fits(high) => "was shifted past 64 bits",
            Some(_) => return Ok(()),
        };
        Err(Error::Invalid(format!("a variable {cause}")))
    }

    /// Checks every view, and what can be checked of outside constraints before a search.
    pub(crate) fn validate(&self, more: impl Iterator<Item = Var>) -> Result<(), Error> {
        for constraint in self.stop.until_due(&self.constraints) {
            let accepted = constraint.scope().into_iter().try_for_each(|x| self.accept(x));
            accepted.map_err(|error| Error::Invalid(format!("{error}, in {constraint:?}")))?;
        }
        let searched = self.phases.iter().flat_map(|phase| phase.vars.iter().copied());
        let objective = self.objectives().flat_map(|objective| [objective.value, objective.cost]);
        searched.chain(objective).chain(more).try_for_each(|x| self.accept(x))?;
        self.audit_outsiders();
        self.check_outsiders()
    }

    /// Compares the structure of each constraint from another crate with its definition, unless
    /// that has been done. One that fails is opaque from then on.
    pub(crate) fn audit_outsiders(&self) {
        let auditor = Auditor::new(&self.domains, &self.outsiders);
        self.stop.until_due(&self.outsiders).for_each(|outside| auditor.audit(outside));
    }

    /// Fails if a constraint from another crate has been seen to disagree with itself.
    pub(crate) fn check_outsiders(&self) -> Result<(), Error> {
        let complaint = self.outsiders.iter().find_map(|outside| outside.complaint());
        complaint.map_or(Ok(()), |complaint| Err(Error::Unsound(complaint)))
    }

    /// Checks an assignment by plain evaluation, with no help from the propagators.
    pub(crate) fn verify(&self, values: &Assignment) -> Result<(), Error> {
        let mut pairs = self.domains.iter().zip(&values.plain[..self.domains.len()]);
        if let Some(index) = pairs.position(|(domain, &value)| !domain.contains(value)) {
            return Err(Error::broken(format_args!("the domain of {:?}", Var::new(index))));
        }
        let broken = self.constraints.iter().find(|constraint| !constraint.holds(values));
        broken.and_then(Outside::of).inspect(|outside| outside.confirm(values));
        self.check_outsiders()?;
        broken.map_or(Ok(()), |constraint| Err(Error::broken(format_args!("{constraint:?}"))))
    }
}
