//! Pipes, full disks and limits.

use answerkey::filter::NAMES;

use crate::support::run;

#[test]
fn no_input_is_an_error_for_every_tool() {
    for tool in NAMES {
        let ran = run(&format!("{tool} < /dev/null"), "").code(1);
        assert!(ran.out.is_empty() && ran.err.starts_with(tool) && ran.err.lines().count() == 1, "{ran:?}");
    }
}

#[test]
fn a_closed_pipe_ends_the_tool_quietly() {
    let ran = run("life --generations 1000000000 | head -1", "42").code(0);
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("Generation 0\n", ""));
    assert_eq!(run("sweep < <(yes '*.') | head -1", "").ok(), "*2\n");
    assert_eq!(run("tobin --plain < <(yes 5) | head -1", "").ok(), "00000101\n");
}

#[test]
fn a_failed_write_is_an_error() {
    run("tobin > /dev/full", "5").code(1).says("tobin: cannot write the output: No space left on device");
    run("tobin --help > /dev/full", "").code(1);
    run("tobin 2> /dev/full", "256").code(1);
}

#[test]
fn a_refusal_near_the_end_of_a_short_input_prints_nothing() {
    for (tool, input) in [("sweep", ".*........\n".repeat(90_000) + "?"), ("tobin", "5\n".repeat(100_000) + "256")] {
        assert_eq!(run(tool, input).code(1).out, "");
    }
}

#[test]
fn moves_after_the_end_are_not_read() {
    run("craps --seed 1 < <(yes 50)", "").code(0).says("Game over");
    run("mastermind --code 1234 < <(yes 1111)", "").code(0).says("Lost: the code was 1234");
}

#[test]
#[ignore = "slow: make test-long"]
fn input_past_a_limit_is_refused_before_memory_is_taken_for_it() {
    let cramped = |script: &str| run(&format!("ulimit -v 150000; {script}"), "");
    cramped("sweep < <(tr '\\0' . < /dev/zero)").code(1).says("at most 16777216 cells");
    cramped("life <<< '100000 100000 5 1 1'").code(1).says("at most 1073741824 cells");
    cramped("life <<< '30000 30000 5 1 1'").code(1).says("--output");
    cramped("life --output population --max-memory 64M <<< '30000 30000 5 1 1'").code(1).says("--max-memory");
    cramped("mkfield --max-size 20000 <<< '20000 20001 1 1'").code(1).says("COLS");
    // Height costs nothing: this board is larger than the memory allowed.
    assert_eq!(cramped("sweep < <(yes $(printf '%01000d' 0) | head -200000) | wc -l").ok(), "200000\n");
    assert_eq!(run("sweep | wc -c", ".".repeat(1 << 24)).ok(), "16777217\n");
    run("sweep", ".".repeat((1 << 24) + 1)).code(1);
}
