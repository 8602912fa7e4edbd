//! Play, through a pseudo-terminal.

use crate::support::run;
use crate::support::terminal::Terminal;

#[test]
fn prompts_ask_again_after_a_bad_answer() {
    let mut terminal = Terminal::start("mkfield");
    terminal
        .sees("Rows (1 to 10): ")
        .types("eleven")
        .sees("Try again")
        .types("11")
        .sees("from 1 to 10, not 11")
        .types("3");
    terminal
        .sees("Cols")
        .types("7")
        .sees("Mines (0 to 21): ")
        .types("22")
        .sees("Try again")
        .types("5")
        .sees("Seed")
        .types("42");
    assert_eq!(terminal.sees("X212X10\n").ends(), Some(0));
}

#[test]
fn an_empty_seed_is_picked_and_shown() {
    let mut terminal = Terminal::start("pennypitch --pennies 1");
    assert_eq!(
        terminal
            .sees("Seed")
            .types("")
            .sees("pennypitch: seed ")
            .sees("tosses penny 1")
            .types("")
            .sees("Total: ")
            .ends(),
        Some(0)
    );
}

#[test]
fn life_clears_the_screen_and_waits_for_enter() {
    let mut terminal = Terminal::start("life --seed 42");
    terminal.sees("\x1b[2JGeneration 0\n").sees("Enter shows the next");
    assert!(!terminal.screen.contains("Generation 1"));
    assert_eq!(terminal.types("").sees("\x1b[2JGeneration 1\n").sees("q stops").types("q").ends(), Some(0));
    assert!(!terminal.screen.contains("Generation 2"));
}

#[test]
fn the_ant_is_redrawn_in_place() {
    let mut terminal = Terminal::start("ant --seed 36 --delay 1");
    assert_eq!(terminal.sees("Fell off: West").ends(), Some(0));
    assert_eq!(terminal.screen.matches("\x1b[13A\x1b[JMove ").count(), 7);
}

#[test]
fn craps_answers_each_bet_at_once() {
    let mut terminal = Terminal::start("craps --seed 42");
    terminal
        .sees("Player 1, you have 100")
        .types("10")
        .sees("Player 1 loses 10 and has 90")
        .sees("Player 2, you have 100");
    terminal
        .types("500")
        .sees("Player 2 cannot bet 500 with 100")
        .sees("Player 2, you have")
        .types("lots")
        .sees("Try again");
    assert_eq!(terminal.types("q").sees("Unfinished: Player 1 has 90, Player 2 has 100").ends(), Some(0));
}

#[test]
fn mastermind_has_coloured_pegs_unless_told_not_to() {
    for (script, pegs) in [
        ("mastermind --code 1234", "\x1b[97;41m 1 \x1b[0m"),
        ("NO_COLOR=1 mastermind --code 1234", "Guess 1: 1122 black"),
    ] {
        let mut terminal = Terminal::start(script);
        terminal.sees("Guess 1 of 12").types("1127").sees("Try again").types("1 1 2 2").sees(pegs).types("1234");
        assert_eq!(terminal.sees("Won: 340 points").ends(), Some(0));
        assert_eq!(terminal.screen.contains('\x1b'), !script.contains("NO_COLOR"));
    }
}

#[test]
fn sweep_and_tobin_take_typed_input() {
    let mut terminal = Terminal::start("sweep && tobin --plain");
    terminal.sees("empty line").types("*.\n.\n").sees("Try again").types("*.\n..\n").sees("*1\n11\n");
    assert_eq!(
        terminal.sees("0 to 255").types("256").sees("Try again").types("5").sees("00000101").types("q").ends(),
        Some(0)
    );
}

#[test]
fn ctrl_c_leaves_the_terminal_as_it_was() {
    for (script, sign) in [("exec life --seed 1", "q stops"), ("exec ant --seed 1 --delay 5000", "Move 0")] {
        let mut terminal = Terminal::start(script);
        let before = Terminal::start("exec cat").modes();
        terminal.sees(sign).interrupt().ends();
        assert_eq!(terminal.modes(), before);
        assert!(!terminal.screen.contains("\x1b[?"), "no cursor or screen mode is ever switched");
    }
}

#[test]
fn long_work_shows_progress_on_a_terminal() {
    // This rule never settles, and 10^18 generations never end.
    Terminal::start("exec life --rows 300 --cols 300 --cells 9000 --seed 1 --rule B2/S --edge wrap --final --generations 1000000000000000000").sees("life: generation ");
}

#[test]
fn play_through_pipes_keeps_stdout_canonical() {
    let ran = run("craps --play", "oops\n42\n10\n").code(0).says("Try again");
    assert_eq!(ran.out, run("craps", "42 10").ok());
    assert_eq!(run("life --play --seed 42", "\n\n").ok(), run("life", "42").ok());
}
