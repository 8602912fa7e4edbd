//! A right program behind a random dialogue is accepted; with one rule broken, it never is.

use answerkey::dice::Dice;

use crate::support::{Workspace, read_fixture};
use crate::{by_name, gist};

fn pick<'c>(dice: &mut Dice, choices: &[&'c str]) -> &'c str {
    choices[dice.index(choices.len())]
}

/// The macros that choose one dialogue of `games.c`.
fn dialogue(dice: &mut Dice) -> String {
    let (offer, yes) = [
        ("(y/n)", "y"),
        ("[Y/N]", "Y"),
        ("(yes/no)", "yes"),
        ("(1 for yes, 0 for no)", "1"),
        ("", "yes"),
        ("(s/n)", "s"),
    ][dice.index(6)];
    let texts = [
        ("BANNER", pick(dice, &["", "Welcome!\\n", "=== Lab 3, 10/11/2010 ===\\n"])),
        ("NAME", pick(dice, &["", "", "What is your name? ", "Enter your name:\\n", "Nome do jogador: "])),
        ("GATE", pick(dice, &["", "", "Press Enter to start", "Hit return when ready...\\n"])),
        ("START", pick(dice, &["", "", "Do you want to play?", "Ready?"])),
        ("AGAIN", pick(dice, &["", "Play again?", "Would you like another go?", "Outra vez?"])),
        ("OFFER", offer),
        ("YES", yes),
        ("END", pick(dice, &[": ", "? ", ":\\n", "\\n> "])),
        ("JOINT", pick(dice, &["", " ", ","])),
    ];
    let numbers = [
        ("MENU", dice.index(4)),
        ("ORDER", dice.index(6)),
        ("ONE_LINE", dice.index(2)),
        ("WORDS", dice.index(4).min(1)),
    ];
    let texts = texts.iter().map(|(name, text)| format!("#define {name} \"{text}\"\n"));
    texts.chain(numbers.iter().map(|(name, number)| format!("#define {name} {number}\n"))).collect()
}

/// `DIALOGUE_ROUNDS=40` tries so many for each assignment.
fn holds(assignment: &str, faults: usize) {
    let rounds = std::env::var("DIALOGUE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let (workspace, source) = (Workspace::new(), read_fixture("dialogues/games.c"));
    let mut dice = Dice::new(assignment.bytes().map(u64::from).sum());
    for round in 0..rounds {
        let macros = format!("{}#define GAME {}\n", dialogue(&mut dice), assignment.replace('-', "_"));
        workspace.write(&format!("c/right{round}.c"), format!("{macros}#define FAULT 0\n{source}"));
        workspace
            .write(&format!("c/wrong{round}.c"), format!("{macros}#define FAULT {}\n{source}", 1 + round % faults));
    }
    let results =
        by_name(&workspace.run(&format!("grade class {assignment} c --judge rules --cases 2 --format json")).code(0));
    assert_eq!(results.len(), 2 * rounds);
    let complaint = |(name, graded): (&String, &serde_json::Value)| {
        let is_accepted = graded["score"] == 100.0 && graded["diagnosis"].is_null();
        let macros = workspace.read(&format!("c/{name}.c")).lines().take(15).collect::<String>().replace("#define", "");
        (is_accepted != name.starts_with("right")).then(|| format!("{name}:{macros}\n{}", gist(graded)))
    };
    let complaints: Vec<String> = results.iter().filter_map(complaint).collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n\n"));
}

macro_rules! any_dialogue {
    ($($(#[$attribute:meta])* $assignment:ident: $faults:literal)*) => {$(
        #[test]
        $(#[$attribute])*
        fn $assignment() {
            holds(&stringify!($assignment).replace('_', "-"), $faults);
        }
    )*};
}
// The number is how many faults `games.c` has for the game.
any_dialogue! {
    tobin: 2 tobin_hex: 3 mkfield: 2
    #[ignore = "slow: make test-long"] mastermind: 3
    #[ignore = "slow: make test-long"] sweep: 1
    #[ignore = "slow: make test-long"] life: 2
    #[ignore = "slow: make test-long"] life_infinite: 1
    #[ignore = "slow: make test-long"] ant: 2
    #[ignore = "slow: make test-long"] pennypitch: 2
    #[ignore = "slow: make test-long"] craps: 4
}
