//! Compact-table (Demeulenaere and others, 2016): a bit for each row that is still possible, and
//! for each value a mask of the rows that have it. A value goes when none of its rows is left.

use crate::solver::engine::bits::Ones;
use crate::solver::engine::{
    Atom, Cell, Conflict, Domains, Priority, Propagator, Setup, Status, Var, Wake, Why,
};

struct ValueSupport {
    column: usize,
    value: i64,
    /// The words in which it has rows, with those rows.
    rows: Vec<(usize, u64)>,
    /// The entry of `rows` in which a row was last found.
    residue: usize,
}

/// Up to 64 neighbouring values of one column.
struct Window {
    x: Var,
    from: i64,
    /// The values that the table has, the first of them in `Compact::values`, and those whose rows
    /// have not been struck out.
    present: u64,
    first: usize,
    alive: Cell,
}

impl Window {
    fn index(&self, bit: usize) -> usize {
        self.first + (self.present & ((1 << bit) - 1)).count_ones() as usize
    }
}

struct Compact {
    xs: Vec<Var>,
    rows: Vec<Vec<i64>>,
    possible: Vec<Cell>,
    values: Vec<ValueSupport>,
    windows: Vec<Window>,
}

pub(super) fn post(xs: Vec<Var>, rows: Vec<Vec<i64>>, setup: &mut Setup<'_>) {
    let possible = rows.chunks(64).map(|chunk| setup.new_cell(!0 >> (64 - chunk.len()))).collect();
    let (mut values, mut windows) = (Vec::<ValueSupport>::new(), Vec::new());
    for (column, &x) in xs.iter().enumerate() {
        let mut first = values.len();
        let mut cells: Vec<(i64, usize)> = rows.iter().map(|row| row[column]).zip(0..).collect();
        cells.sort_unstable();
        for same in cells.chunk_by(|a, b| a.0 == b.0) {
            let words = same.chunk_by(|a, b| a.1 / 64 == b.1 / 64);
            let rows = words.map(|word| {
                (word[0].1 / 64, word.iter().fold(0, |mask, cell| mask | 1 << (cell.1 % 64)))
            });
            values.push(ValueSupport {
                column,
                value: same[0].0,
                rows: rows.collect(),
                residue: 0,
            });
        }
        while let Some(&ValueSupport { value: from, .. }) = values.get(first) {
            let bits = values[first..]
                .iter()
                .map(|other| other.value.abs_diff(from))
                .take_while(|&bit| bit < 64);
            let present = bits.fold(0u64, |mask, bit| mask | 1 << bit);
            windows.push(Window { x, from, present, first, alive: setup.new_cell(present) });
            first += present.count_ones() as usize;
        }
    }
    setup.add(Compact { xs: xs.clone(), rows, possible, values, windows }, Wake::Domain, &xs);
}

impl Propagator for Compact {
    fn propagate(&mut self, domains: &mut Domains) -> Result<Status, Conflict> {
        let mut steps = 0;
        for window in &self.windows {
            let alive = domains.get(window.alive);
            let gone = alive & !domains.window(window.x, window.from);
            domains.set(window.alive, alive ^ gone);
            for &(word, rows) in Ones(gone).flat_map(|bit| &self.values[window.index(bit)].rows) {
                domains.set(self.possible[word], domains.get(self.possible[word]) & !rows);
                steps += 1;
            }
        }
        for window in self.windows.iter().filter(|_| steps > 0) {
            for bit in Ones(domains.get(window.alive)) {
                let index = window.index(bit);
                let value = &mut self.values[index];
                let is_left =
                    |&(word, rows): &(usize, u64)| domains.get(self.possible[word]) & rows != 0;
                if is_left(&value.rows[value.residue]) {
                    continue;
                } else if let Some(residue) = value.rows.iter().position(is_left) {
                    value.residue = residue;
                } else {
                    domains.set(window.alive, domains.get(window.alive) ^ 1 << bit);
                    domains.remove(window.x, value.value, |why| why.later(index as u32))?;
                }
            }
        }
        domains.spend(2 * steps + self.values.len());
        Ok(Status::Fixpoint)
    }

    /// For each row that has the value, cites another of its values that was gone.
    fn explain(&mut self, hint: u32, _: Atom, why: &mut Why<'_>) {
        let ValueSupport { column, rows, .. } = &self.values[hint as usize];
        let mut cited: Vec<(usize, i64)> = Vec::new();
        for row in rows.iter().flat_map(|&(word, rows)| Ones(rows).map(move |bit| 64 * word + bit))
        {
            let row = &self.rows[row];
            if !cited.iter().any(|&(other, value)| row[other] == value) {
                let is_gone =
                    |&other: &usize| other != *column && !why.contains(self.xs[other], row[other]);
                let other = (0..row.len()).find(is_gone).expect("the row was struck out");
                cited.push((other, row[other]));
            }
        }
        why.all(cited.into_iter().map(|(other, value)| self.xs[other].differs(value)));
    }

    fn priority(&self) -> Priority {
        if self.rows.len() > 256 { Priority::Costly } else { Priority::Cheap }
    }
}
