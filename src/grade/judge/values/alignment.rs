//! Whether a program's dialogue lines up with the solution's. Only then may a failure cost points.

use std::sync::LazyLock;

use regex::Regex;

use super::page::spans_of;
use super::value_outcome::quoted;
use super::words::negation::is_a_refusal;
use crate::grade::dialogue::fields::{self, Field};
use crate::grade::dialogue::order::Order;
use crate::grade::dialogue::{Answers, Prompt, teachers_replies};
use crate::grade::judge::crash;
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::reading::english;
use crate::grade::reading::token::{Notation, naming_words, tokens};
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role, Transcript, Turn};
use crate::grade::regex;

/// Why a failure may be the fault of what was typed.
pub enum Misalignment {
    /// The program showed this prompt when the case had nothing left to type.
    UnansweredPrompt(String),
    /// The grader made up `reply` at `prompt`.
    MadeUpReply { prompt: String, reply: String },
    /// It crashed after the teacher's `reply` at `prompt`.
    TeachersReply { prompt: String, reply: String },
    /// The program ended or crashed before it had taken all the values. This was its last prompt.
    ValuesLeft(String),
    /// It crashed in making sense of what was typed at this prompt.
    Choked(String),
    /// It refused what was typed with this line, where the solution did not. It may want its input in another form.
    Refused(String),
    /// This prompt asks for a date in another form than the solution does.
    OtherDateForm(String),
    /// This prompt states a format or a unit that the solution does not.
    OwnFormat(String),
    /// Its prompts, which are these, do not say in known words which value each wants.
    UnknownOrder(Vec<String>),
}

/// One run beside the solution's run of the same case.
pub struct Dialogue<'a> {
    pub run: &'a RecordedRun,
    pub transcript: &'a Transcript,
    pub fields: &'a [Field],
    /// What the solution's run looks like.
    pub answer: &'a str,
}

/// The order of the parts of a date that `text` states, such as `dmy` for "dd/mm/yyyy".
fn date_form_in(text: &str) -> Option<String> {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\b([dmy])[dmy]{1,3}[/. -]([dmy])[dmy]?[/. -]([dmy])[dmy]{1,3}\b"));
    let lower_case = text.to_lowercase();
    Some(FORM.captures(&lower_case)?.extract::<3>().1.concat())
}

/// Whether `text` says how to write a value, as "in the form 1:30" and "($xx.xx)" do.
fn states_a_format(text: &str) -> bool {
    static FORMAT: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)\bform(?:at)?\b|[x#]{2}[.:/-][x#]{2}|\$[x#]"));
    FORMAT.is_match(text)
}

/// The unit that `prompt` ends in, as "Height (cm):" and "Height in cm:" do, or that it has in brackets.
fn unit_in(prompt: &str) -> Option<String> {
    static UNIT: LazyLock<Regex> = LazyLock::new(|| regex(r"\((?:in )?(\pL+)\)|\bin (\pL+)\W*$"));
    let unit = UNIT.captures(prompt)?.iter().skip(1).flatten().next()?.as_str().to_lowercase();
    Some(english::stem(&unit))
}

/// The first line of `text` that refuses an input.
fn refusal_in(text: &str) -> Option<&str> {
    text.lines().find(|line| is_a_refusal(&tokens(line, Notation::Lists)))
}

fn prompt_of(turn: &Turn) -> String {
    Prompt::read(&turn.said).text
}

/// Whether the grader pressed Enter in `turn` at a prompt that asks for nothing else.
fn is_a_pause(turn: &Turn) -> bool {
    static PAUSE: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?i)^\W*(press|hit) \W?(any key|enter|return)\W? to (continue|exit|quit|close|end)\W*$")
    });
    turn.typed.is_empty() && PAUSE.is_match(&prompt_of(turn))
}

fn is_a_move(turn: &Turn) -> bool {
    matches!(turn.role, Role::Move(_))
}

/// Whether other replies might have done better in `run`, whose case has these `fields`.
pub fn is_troubled(run: &RecordedRun, fields: &[Field]) -> bool {
    run.transcript
        .as_ref()
        .is_some_and(|transcript| transcript.end != End::Own || !fields::are_all_typed(fields, transcript))
}

impl Misalignment {
    /// What happened, as the start of a sentence.
    pub fn describe(&self) -> String {
        match self {
            Self::UnansweredPrompt(prompt) if prompt.is_empty() => {
                "The program reads on when the case has no input left".to_owned()
            }
            Self::UnansweredPrompt(prompt) => {
                format!("The program asks {} when the case has no input left", quoted(prompt))
            }
            Self::MadeUpReply { prompt, reply } => {
                format!(
                    "The program asks {}, which the solution does not, and the grader typed {}",
                    quoted(prompt),
                    quoted(reply)
                )
            }
            Self::TeachersReply { prompt, reply } => {
                format!(
                    "The program asks {}, and the grader typed the teacher's reply {}",
                    quoted(prompt),
                    quoted(reply)
                )
            }
            Self::ValuesLeft(prompt) if prompt.is_empty() => {
                "The program stops reading before the end of the case's input".to_owned()
            }
            Self::ValuesLeft(prompt) => {
                format!("The program stops reading after {}, before the end of the case's input", quoted(prompt))
            }
            Self::Choked(prompt) if prompt.is_empty() => "The program cannot read the case's input".to_owned(),
            Self::Choked(prompt) => format!("The program cannot read what the case gives it at {}", quoted(prompt)),
            Self::Refused(line) => format!("The program answers {} to input that the solution takes", quoted(line)),
            Self::OtherDateForm(prompt) => {
                format!("The program asks {}, and the grader typed the date in the solution's form", quoted(prompt))
            }
            Self::OwnFormat(prompt) => {
                format!("The program asks {}, and the grader typed the value as the solution takes it", quoted(prompt))
            }
            Self::UnknownOrder(prompts) => {
                let prompts: Vec<String> = prompts.iter().map(|prompt| quoted(prompt)).collect();
                format!(
                    "The program asks {}, and the grader typed the values in the solution's order",
                    prompts.join(" and ")
                )
            }
        }
    }

    /// The prompt to which a reply from the teacher could mend it.
    pub fn prompt(&self) -> Option<&str> {
        match self {
            Self::UnansweredPrompt(prompt) | Self::MadeUpReply { prompt, .. } | Self::TeachersReply { prompt, .. }
                if !prompt.is_empty() =>
            {
                Some(prompt)
            }
            _ => None,
        }
    }
}

impl Dialogue<'_> {
    fn moves(&self) -> impl DoubleEndedIterator<Item = &Turn> {
        self.transcript.turns.iter().filter(|turn| is_a_move(turn))
    }

    /// Whether it takes none of the case's input.
    pub fn reads_nothing(&self) -> bool {
        self.transcript.turns.is_empty()
            && self.transcript.end != End::Left
            && !fields::are_all_typed(self.fields, self.transcript)
    }

    /// Whether it only failed over what was typed to make it end, and was not reading more of the task's input.
    pub fn failed_in_leaving(&self) -> bool {
        let has_failed = crash::choked_on_input(&self.run.output) || !self.run.output.ending.is_within_limits();
        self.transcript.count(Role::Leave) > 0 && has_failed
    }

    /// Whether it crashed on an end of input that the solution met too.
    pub fn crashes_at_the_cases_end(&self) -> bool {
        self.transcript.turns.last().is_some_and(|turn| is_a_move(turn) && turn.typed == END_OF_INPUT)
            && crash::met_end_of_input(&self.run.output)
    }

    /// The prompt at which it was left waiting.
    fn last_prompt(&self) -> Option<String> {
        if self.transcript.end == End::Left { Some(Prompt::read(&self.transcript.tail).text) } else { None }
    }

    /// Whether it wants more of the task's input after the case has ended, and offers no way out.
    pub fn keeps_reading(&self) -> bool {
        if let Some(prompt) = self.last_prompt() {
            let key = Prompt::read(&prompt).key;
            let was_asked_before = self.moves().any(|turn| Prompt::read(&turn.said).key == key);
            // A way out that the case itself has taken is part of the task, and must work.
            let last_move = self.moves().next_back().map(|turn| turn.typed.as_str());
            let has_tried_a_way_out = self.transcript.turns.iter().any(|turn| {
                turn.role == Role::Leave && turn.typed != END_OF_INPUT && Some(turn.typed.as_str()) != last_move
            });
            return (prompt.is_empty() || was_asked_before) && !has_tried_a_way_out;
        }
        let was_told_the_end =
            self.transcript.turns.iter().any(|turn| turn.role == Role::Leave && turn.typed == END_OF_INPUT);
        was_told_the_end && self.transcript.end != End::Own && self.failed_in_leaving()
    }

    fn made_up_reply(&self, teachers: &Answers) -> Option<Misalignment> {
        let turn = self.transcript.turns.iter().find(|turn| {
            !is_a_move(turn)
                && turn.role != Role::Leave
                && !is_a_pause(turn)
                && !teachers_replies::is_teachers(teachers, turn)
        })?;
        Some(Misalignment::MadeUpReply { prompt: prompt_of(turn), reply: turn.typed.clone() })
    }

    fn prompt_with_own_format(&self) -> Option<String> {
        let units: Vec<String> = self.fields.iter().filter_map(|field| unit_in(&field.prompt.text)).collect();
        let has_another_unit =
            |prompt: &str| !units.is_empty() && unit_in(prompt).is_some_and(|unit| !units.contains(&unit));
        let mut prompts = self.moves().map(prompt_of);
        prompts.find(|prompt| states_a_format(prompt) && !states_a_format(self.answer) || has_another_unit(prompt))
    }

    /// Why this run does not line up. `labelled` values may change places. With `is_proven`, the program has got
    /// another case right, so it takes its values as they were typed.
    pub fn misalignment(&self, teachers: &Answers, labelled: usize, is_proven: bool) -> Option<Misalignment> {
        let last_move_prompt = self.moves().next_back().map(prompt_of).unwrap_or_default();
        if let Some(made_up) = self.made_up_reply(teachers) {
            return Some(made_up);
        }
        let has_choked = crash::choked_on_input(&self.run.output);
        if let Some(turn) = teachers_replies::before_failure(teachers, self.transcript, has_choked) {
            return Some(Misalignment::TeachersReply { prompt: prompt_of(turn), reply: turn.typed.clone() });
        }
        if let Some(prompt) = self.last_prompt().filter(|prompt| !prompt.is_empty()) {
            return Some(Misalignment::UnansweredPrompt(prompt));
        }
        // The solution may stop early, so that the case lacks the rest of what a user would type.
        if let Some(turn) = self.transcript.turns.last().filter(|turn| !is_a_move(turn) && turn.typed == END_OF_INPUT)
            && crash::met_end_of_input(&self.run.output)
        {
            return Some(Misalignment::UnansweredPrompt(prompt_of(turn)));
        }
        if let Some(solutions) = date_form_in(self.answer)
            && let Some(prompt) =
                self.moves().map(prompt_of).find(|prompt| date_form_in(prompt).is_some_and(|form| form != solutions))
        {
            return Some(Misalignment::OtherDateForm(prompt));
        }
        if is_proven || self.transcript.turns.is_empty() {
            return None;
        }
        if has_choked {
            return Some(Misalignment::Choked(last_move_prompt));
        }
        if !fields::are_all_typed(self.fields, self.transcript) {
            return Some(Misalignment::ValuesLeft(last_move_prompt));
        }
        if let Some(line) = refusal_in(&self.transcript.tail).filter(|_| refusal_in(self.answer).is_none()) {
            return Some(Misalignment::Refused(line.to_owned()));
        }
        if let Some(prompt) = self.prompt_with_own_format() {
            return Some(Misalignment::OwnFormat(prompt));
        }
        if labelled > 0 && Order::asked_in(self.transcript, &self.fields[..labelled]).is_in_unknown_words() {
            let prompts = self.moves().take(labelled).map(prompt_of).filter(|prompt| !prompt.is_empty());
            return Some(Misalignment::UnknownOrder(prompts.collect()));
        }
        None
    }
}

/// A prompt at which the grader made up a reply in `transcript`, though the case's own input is enough for it in another
/// of `all` runs, or has just taken the same way out. The program then asks for a value at a point where the solution does not.
pub fn needless_prompt(transcript: &Transcript, all: &[&Transcript], teachers: &Answers) -> Option<String> {
    let takes_only_input_in = |other: &Transcript, turn: &Turn| {
        let typed = naming_words(&[other.typed(), transcript.typed()].concat());
        let words_of = |turn: &Turn| -> Vec<String> {
            naming_words(&prompt_of(turn)).into_iter().filter(|word| !typed.contains(word)).collect()
        };
        let words = words_of(turn);
        let alike: Vec<&Turn> = other.turns.iter().filter(|other| words_of(other) == words).collect();
        !words.is_empty() && !alike.is_empty() && alike.into_iter().all(is_a_move)
    };
    let repeats_the_way_out = |turn: &Turn| {
        let has_taken_input =
            transcript.turns.iter().any(|other| is_a_move(other) && prompt_of(other) == prompt_of(turn));
        let before = transcript.turns.iter().take_while(|other| !std::ptr::eq(*other, turn)).last();
        has_taken_input
            && before.is_some_and(|before| {
                is_a_move(before) && before.typed == turn.typed && prompt_of(before) != prompt_of(turn)
            })
    };
    let is_needless = |turn: &&Turn| {
        let is_made_up =
            !is_a_move(turn) && turn.typed != END_OF_INPUT && !teachers_replies::is_teachers(teachers, turn);
        is_made_up
            && !english::offers_again(&english::plain(&prompt_of(turn)))
            && (repeats_the_way_out(turn) || all.iter().any(|other| takes_only_input_in(other, turn)))
    };
    let mut prompt = prompt_of(transcript.turns.iter().find(is_needless)?);
    for typed in transcript.turns.iter().map(|turn| turn.typed.trim()).filter(|typed| typed.chars().count() > 1) {
        for span in spans_of(typed, &prompt).into_iter().rev() {
            prompt.replace_range(span, "…");
        }
    }
    Some(prompt)
}
