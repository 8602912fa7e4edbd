//! Says how a conversation went, once it is over.

use super::state::Talker;
use super::summary::{DialogueProblem, DialogueSummary};
use crate::grade::dialogue::prompt::Prompt;
use crate::grade::dialogue::script::Moves;
use crate::grade::reading::transcript::{End, Role, Transcript};

/// Replies against the words that end a game of rounds sooner than this have only found a way out of it.
const LEAST_TURNS: usize = 4;

/// What the program said after each move.
fn answers_to_moves(transcript: &Transcript) -> Vec<&str> {
    let turns_and_answers = transcript.turns.iter().zip(transcript.said().skip(1));
    turns_and_answers.filter(|(turn, _)| matches!(turn.role, Role::Move(_))).map(|(_, said)| said.trim()).collect()
}

fn opening_words(said: &str) -> String {
    Prompt::read(said.lines().next().unwrap_or_default()).key
}

impl Talker<'_> {
    /// Whether the first move went to a prompt that never came again, and got an answer unlike any later one.
    fn has_lost_a_move(&self, answers: &[&str]) -> bool {
        let [first, later @ ..] = answers else { return false };
        self.unsure_first_prompt.as_ref().is_some_and(|key| self.times_asked[key] == 1)
            && later.len() > 1
            && later.iter().all(|answer| opening_words(answer) != opening_words(first))
    }

    /// Whether a game of rounds came to an end that the talker did not mean.
    fn has_ended_early(&self, transcript: &Transcript) -> bool {
        // A yes that has worked before is understood, and the game has come to its own end, as when the money is gone.
        let ignored_a_yes = transcript.turns.last().is_some_and(|turn| turn.role == Role::GoOn)
            && self.times_asked.get(&self.last_prompt.key).is_none_or(|&count| count == 1)
            && transcript.end == End::Own
            && !transcript.tail.contains(|c: char| c.is_ascii_digit());
        let left_too_soon = transcript.before_leaving().is_some_and(|before| !self.has_seen_enough(&before));
        let found_a_way_out = self.summary.overrules_words && transcript.turns.len() < LEAST_TURNS;
        ignored_a_yes || left_too_soon || found_a_way_out
    }

    fn trouble(&self, transcript: &Transcript, answers: &[&str]) -> Option<DialogueProblem> {
        let spec = self.script.spec();
        let answered = answers.iter().filter(|said| !said.is_empty()).count();
        if self.summary.trouble.is_some() {
            self.summary.trouble
        } else if transcript.end == End::Failed {
            Some(DialogueProblem::Failed)
        } else if spec.has_rounds && self.has_ended_early(transcript) {
            Some(DialogueProblem::EndedEarly)
        } else if spec.moves == Moves::Answered && 2 * answered < self.moves_made {
            Some(DialogueProblem::Silent)
        } else {
            None
        }
    }

    pub fn conclude(self, transcript: &Transcript) -> DialogueSummary {
        let spec = self.script.spec();
        let answers = answers_to_moves(transcript);
        let values = spec.values.iter().zip(&self.is_given);
        let values_given = values.filter(|(value, is_given)| value.is_due && **is_given).count();
        DialogueSummary {
            trouble: self.trouble(transcript, &answers),
            lost_a_move: spec.moves == Moves::Answered && self.has_lost_a_move(&answers),
            is_complete: if self.types_a_case() {
                self.has_seen_enough(transcript)
            } else {
                self.has_started_the_task()
            },
            delivered: values_given + self.moves_made.min(1),
            bytes_printed: transcript.said().map(str::len).sum(),
            progress: self.times_asked.len(),
            ..self.summary
        }
    }
}
