//! Tells a propagator with a large scope which of its variables have changed.

/// One propagator's news.
#[derive(Default)]
struct Inbox {
    places: Vec<usize>,
    /// How many variables it tracks.
    length: usize,
    /// A cell that is 0 until the propagator has been told of them all.
    has_started: usize,
}

#[derive(Default)]
pub(super) struct Changes {
    /// For each variable: the propagators that track it, and its place in their lists.
    trackers: Vec<Vec<(u32, u32)>>,
    /// By propagator.
    inboxes: Vec<Inbox>,
    /// The inboxes that may have something in them.
    filled: Vec<u32>,
}

impl Changes {
    pub fn track(&mut self, propagator: usize, vars: &[usize], has_started: usize) {
        self.inboxes.resize_with(self.inboxes.len().max(propagator + 1), Inbox::default);
        self.inboxes[propagator] = Inbox { places: Vec::new(), length: vars.len(), has_started };
        for (place, &var) in vars.iter().enumerate().filter(|&(_, &var)| var != 0) {
            self.trackers.resize_with(self.trackers.len().max(var + 1), Vec::new);
            self.trackers[var].push((propagator as u32, place as u32));
        }
    }

    #[inline]
    pub fn report(&mut self, var: usize, cells: &[u64]) {
        for &(propagator, place) in self.trackers.get(var).into_iter().flatten() {
            let inbox = &mut self.inboxes[propagator as usize];
            if cells[inbox.has_started] != 0 {
                if inbox.places.is_empty() {
                    self.filled.push(propagator);
                }
                inbox.places.push(place as usize);
            }
        }
    }

    /// Fills `places`, and returns the cell to set if that was the first time.
    pub fn take(
        &mut self,
        propagator: usize,
        cells: &[u64],
        places: &mut Vec<usize>,
    ) -> Option<usize> {
        places.clear();
        let inbox = self.inboxes.get_mut(propagator).filter(|inbox| inbox.length > 0)?;
        if cells[inbox.has_started] == 0 {
            places.extend(0..inbox.length);
            return Some(inbox.has_started);
        }
        std::mem::swap(places, &mut inbox.places);
        self.filled.pop_if(|last| *last as usize == propagator);
        None
    }

    /// The search only goes back to a fixpoint, where nothing was left to tell.
    #[inline]
    pub fn clear(&mut self) {
        while let Some(propagator) = self.filled.pop() {
            self.inboxes[propagator as usize].places.clear();
        }
    }
}
