//! Which rows the simplex has. It starts with the equations, takes other rows and cuts once its point
//! breaks them, and gives up those that have long been slack.

use super::cuts::{Conflicts, Network, Rounding};
use super::programme::Programme;
use super::row::{Row, is_fractional};
use crate::solver::tuning::{Route, Tuning};

pub(super) struct Separation {
    /// The rows that the simplex lacks.
    waiting: Vec<Row>,
    /// For each that it has, for how many rounds in a row it has been slack.
    idle: Vec<u32>,
    networks: Vec<Network>,
    conflicts: Conflicts,
    pub steps: usize,
    tuning: &'static Tuning,
}

impl Separation {
    pub fn new(
        mut rows: Vec<Row>,
        networks: Vec<Network>,
        programme: &mut Programme,
        tuning: &'static Tuning,
    ) -> Separation {
        let conflicts = Conflicts::new(&rows, &programme.root);
        let mut steps = 0;
        for row in &mut rows {
            if steps < 10 * tuning.max_relaxed
                && let Some(stronger) = conflicts.switched(row, &programme.root, &mut steps)
            {
                tuning.take(Route::Switches);
                *row = stronger;
            }
        }
        let (equations, waiting): (Vec<_>, _) =
            rows.into_iter().partition(|row| row.bounds[0] == row.bounds[1]);
        let idle = vec![0; equations.len()];
        equations.into_iter().for_each(|row| programme.add(row));
        Separation { waiting, idle, networks, conflicts, steps, tuning }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// At the root, once more columns are fixed.
    pub fn simplify(&mut self, programme: &mut Programme) {
        self.waiting.iter_mut().for_each(|row| row.drop_fixed(&programme.root));
        self.waiting.retain(|row| !row.terms.is_empty());
        self.steps += self.waiting.iter().map(|row| 2 + row.terms.len()).sum::<usize>();
        self.shed(programme, u32::MAX);
    }

    /// Takes out the rows that are slack and have been so for this many rounds.
    pub fn shed(&mut self, programme: &mut Programme, rounds: u32) {
        let is_kept = |(at, row): (usize, &Row)| {
            !programme.simplex.is_slack(at) || self.idle[at] < rounds && !row.terms.is_empty()
        };
        let is_kept = Vec::from_iter(programme.rows.iter().enumerate().map(is_kept));
        let mut verdicts = is_kept.iter();
        self.idle.retain(|_| verdicts.next() == Some(&true));
        let taken = programme.retain(&is_kept).into_iter();
        self.waiting.extend(taken.filter(|row| row.is_lasting && !row.terms.is_empty()));
    }

    /// After an optimal solve: adds rows that the point breaks, and says whether there were any.
    /// New cuts other than subtours are made only if `cuts`.
    pub fn round(&mut self, programme: &mut Programme, cuts: bool) -> bool {
        for (at, idle) in self.idle.iter_mut().enumerate() {
            let is_equation = programme.rows[at].bounds[0] == programme.rows[at].bounds[1];
            *idle = if programme.simplex.is_slack(at) && !is_equation { *idle + 1 } else { 0 };
        }
        let values = programme.values().to_vec();
        self.steps +=
            values.len() + self.waiting.iter().map(|row| 4 + row.terms.len()).sum::<usize>();
        let mut found =
            Vec::from_iter(self.waiting.extract_if(.., |row| row.violation(&values) > 1e-5));
        let known = found.len();
        for network in self.networks.iter().filter(|_| known == 0) {
            self.steps += network.separate(&values, &programme.root, &mut found);
            if found.len() > known {
                self.tuning.take(Route::Subtours);
            }
        }
        if cuts {
            let (before, budget) = (found.len(), 20 * self.tuning.max_relaxed);
            self.steps += self.conflicts.separate(&values, &programme.root, budget, &mut found);
            if found.len() > before {
                self.tuning.take(Route::Cliques);
            }
        }
        if cuts && found.is_empty() {
            found = self.roundings(programme, &values);
            if !found.is_empty() {
                self.tuning.take(Route::Roundings);
            }
        }
        let mut found = Vec::from_iter(found.into_iter().map(|row| (row.violation(&values), row)));
        found.retain(|it| it.0 > 1e-5);
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let rest =
            found.split_off(found.len().min(self.tuning.added_rows + programme.rows.len() / 2));
        self.waiting.extend(rest.into_iter().map(|it| it.1).filter(|row| row.is_lasting));
        let stale = self.idle.iter().filter(|&&idle| idle >= self.tuning.idle_rounds).count();
        if stale > 0 && !found.is_empty() {
            self.shed(programme, self.tuning.idle_rounds);
        }
        let is_any = !found.is_empty();
        found.into_iter().for_each(|it| programme.add(it.1));
        self.idle.resize(programme.rows.len(), 0);
        is_any
    }

    /// The deepest cuts for their length, of which no two are nearly parallel.
    fn roundings(&mut self, programme: &mut Programme, values: &[f64]) -> Vec<Row> {
        let Programme { rows, root, simplex, open, .. } = programme;
        let mut rounding = Rounding { rows, bounds: root, values, steps: 0 };
        let size: usize = rows.iter().map(|row| row.terms.len()).sum();
        let budget = (300 * size).min(10 * self.tuning.max_relaxed);
        let mut cuts = Vec::new();
        let is_tight = |row: &Row| row.is_lasting && row.violation(values) > -1e-6;
        let tight = Vec::from_iter((0..rows.len()).filter(|&row| is_tight(&rows[row])));
        let links = rounding.links(&tight);
        for &row in &tight {
            cuts.extend((rounding.steps < budget).then(|| rounding.of_row(row, &links)).flatten());
        }
        let value = |(place, &at): (usize, &u32)| Some((place, *values.get(at as usize)?));
        let mut loose = Vec::from_iter(simplex.basis().iter().enumerate().filter_map(value));
        loose.retain(|it| is_fractional(it.1));
        loose.sort_by_cached_key(|it| ((it.1 - it.1.floor() - 0.5).abs() * 1e6) as u32);
        for &(place, _) in loose.iter().take(self.tuning.added_rows) {
            if rounding.steps < 2 * budget {
                let mut multiples = simplex.inverse_row(place);
                multiples.iter_mut().zip(&*rows).for_each(|(times, row)| *times /= row.norm);
                cuts.extend(rounding.of_tableau(&multiples));
            }
        }
        let worth = |row: &Row| row.violation(values) / (20.0 + row.terms.len() as f64).sqrt();
        cuts.retain(|row| row.violation(values) > 1e-3 && row.terms.len() <= 500 + open.len() / 10);
        cuts.sort_by_cached_key(|row| std::cmp::Reverse(worth(row).to_bits()));
        // Dense cuts would slow every pivot.
        let mut room = 200
            + rows.iter().filter(|it| it.is_lasting).map(|it| it.terms.len()).sum::<usize>() / 2;
        let (mut chosen, mut direction) = (Vec::<Row>::new(), vec![0.0; values.len()]);
        for cut in cuts.into_iter().take(2 * self.tuning.added_rows) {
            cut.terms.iter().for_each(|&(at, a)| direction[at as usize] = a as f64 / cut.norm);
            rounding.steps += chosen.iter().map(|it| it.terms.len()).sum::<usize>();
            let is_new = chosen.iter().all(|other| other.sum(&direction) < 0.9 * other.norm);
            cut.terms.iter().for_each(|term| direction[term.0 as usize] = 0.0);
            if is_new && room > 0 {
                room = room.saturating_sub(cut.terms.len());
                chosen.push(cut);
            }
        }
        self.steps += rounding.steps;
        chosen
    }
}
