#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cpsolve::fuzzing::flatzinc(bytes));
