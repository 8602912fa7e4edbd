//! How `life` tells a board from settings.

use crate::support::run;

#[test]
fn a_board_may_use_any_of_the_symbols() {
    let forms = [
        "1\n.O.\n.o.\n.X.",
        "1\n-#-\n_#_\n-x-",
        "1\n010\n010\n010",
        "1\n0 1 0\n0 1 0\n0 1 0",
        "1\n3 3\n.*.\n.*.\n.*.",
        "1,,\n,*,\n,*,\n,*,",
    ];
    for form in forms {
        assert_eq!(run("life --final", form).ok(), "...\n***\n...\n", "{form}");
    }
}

#[test]
fn digits_and_hashes_are_a_board_where_only_that_makes_sense() {
    let boards = [
        ("11\n11", "**\n**\n"),
        ("10\n10\n01", "*.\n*.\n.*\n"),
        ("1 0\n0 1", "*.\n.*\n"),
        ("10\n*.\n.*", "*.\n.*\n"),
        ("##\n#.", "**\n*.\n"),
        ("4\n##\n##", "**\n**\n"),
    ];
    for (input, start) in boards {
        assert_eq!(run("life --generations 0 --final", input).ok(), start, "{input}");
    }
    assert_eq!(run("life", "# a comment\n101\n").ok(), run("life --seed 101", "").ok());
    assert_eq!(run("life", "10\n10\n11\n2\n1\n").ok(), run("life", "10 10 11 2 1").ok());
}

#[test]
fn what_is_both_a_board_and_settings_is_refused_until_told() {
    let both = "10\n10\n10\n10\n11\n";
    run("life", both).code(1).says("--input board");
    assert_eq!(run("life --input board --generations 0 --final", both).ok(), "*.\n*.\n*.\n*.\n**\n");
    assert_eq!(run("life --input numbers", both).ok(), run("life", "10 10 10 10 11").ok());
}

#[test]
fn wrong_settings_are_refused() {
    run("life", "20 20 50 10").code(1).says("is the seed missing?");
    run("life", "2 2 5 1 1").code(1).says("5 cells do not fit");
    run("life", "1 2 3 4 5 6").code(1).says("too many values");
    run("life --seed 1", ".*\n").code(1).says("random start");
    run("life --rows 1", ".*\n..\n").code(1).says("too large for a grid");
}

#[test]
fn a_wrapped_neighbour_counts_once_for_each_direction() {
    // Alone on one square, a cell is its own neighbour eight times over.
    assert_eq!(run("life --edge wrap --rule B/S8 --final", "1\n*").ok(), "*\n");
    assert_eq!(run("life --edge wrap --rule 2/6 --final", "1\n*.").ok(), "**\n");
}
