//! The vector instructions in use, and the one job that a compiler will not vectorise by itself:
//! packing the surviving lanes of a column together.

use std::sync::LazyLock;

use super::op::Lane;
use super::program::{BATCH, VECTOR};

/// Proof that this processor has a level of vector instructions. The field is private, and only
/// [`Vectors::available`] fills it, after asking the processor: the unsafe calls here rest on that.
#[derive(Clone, Copy)]
pub(crate) struct Vectors(Level);

#[derive(Clone, Copy)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// Work that is compiled once for each level.
pub(crate) trait Vectorised {
    /// It must be `#[inline(always)]`, as must all that it calls.
    fn run(self);
}

impl Vectors {
    /// The best that the processor has, and that `CPSOLVE_VECTORS` allows.
    pub fn detected() -> Vectors {
        static BEST: LazyLock<Vectors> = LazyLock::new(|| {
            let cap = std::env::var("CPSOLVE_VECTORS").unwrap_or_default();
            let all = Vectors::available();
            all.iter().copied().find(|level| level.name() == cap).unwrap_or(all[all.len() - 1])
        });
        *BEST
    }

    /// In rising order.
    pub fn available() -> Vec<Vectors> {
        #[allow(unused_mut, reason = "other processors have the one level")]
        let mut levels = vec![Level::Portable];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("popcnt") {
                levels.push(Level::Avx2);
                let has_all =
                    has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512cd");
                levels.extend(has_all.then_some(Level::Avx512));
            }
        }
        levels.into_iter().map(Vectors).collect()
    }

    pub fn name(self) -> &'static str {
        ["portable", "avx2", "avx512"][self.0 as usize]
    }

    /// About how much work one operation on one 32-bit lane is.
    pub fn price(self) -> f64 {
        [0.12, 0.025, 0.015][self.0 as usize]
    }

    pub fn run(self, task: impl Vectorised) {
        match self.0 {
            Level::Portable => task.run(),
            // SAFETY: the processor has this level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::run_avx2(task) },
            // SAFETY: the processor has this level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::run_avx512(task) },
        }
    }

    /// For each `(from, to)`, copies the first `count` lanes at `from` to `to`, leaving out those
    /// that are empty at `key`, and returns how many are left. It may overwrite one vector more.
    /// `to` is either `from` or clear of it.
    #[inline(always)]
    pub(super) fn pack<L: Lane>(
        self,
        memory: &mut [L],
        key: usize,
        count: usize,
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> usize {
        match self.0 {
            Level::Portable => {
                let (mut kept, mut length) = ([0; BATCH], 0);
                for (lane, &word) in memory[key..key + count].iter().enumerate() {
                    kept[length % BATCH] = lane as u16;
                    length += usize::from(word != L::of(0));
                }
                let cells = std::cell::Cell::from_mut(memory).as_slice_of_cells();
                for (from, to) in moves {
                    let source = &cells[from..from + BATCH];
                    for (cell, &lane) in cells[to..to + length].iter().zip(&kept) {
                        cell.set(source[usize::from(lane) % BATCH].get());
                    }
                }
                length
            }
            // SAFETY: the processor has this level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::pack_avx2(memory, key, count, moves) },
            // SAFETY: the processor has this level.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::pack_avx512(memory, key, count, moves) },
        }
    }
}

/// These treat a 64-bit lane as two 32-bit lanes that are kept or left out together.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{BATCH, Lane, VECTOR, Vectorised};

    const SWAP_HALVES: i32 = 0b10_11_00_01;

    /// For each set of eight lanes, the permutation that brings them to the front.
    static GATHERINGS: [[u32; 8]; 256] = {
        let (mut table, mut entry) = ([[0; 8]; 256], 0);
        while entry < 256 * 8 {
            let (set, lane) = (entry / 8, entry % 8);
            if set >> lane & 1 == 1 {
                table[set][(set as u32 & ((1 << lane) - 1)).count_ones() as usize] = lane as u32;
            }
            entry += 1;
        }
        table
    };

    #[target_feature(enable = "avx2,popcnt")]
    pub fn run_avx2(task: impl Vectorised) {
        task.run()
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512cd,popcnt")]
    pub fn run_avx512(task: impl Vectorised) {
        task.run()
    }

    /// Calls `shuffle` with the address of each vector, that of its packed lanes, and its set.
    #[inline(always)]
    fn pack<L: Lane, const WORDS: usize>(
        memory: &mut [L],
        key: usize,
        count: usize,
        moves: impl Iterator<Item = (usize, usize)>,
        select: impl Fn([u32; WORDS]) -> u16,
        shuffle: impl Fn(*const u32, *mut u32, u16),
    ) -> usize {
        let mut left = count * L::BITS as usize / 32;
        let count = count.next_multiple_of(VECTOR);
        let keys: &[u32] = bytemuck::cast_slice(&memory[key..key + count]);
        let keys = keys.as_chunks::<WORDS>().0;
        let (mut sets, mut words) = ([(0, 0); 2 * BATCH / 8], 0);
        let sets = &mut sets[..keys.len()];
        for (set, &keys) in sets.iter_mut().zip(keys) {
            *set = (select(keys) & ((1u32 << left.min(WORDS)) - 1) as u16, words);
            left = left.saturating_sub(WORDS);
            words += set.0.count_ones() as u16;
        }
        let length = usize::from(words) * 32 / L::BITS as usize;
        for (from, to) in moves {
            assert!(from + count <= memory.len() && to + length + VECTOR <= memory.len());
            let start = memory.as_mut_ptr();
            let (from, to) =
                (start.wrapping_add(from).cast::<u32>(), start.wrapping_add(to).cast::<u32>());
            for (index, &(set, offset)) in sets.iter().enumerate() {
                shuffle(from.wrapping_add(index * WORDS), to.wrapping_add(offset.into()), set);
            }
        }
        length
    }

    #[target_feature(enable = "avx2,popcnt")]
    pub fn pack_avx2<L: Lane>(
        memory: &mut [L],
        key: usize,
        count: usize,
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> usize {
        let select = |keys: [u32; 8]| {
            let mut keys: __m256i = bytemuck::cast(keys);
            if L::BITS == 64 {
                keys = _mm256_or_si256(keys, _mm256_shuffle_epi32::<SWAP_HALVES>(keys));
            }
            let empty = _mm256_cmpeq_epi32(keys, _mm256_setzero_si256());
            u16::from(!_mm256_movemask_ps(_mm256_castsi256_ps(empty)) as u8)
        };
        let shuffle = |from: *const u32, to: *mut u32, set: u16| {
            let order = bytemuck::cast(GATHERINGS[usize::from(set as u8)]);
            // SAFETY: `pack` has checked that both vectors lie in the memory.
            unsafe {
                let packed = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(from.cast()), order);
                _mm256_storeu_si256(to.cast(), packed);
            }
        };
        pack(memory, key, count, moves, select, shuffle)
    }

    #[target_feature(enable = "avx512f,popcnt")]
    pub fn pack_avx512<L: Lane>(
        memory: &mut [L],
        key: usize,
        count: usize,
        moves: impl Iterator<Item = (usize, usize)>,
    ) -> usize {
        let select = |keys: [u32; 16]| {
            let mut keys: __m512i = bytemuck::cast(keys);
            if L::BITS == 64 {
                keys = _mm512_or_si512(keys, _mm512_shuffle_epi32::<SWAP_HALVES>(keys));
            }
            _mm512_test_epi32_mask(keys, keys)
        };
        // SAFETY: `pack` has checked that both vectors lie in the memory.
        let shuffle = |from: *const u32, to: *mut u32, set: u16| unsafe {
            let lanes = _mm512_loadu_si512(from.cast());
            _mm512_storeu_si512(to.cast(), _mm512_mask_compress_epi32(lanes, set, lanes));
        };
        pack(memory, key, count, moves, select, shuffle)
    }
}
