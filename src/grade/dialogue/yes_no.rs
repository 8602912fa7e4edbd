//! How to write yes and no, and when to say which.

use super::prompt::Prompt;
use crate::grade::reading::english::{self, YES_AND_NO};

/// When the answer is yes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// While more is to be seen, as for "next generation?".
    UntilEnough,
    /// The first time, as for "do you want to play?".
    Once,
    /// Never, as for "play again?".
    Never,
    /// Never, where a no does not leave the program, as for "do you want the rules?".
    Decline,
    /// Once enough is seen, as for "quit?".
    WhenEnough,
}

/// The yes and the no that `prompt` itself offers.
fn offered_spelling(prompt: &Prompt) -> Option<(String, String)> {
    if let Some(pair) = english::offered_yes_and_no(&prompt.text) {
        return Some(pair);
    }
    let keys = english::offered_keys(&prompt.text);
    if let Some(yes) = keys.first() {
        let no = keys.iter().rfind(|key| *key != yes).map_or("n", String::as_str);
        return Some((yes.clone(), no.to_owned()));
    }
    let (yes, no) =
        YES_AND_NO.into_iter().find(|(yes, _)| yes.len() > 1 && prompt.key.split(' ').any(|word| word == *yes))?;
    Some((yes.to_owned(), no.to_owned()))
}

/// The ways to write yes and no, with those that the prompt offers first.
pub fn spellings(prompt: &Prompt) -> Vec<(String, String)> {
    let mut candidates = Vec::new();
    if let Some((yes, no)) = offered_spelling(prompt) {
        candidates.push((yes.clone(), no.clone()));
        candidates.push((yes.to_lowercase(), no.to_lowercase()));
        candidates.push((yes.to_uppercase(), no.to_uppercase()));
    }
    candidates.extend(YES_AND_NO.map(|(yes, no)| (yes.to_owned(), no.to_owned())));
    let mut distinct = Vec::new();
    for spelling in candidates {
        if !distinct.contains(&spelling) {
            distinct.push(spelling);
        }
    }
    distinct
}

/// The policies, with the one that the words suggest first. With `has_rounds`, "play again?" carries the same game on.
pub fn policies(prompt: &Prompt, has_rounds: bool) -> Vec<Policy> {
    let suggested = if english::offers_extra(&prompt.plain) {
        Policy::Decline
    } else if english::offers_to_quit(&prompt.plain) {
        Policy::WhenEnough
    } else if has_rounds || english::offers_one_step(&prompt.plain) {
        Policy::UntilEnough
    } else if english::offers_again(&prompt.plain) {
        Policy::Never
    } else {
        Policy::Once
    };
    let mut policies = vec![Policy::UntilEnough, Policy::Once, Policy::Never, Policy::WhenEnough];
    policies.retain(|policy| *policy != suggested);
    policies.insert(0, suggested);
    policies
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spelling_that_a_prompt_offers_comes_first() {
        let cases =
            [("Again? [Y/N] ", "Y N"), ("Los? (j/n) ", "j n"), ("1 to play, 0 to stop: ", "1 0"), ("Go? ", "y n")];
        for (prompt, expected) in cases {
            let (yes, no) = &spellings(&Prompt::read(prompt))[0];
            assert_eq!(format!("{yes} {no}"), expected, "{prompt}");
        }
    }

    #[test]
    fn the_words_of_a_question_suggest_when_to_say_yes() {
        let cases = [
            ("Do you want the rules?", Policy::Decline),
            ("Quit?", Policy::WhenEnough),
            ("Roll again?", Policy::UntilEnough),
            ("Play again?", Policy::Never),
            ("Ready?", Policy::Once),
        ];
        for (prompt, expected) in cases {
            assert_eq!(policies(&Prompt::read(prompt), false)[0], expected, "{prompt}");
        }
        assert_eq!(policies(&Prompt::read("Play again?"), true)[0], Policy::UntilEnough);
    }
}
