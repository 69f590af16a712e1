//! Ranks variables by their part in recent conflicts.

/// How much each conflict counts, compared with the next.
const DECAY: f64 = 0.95;
/// What a conflict counts for a wide variable. One decision on it settles little, so it waits
/// until the narrow ones are fixed.
const WIDE_SHARE: f64 = 1e-60;
const ABSENT: u32 = u32::MAX;

/// A max-heap of variables in which a member's score can be raised.
pub(super) struct Activity {
    scores: Vec<f64>,
    shares: Vec<f64>,
    increment: f64,
    heap: Vec<u32>,
    places: Vec<u32>,
}

impl Activity {
    /// Starts with all the variables, ranked as in `order`.
    pub fn new(mut order: Vec<u32>, is_wide: impl Fn(usize) -> bool) -> Activity {
        let shares: Vec<f64> =
            (0..order.len()).map(|var| if is_wide(var) { WIDE_SHARE } else { 1.0 }).collect();
        order.sort_by_key(|&var| is_wide(var as usize));
        let (mut scores, mut places) = (vec![0.0; order.len()], vec![0; order.len()]);
        for (place, var) in order.iter().map(|&var| var as usize).enumerate() {
            (scores[var], places[var]) = (shares[var] * 1e-3 / (place + 1) as f64, place as u32);
        }
        Activity { scores, shares, increment: 1.0, heap: order, places }
    }

    /// Credits the variables of one conflict, each once.
    pub fn bump(&mut self, vars: &mut Vec<usize>) {
        vars.sort_unstable();
        vars.dedup();
        for &var in vars.iter() {
            self.scores[var] += self.increment * self.shares[var];
            if self.places[var] != ABSENT {
                self.sift_up(self.places[var] as usize, var as u32);
            }
        }
        self.increment /= DECAY;
        if self.increment > 1e100 {
            self.scores.iter_mut().for_each(|score| *score *= 1e-100);
            self.increment *= 1e-100;
        }
    }

    #[inline]
    pub fn insert(&mut self, var: usize) {
        if self.places[var] == ABSENT {
            self.heap.push(var as u32);
            self.sift_up(self.heap.len() - 1, var as u32);
        }
    }

    /// The most active variable that is open. Fixed ones leave the heap until they are inserted.
    pub fn best(&mut self, is_fixed: impl Fn(usize) -> bool) -> Option<usize> {
        loop {
            let top = *self.heap.first()? as usize;
            if !is_fixed(top) {
                return Some(top);
            }
            self.places[top] = ABSENT;
            let last = self.heap.pop()?;
            if !self.heap.is_empty() {
                self.sift_down(last);
            }
        }
    }

    fn put(&mut self, place: usize, var: u32) {
        (self.heap[place], self.places[var as usize]) = (var, place as u32);
    }

    fn score_at(&self, place: usize) -> f64 {
        self.heap.get(place).map_or(-1.0, |&var| self.scores[var as usize])
    }

    fn sift_up(&mut self, mut place: usize, var: u32) {
        while place > 0 && self.score_at((place - 1) / 2) < self.scores[var as usize] {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, var);
    }

    fn sift_down(&mut self, var: u32) {
        let mut place = 0;
        loop {
            let child = 2 * place
                + 1
                + usize::from(self.score_at(2 * place + 2) > self.score_at(2 * place + 1));
            if self.score_at(child) <= self.scores[var as usize] {
                return self.put(place, var);
            }
            self.put(place, self.heap[child]);
            place = child;
        }
    }
}
