//! Source, classes, calls, gradebooks, settings, results and archives.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| answerkey::grade::fuzzing::files(bytes));
