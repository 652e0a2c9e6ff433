//! Seeded fuzzing: valid inputs, damaged in the ways that trip parsers.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

/// Boundary numbers as text and as CBOR, and special or multi-byte characters.
const TRAPS: [&[u8]; 24] = [
    b"0",
    b"-1",
    b"4294967296",
    b"18446744073709551615",
    b"99999999999999999999999999",
    b"1e309",
    b"0.0000000001",
    b"NaN",
    b"\x00",
    b"\x1a\xff\xff\xff\xff",
    b"\x1b\xff\xff\xff\xff\xff\xff\xff\xff",
    b"\x3b\x7f\xff\xff\xff\xff\xff\xff\xff",
    b"\x9b\x7f\xff\xff\xff\xff\xff\xff\xff",
    b"\x9f",
    b"\xf6",
    b"\xff",
    b"\"",
    b",",
    b";",
    b"=",
    b"/",
    b"\n",
    "é".as_bytes(),
    "𝟗".as_bytes(),
];

/// Calls `parse` on `runs` damaged `samples`, and fails on the first panic. `parse` returns whether
/// it accepted the input. It must accept some and refuse some, or the damage tests nothing.
///
/// `FUZZ_TIMES` multiplies the `runs`, and `FUZZ_SEED` changes the damage.
pub fn fuzz(runs: u64, samples: &[impl AsRef<[u8]>], mut parse: impl FnMut(&[u8]) -> bool) {
    let setting = |name| std::env::var(name).map_or(1, |text| text.parse().unwrap());
    let (mut rng, mut seen) = (Rng::with_seed(setting("FUZZ_SEED")), [false; 2]);
    for _ in 0..runs * setting("FUZZ_TIMES") {
        let [input, other] = [(); 2].map(|()| samples[rng.usize(..samples.len())].as_ref());
        let mut input = input.to_vec();
        (0..rng.u8(..4)).for_each(|_| damage(&mut input, other, &mut rng));
        let accepted = catch_unwind(AssertUnwindSafe(|| parse(&input)));
        seen[usize::from(
            accepted.unwrap_or_else(|_| panic!("on b\"{}\"", input.escape_ascii())),
        )] = true;
    }
    assert_eq!(seen, [true; 2], "refused any, accepted any");
}

fn damage(input: &mut Vec<u8>, other: &[u8], rng: &mut Rng) {
    let start = rng.usize(..=input.len());
    let end = (start + [0, 1, 1, 2, 9, input.len()][rng.usize(..6)]).min(input.len());
    let new = match rng.u8(..6) {
        0 => Vec::new(),
        1 => vec![rng.u8(..)],
        2 => Vec::from_iter(input[start..end].iter().map(|byte| byte ^ (1 << rng.u8(..8)))),
        3 => Vec::from_iter(
            other.iter().skip(rng.usize(..=other.len())).take(rng.usize(..32)).copied(),
        ),
        _ => TRAPS[rng.usize(..TRAPS.len())].to_vec(),
    };
    input.splice(start..end, new);
}
