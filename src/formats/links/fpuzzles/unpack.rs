//! Undoes lz-string's `compressToBase64`. The crate that packs has no way to stop unpacking at a
//! limit, and a short text can unpack to gigabytes.
//!
//! It is Lempel, Ziv and Welch's scheme: each code is a new character, or an earlier phrase. After it,
//! the phrase before with this one's first character becomes one more.

use std::ops::Range;

/// The most UTF-16 units that a link may unpack to.
const MAX_UNPACKED: usize = 1 << 20;
const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// The codes for a character of 8 bits, for one of 16, and for the end.
const RESERVED: usize = 3;

pub(super) fn unpack(text: &str) -> Result<String, String> {
    let damaged = || "it is damaged, or has been cut short".to_string();
    let sextet = |letter: u8| match letter {
        // An address may turn `+` into a space, and lz-string's form for addresses has `-` for `/`.
        b' ' => Some(62),
        b'-' => Some(63),
        _ => ALPHABET.iter().position(|&it| it == letter),
    };
    let sextets: Option<Vec<usize>> = text.trim_end_matches('=').bytes().map(sextet).collect();
    let sextets = sextets.ok_or_else(damaged)?.into_iter();
    let mut bits = sextets.flat_map(|sextet| (0..6).rev().map(move |place| sextet >> place & 1));
    let mut take = |width: u32| -> Result<usize, String> {
        (0..width).map(|place| Ok(bits.next().ok_or_else(damaged)? << place)).sum()
    };
    let (mut units, mut phrases) = (Vec::<u16>::new(), vec![0..0; RESERVED]);
    let mut last: Option<Range<usize>> = None;
    loop {
        let start = units.len();
        let width = if last.is_none() { 2 } else { phrases.len().ilog2() + 1 };
        match take(width)? {
            2 => return Ok(String::from_utf16_lossy(&units)),
            code @ (0 | 1) => {
                units.push(take(8 << code)? as u16);
                phrases.push(start..start + 1);
            }
            code if code < phrases.len() => units.extend_from_within(phrases[code].clone()),
            code if code == phrases.len() => {
                let last = last.clone().ok_or_else(damaged)?;
                units.extend_from_within(last.clone());
                units.push(units[last.start]);
            }
            _ => return Err(damaged()),
        }
        if units.len() > MAX_UNPACKED {
            return Err(format!("it unpacks past the limit of {MAX_UNPACKED} characters"));
        }
        phrases.extend(last.map(|last| last.start..last.end + 1));
        last = Some(start..units.len());
    }
}

#[test]
fn it_undoes_what_the_crate_packs() {
    let mut random = fastrand::Rng::with_seed(1);
    for length in (0..300).chain([5_000]) {
        let letters = &['a', 'b', '{', 'é', '★', '😀', 'c'][..1 + length % 7];
        let text = String::from_iter((0..length).flat_map(|_| random.choice(letters)));
        assert_eq!(unpack(&lz_str::compress_to_base64(&text)), Ok(text));
    }
}
