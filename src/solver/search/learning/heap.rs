//! A max-heap of numbered items, in which a score can be raised.

const ABSENT: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Heap {
    scores: Vec<f64>,
    items: Vec<u32>,
    places: Vec<u32>,
}

impl Heap {
    /// Numbers a new item.
    pub fn add(&mut self, score: f64) -> u32 {
        self.scores.push(score);
        self.places.push(ABSENT);
        let item = self.scores.len() as u32 - 1;
        self.insert(item);
        item
    }

    #[inline]
    pub fn insert(&mut self, item: u32) {
        if self.places[item as usize] == ABSENT {
            self.items.push(item);
            self.sift_up(self.items.len() - 1, item);
        }
    }

    #[inline]
    pub fn raise(&mut self, item: u32, amount: f64) {
        self.scores[item as usize] += amount;
        if self.places[item as usize] != ABSENT {
            self.sift_up(self.places[item as usize] as usize, item);
        }
    }

    pub fn scale(&mut self, factor: f64) {
        self.scores.iter_mut().for_each(|score| *score *= factor);
    }

    /// The best item that is not `unwanted`. Those that are leave the heap until they are inserted.
    pub fn best(&mut self, mut unwanted: impl FnMut(u32) -> bool) -> Option<u32> {
        loop {
            let top = *self.items.first()?;
            if !unwanted(top) {
                return Some(top);
            }
            self.places[top as usize] = ABSENT;
            let last = self.items.pop()?;
            if !self.items.is_empty() {
                self.sift_down(last);
            }
        }
    }

    fn put(&mut self, place: usize, item: u32) {
        (self.items[place], self.places[item as usize]) = (item, place as u32);
    }

    fn score_at(&self, place: usize) -> f64 {
        self.items.get(place).map_or(-1.0, |&item| self.scores[item as usize])
    }

    fn sift_up(&mut self, mut place: usize, item: u32) {
        while place > 0 && self.score_at((place - 1) / 2) < self.scores[item as usize] {
            self.put(place, self.items[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, item);
    }

    fn sift_down(&mut self, item: u32) {
        let mut place = 0;
        loop {
            let left = 2 * place + 1;
            let child = left + usize::from(self.score_at(left + 1) > self.score_at(left));
            if self.score_at(child) <= self.scores[item as usize] {
                return self.put(place, item);
            }
            self.put(place, self.items[child]);
            place = child;
        }
    }
}
