//! The games' referees on conversations that are written here, so that no program runs.

use answerkey::dice::Dice;
use answerkey::grade::testing::{End, Game, Prediction, Role, Ruling, Screen, Transcript, Turn, maker};

use crate::support::sample;

/// As many runs as the grader learns a program's wording from.
const RUNS: usize = 24;

fn game(name: &str, settings: &str) -> Box<dyn Game> {
    maker(name).unwrap()(&format!("[settings]\n{settings}")).unwrap()
}

/// The ruling on each of `runs`, by a referee that has learnt from them all.
fn rulings(game: &dyn Game, runs: &[Transcript]) -> Vec<Ruling> {
    let trial = &game.rules().trials(&mut Dice::new(0), 0)[0];
    let samples: Vec<_> = runs.iter().map(|run| (trial, run)).collect();
    let referee = game.rules().referee(&samples);
    runs.iter().map(|run| referee.examine(trial, run)).collect()
}

fn check(game: &dyn Game, input: &str, output: &str) -> Ruling {
    game.rules().check(input, &Screen::new(output.as_bytes()))
}

fn is_accepted(ruling: &Ruling) -> bool {
    ruling.as_ref().is_ok_and(|observed| observed.breaches.is_empty())
}

fn breaks(ruling: &Ruling, rule: &str) -> bool {
    ruling.as_ref().is_ok_and(|observed| !observed.holds(rule))
}

/// The canonical `output` as a conversation. A move of `input` is typed before each line that has one of `openers`.
fn conversation(input: &str, output: &str, openers: &[&str]) -> Transcript {
    let mut moves = input.lines().skip(1);
    let mut run = Transcript::default();
    for line in output.lines() {
        if openers.iter().any(|opener| line.contains(opener)) {
            let said = std::mem::take(&mut run.tail) + "Your move: ";
            run.turns.push(Turn { said, typed: moves.next().unwrap().to_owned(), role: Role::Move(run.turns.len()) });
        }
        run.tail += &format!("{line}\n");
    }
    if output.contains("Unfinished") {
        run.end = End::Cut;
    }
    run
}

fn right_games_pass_and_each_mistake_is_caught(name: &str, openers: &[&str]) {
    let game = game(name, "");
    let mut dice = Dice::new(1);
    let inputs: Vec<String> = (0..RUNS).map(|_| game.generate(&mut dice)).collect();
    let runs: Vec<Transcript> =
        inputs.iter().map(|input| conversation(input, game.answer(input).unwrap().text(), openers)).collect();
    for (ruling, run) in rulings(game.as_ref(), &runs).iter().zip(&runs) {
        assert!(is_accepted(ruling), "{ruling:?}\n{}", run.written());
    }
    for mistake in sample(game.mistakes(), 4) {
        let mut runs = Vec::new();
        for input in &inputs {
            let Prediction::Prints(output) = mistake.predict(input) else { panic!("{} prints nothing", mistake.id) };
            runs.push(conversation(input, &output, openers));
        }
        let mut breaches = rulings(game.as_ref(), &runs).into_iter().flatten().flat_map(|observed| observed.breaches);
        assert!(breaches.any(|breach| breach.mistakes.contains(&mistake.id)), "{}", mistake.id);
    }
}

#[test]
fn craps_in_conversation() {
    right_games_pass_and_each_mistake_is_caught("craps", &[" bets ", " cannot bet "]);
}

#[test]
fn mastermind_in_conversation() {
    right_games_pass_and_each_mistake_is_caught("mastermind", &["Guess "]);
}

#[test]
fn a_saved_game_of_craps_shows_a_bet_that_should_have_been_refused() {
    let craps = game("craps", "");
    let observed = check(craps.as_ref(), "500\n10\n", "Dice: 3 + 4 = 7\nYou win. Balance: 600\n").unwrap();
    assert_eq!(observed.breaches[0].mistakes, ["overdraft"]);
    assert!(breaks(&check(craps.as_ref(), "10\n", &"Dice: 3 + 4 = 7\nYou win. Balance: 110\n".repeat(2)), "bets"));
}

#[test]
fn a_saved_game_of_mastermind_must_agree_with_its_closing_words() {
    let mastermind = game("mastermind", "");
    let replies = "black 1 gray 1\nblack 0 gray 4\n";
    for (closing, rule) in
        [("You won", "ending"), ("You lost", "ending"), ("Points: 360", "points"), ("The code was 1122", "pegs")]
    {
        let ruling = check(mastermind.as_ref(), "1122\n1234\n", &format!("{replies}{closing}\n"));
        assert!(breaks(&ruling, rule), "{closing}: {ruling:?}");
    }
    assert!(is_accepted(&check(mastermind.as_ref(), "1122\n1234\n", &format!("{replies}Points: 340\n"))));
}

#[test]
fn a_point_that_is_announced_and_never_rolled_for_is_no_win() {
    let craps = game("craps", "casino = true\nplayers = 1\ngoal = 0");
    let mut dice = Dice::new(1);
    let mut runs = Vec::new();
    while runs.len() < RUNS {
        let faces = [dice.die(), dice.die()];
        let sum = faces[0] + faces[1];
        if ![2, 3, 7, 11, 12].contains(&sum) {
            let bet = Turn { said: "Bet: ".to_owned(), typed: "25".to_owned(), role: Role::Move(0) };
            let tail = format!("Rolled {} and {}, making {sum}\nYour point is {sum}\n", faces[0], faces[1]);
            runs.push(Transcript { turns: vec![bet], tail, end: End::Own });
        }
    }
    for ruling in rulings(craps.as_ref(), &runs) {
        assert!(breaks(&ruling, "outcomes") && !breaks(&ruling, "balances"), "{ruling:?}");
    }
}

#[test]
fn an_ant_earns_nothing_for_steps_that_it_does_not_show() {
    let column = check(game("ant", "").as_ref(), "", "0\n0\n0\n0\n1\n0\n0\n0\n0\n");
    assert!(!column.is_ok_and(|observed| observed.shows_kept("start") || observed.shows_kept("steps")));
    let start_alone = check(game("ant", "size = 3").as_ref(), "", "0 0 0\n0 1 0\n0 0 0\n").unwrap();
    assert!(start_alone.shows_kept("start") && !start_alone.shows_kept("steps"));
}

#[test]
fn squares_that_say_they_are_empty_are_no_pennies() {
    let pitch = game("pennypitch", "board = [[0, 0, 0], [0, 0, 0]]\nprizes = ['cap', 'pen']\nsquares = 2\npennies = 2");
    let question = check(pitch.as_ref(), "", "cap | vacant | pen\npen | cap | vacant\nNo prize.\n").unwrap_err();
    assert!(question.text.contains("where the pennies lie"), "{question:?}");
}

/// A blinker in its two phases, on a grid of 5 by 6.
const BLINKER: [&str; 2] = ["......\n......\n.***..\n......\n......\n\n", "......\n..*...\n..*...\n..*...\n......\n\n"];

#[test]
fn an_endless_life_earns_its_cells_only_by_showing_them() {
    let frames = BLINKER.concat().repeat(2);
    for (cells, is_shown) in [(3, true), (9, false)] {
        let life = game("life", &format!("rows = 5\ncols = 6\ngenerations = 0\ncells = {cells}"));
        assert_eq!(check(life.as_ref(), "", &frames).unwrap().shows_kept("cells"), is_shown);
    }
}

#[test]
fn a_grid_of_any_size_is_judged_only_where_its_size_is_plain() {
    let life = game("life", "rows = 0\ncols = 0\nstart = 'any'\ngenerations = 3");
    let frames = BLINKER.concat().repeat(2);
    assert!(is_accepted(&check(life.as_ref(), "", &frames)));
    assert!(breaks(&check(life.as_ref(), "", &frames.replacen(".***..", "..***.", 1)), "steps"));
    for unclear in [frames.replace("\n\n", "\n"), frames.replace('.', " ")] {
        assert!(check(life.as_ref(), "", &unclear).is_err(), "{unclear}");
    }
}

#[test]
fn a_grid_of_any_size_cannot_be_given_to_the_program() {
    for settings in ["rows = 0", "rows = 0\ncols = 0\nasks = ['size']", "rows = 0\ncols = 0\nstart = 'typed'"] {
        assert_eq!(game("life", settings).check_settings().unwrap_err().0, "rows", "{settings}");
    }
}
