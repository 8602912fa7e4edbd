//! Conversations, for the talker, the games' readers and the values judge.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| answerkey::grade::fuzzing::talk(bytes));
