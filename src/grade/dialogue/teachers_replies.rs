//! Tells which replies in a transcript were the teacher's, and when one of them may have crashed the program.

use super::io_options::Answers;
use super::prompt::Prompt;
use crate::grade::model::outcome::Question;
use crate::grade::model::visible;
use crate::grade::reading::english;
use crate::grade::reading::transcript::{End, Transcript, Turn};

pub fn is_teachers(answers: &Answers, turn: &Turn) -> bool {
    let prompt = english::plain(&turn.said);
    answers.iter().any(|(part, reply)| *reply == turn.typed && prompt.contains(&english::plain(part)))
}

/// The teacher's reply that a failed run ended on. With `has_choked`, the program crashed in making sense of something
/// that was typed, which may have been an earlier reply.
pub fn before_failure<'t>(answers: &Answers, transcript: &'t Transcript, has_choked: bool) -> Option<&'t Turn> {
    if transcript.end != End::Failed {
        return None;
    }
    let suspects = if has_choked { transcript.turns.len() } else { 1 };
    transcript.turns.iter().rev().take(suspects).find(|turn| is_teachers(answers, turn))
}

/// The question for the teacher that such a reply raises.
pub fn doubt(answers: &Answers, transcript: &Transcript, has_choked: bool) -> Option<Question> {
    let turn = before_failure(answers, transcript, has_choked)?;
    let prompt = visible::line(&Prompt::read(&turn.said).text, 200);
    let text = format!("it fails after the teacher's reply \"{}\" at \"{prompt}\", and may need another", turn.typed);
    Some(Question::about_prompt(prompt, text))
}
