//! The calls that the review page makes.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    answerkey::grade::fuzzing::requests(bytes);
});
