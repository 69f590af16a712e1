//! Readers for constraints that go through their scope from its first place to its last.

use crate::solver::engine::{Reader, Reading, Tie};

/// Where the value of a place comes from when the sequence gets to it.
#[derive(Clone, Copy)]
enum Source {
    Fixed(i64),
    /// It came early, and has waited in this word.
    Kept(usize),
    ThisTurn,
}

/// `read(place, value, residue)` gets the places in their own order. A value that comes early waits
/// in a word of its own.
pub(super) fn reader(
    words: usize,
    reading: &Reading,
    read: impl Fn(usize, i64, &mut [u64]) -> bool + Send + Sync + 'static,
) -> Reader {
    let count = reading.order().len();
    let mut sources =
        Vec::from_iter((0..count).map(|place| reading.value(place).map(Source::Fixed)));
    // For each turn, the word that keeps its value, and the places that it lets through.
    let (mut turns, mut next, mut free, mut all_words) = (Vec::new(), 0, Vec::new(), words);
    for &place in reading.order() {
        let is_early = place > next && sources[place].is_none();
        let word = is_early.then(|| {
            free.pop().unwrap_or_else(|| {
                all_words += 1;
                all_words - 1
            })
        });
        sources[place].get_or_insert(word.map_or(Source::ThisTurn, Source::Kept));
        let start = next;
        while let Some(&Some(source)) = sources.get(next) {
            free.extend(if let Source::Kept(word) = source { Some(word) } else { None });
            next += 1;
        }
        turns.push((word, start..next));
    }
    Reader::new(all_words, move |turn, value, residue| {
        let (word, places) = turns[turn].clone();
        word.inspect(|&word| residue[word] = value as u64);
        places.into_iter().all(|place| {
            let value = match sources[place] {
                Some(Source::Fixed(value)) => value,
                Some(Source::Kept(word)) => std::mem::take(&mut residue[word]) as i64,
                _ => value,
            };
            read(place, value, &mut residue[..words])
        })
    })
}

/// Ties each open place to the next.
pub(super) fn ties(residues: f64, reading: &Reading) -> Vec<Tie> {
    let open = Vec::from_iter((0..reading.order().len()).filter(|&at| reading.value(at).is_none()));
    open.windows(2).map(|pair| Tie::new([pair[0], pair[1]], residues)).collect()
}
