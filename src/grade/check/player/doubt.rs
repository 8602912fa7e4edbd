//! Tells when a game may have failed only because the player typed a move at a prompt for something else.

use crate::grade::dialogue::{Answers, Prompt, teachers_replies};
use crate::grade::model::outcome::Question;
use crate::grade::model::visible;
use crate::grade::reading::transcript::{End, Role, Transcript, Turn};

/// Whether the prompt of `turn` plainly asks for something that its reply is not, such as a name for a number.
fn is_mismatched(turn: &Turn) -> bool {
    let prompt = Prompt::read(&turn.said);
    let is_a_number = turn.typed.trim().parse::<f64>().is_ok();
    let is_offered = prompt.text.split(|c: char| !c.is_alphanumeric()).any(|word| word == turn.typed.trim());
    let misses_the_menu = prompt.menu.as_ref().is_some_and(|menu| menu.is_of_actions() && !menu.has_key(&turn.typed));
    is_a_number && prompt.sure_kind().is_some() && !is_offered || misses_the_menu
}

/// Whether the game was left at another prompt than that of its `only` move, which may then not have been the game's.
fn leads_to_another_prompt(only: &Turn, transcript: &Transcript) -> bool {
    transcript.end == End::Left && Prompt::read(&only.said).key != Prompt::read(&transcript.tail).key
}

/// The question for the teacher, if the failed game in `transcript` leaves one. `has_choked` says whether the program
/// crashed in making sense of what was typed.
pub fn about_the_dialogue(transcript: &Transcript, answers: &Answers, has_choked: bool) -> Option<Question> {
    if let Some(question) = teachers_replies::doubt(answers, transcript, has_choked) {
        return Some(question);
    }
    let moves: Vec<&Turn> = transcript.turns.iter().filter(|turn| matches!(turn.role, Role::Move(_))).collect();
    let turn = match (moves.iter().find(|turn| is_mismatched(turn)), &moves[..]) {
        (Some(mismatched), _) => mismatched,
        (None, [only]) if has_choked || leads_to_another_prompt(only, transcript) => only,
        _ => return None,
    };
    let prompt = visible::line(&Prompt::read(&turn.said).text, 200);
    let text = format!("the player typed \"{}\" at \"{prompt}\", which may ask for something else", turn.typed);
    Some(if prompt.is_empty() { Question::new(text) } else { Question::about_prompt(prompt, text) })
}
