//! Types one of a teacher's cases to a program that may ask for it in its own way.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::fields::{self, Field, Form};
use super::question::{Kind, Prompt, plain};
use super::yes_no::{self, Policy};
use super::{Answers, Player};
use crate::grade::model::run::Move;
use crate::grade::reading::transcript::{END_OF_INPUT, Role, Transcript};

/// A question that is not the task's is answered this often, and no more.
const MOST_ASIDES: usize = 12;

/// How one program wants to be spoken to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    pub form: Form,
    /// Which of the solution's values comes first, second and so on; empty for the solution's order.
    pub order: Vec<usize>,
    /// Whether every question gets the next value, whatever it seems to ask.
    pub is_literal: bool,
    /// The replies to questions that are not the task's, by their keys.
    pub asides: BTreeMap<String, String>,
}

pub struct Clerk<'a> {
    fields: &'a [Field],
    unsent: VecDeque<(usize, String)>,
    style: &'a Style,
    answers: &'a Answers,
    /// The keys of the questions that took a value.
    of_the_task: BTreeSet<String>,
    /// Every question, once, in order.
    pub asked: Vec<Prompt>,
    asides: usize,
    /// A new question that came when nothing was left to type.
    pub unanswered: Option<String>,
}

fn is_yes_or_no(question: &Prompt) -> bool {
    question.sure_kind() == Some(Kind::YesOrNo) || question.sounds_like_yes_or_no()
}

fn offers_actions(question: &Prompt) -> bool {
    question.menu.as_ref().is_some_and(|menu| menu.is_of_actions())
}

impl<'a> Clerk<'a> {
    pub fn new(fields: &'a [Field], style: &'a Style, answers: &'a Answers) -> Self {
        let unsent = fields::lines(fields, style.form, &style.order).into();
        Self {
            fields,
            unsent,
            style,
            answers,
            of_the_task: BTreeSet::new(),
            asked: Vec::new(),
            asides: 0,
            unanswered: None,
        }
    }

    /// Whether some value was never asked for.
    pub fn has_values_left(&self) -> bool {
        self.unsent.iter().any(|(at, line)| !self.fields[*at].is_aside() && line != END_OF_INPUT)
    }

    /// The reply to a question that the solution does not ask, while values are still to be typed.
    fn on_the_way(&self, question: &Prompt) -> Option<String> {
        let is_theirs = |test: &dyn Fn(&Prompt) -> bool| {
            test(question)
                && !self
                    .unsent
                    .iter()
                    .take(8)
                    .any(|(at, _)| !self.fields[*at].is_aside() && test(&self.fields[*at].question))
        };
        // Where the solution asks nothing, it cannot be told what its lines are for, except by what they hold.
        let is_text = self
            .unsent
            .front()
            .is_some_and(|(at, line)| self.fields[*at].question.text.is_empty() && line.contains(char::is_alphabetic));
        if self.style.is_literal || is_text || self.of_the_task.contains(&question.key) {
            None
        } else if is_theirs(&|own| own.sure_kind() == Some(Kind::YesOrNo))
            || is_theirs(&is_yes_or_no) && question.quit_word().is_none() && self.of_the_task.is_empty()
        {
            let (yes, no) = yes_no::spellings(question).swap_remove(0);
            Some(if matches!(yes_no::policies(question, false)[0], Policy::Decline | Policy::WhenEnough) {
                no
            } else {
                yes
            })
        } else if is_theirs(&|own| own.names("name")) && question.sure_kind() == Some(Kind::Name) {
            Some("Ada".to_owned())
        } else if is_theirs(&|own| own.sure_kind() == Some(Kind::Enter)) {
            Some(String::new())
        } else {
            let menu = question.menu.as_ref().filter(|_| is_theirs(&offers_actions))?;
            Some(menu.ways_in("").first()?.key.clone())
        }
    }

    fn leave(&mut self, question: &Prompt, seen: &Transcript) -> (Move, Role) {
        let line = |text: String| (Move::Line(text), Role::Leave);
        let is_asking = !seen.tail.trim().is_empty()
            && (!seen.tail.ends_with('\n') || seen.tail.trim_end().ends_with([':', '?', '>']));
        let goodbyes = seen.turns.iter().filter(|turn| turn.role == Role::Leave).count();
        if goodbyes > 2
            || self.of_the_task.contains(&question.key) && question.quit_word().is_none() && !question.text.is_empty()
        {
            (Move::Stop, Role::Leave)
        } else if is_yes_or_no(question) {
            let (yes, no) = yes_no::spellings(question).swap_remove(0);
            line(if yes_no::policies(question, false)[0] == Policy::WhenEnough { yes } else { no })
        } else if let Some(word) = question.quit_word() {
            line(word)
        } else if question.sure_kind() == Some(Kind::Enter) {
            line(String::new())
        } else if let Some(entry) = question.menu.as_ref().and_then(|menu| menu.way_out()) {
            line(entry.key.clone())
        } else if is_asking {
            self.unanswered = seen.tail.trim().lines().last().map(str::to_owned);
            (Move::Stop, Role::Leave)
        } else {
            (Move::EndOfInput, Role::Leave)
        }
    }
}

impl Player for Clerk<'_> {
    fn reply(&mut self, seen: &Transcript) -> (Move, Role) {
        let question = Prompt::read(&seen.tail);
        if !question.text.is_empty()
            && self.asked.len() < MOST_ASIDES
            && self.asked.iter().all(|own| own.key != question.key)
        {
            self.asked.push(question.clone());
        }
        while self.unsent.pop_front_if(|(at, _)| self.fields[*at].is_aside()).is_some() {}
        let is_listed = |(part, _): &(&String, &String)| question.plain.contains(&plain(part));
        let listed = self.answers.iter().filter(is_listed).max_by_key(|(part, _)| part.len()).map(|(_, reply)| reply);
        let known = listed.or(self.style.asides.get(&question.key).filter(|_| !self.unsent.is_empty())).cloned();
        if let Some(reply) = known.or_else(|| self.unsent.front().and_then(|_| self.on_the_way(&question))) {
            self.asides += 1;
            self.unanswered = (self.asides > MOST_ASIDES).then_some(question.text);
            return (if self.unanswered.is_some() { Move::Stop } else { Move::Line(reply) }, Role::Other);
        }
        let Some((at, line)) = self.unsent.pop_front() else { return self.leave(&question, seen) };
        self.asides = 0;
        self.of_the_task.insert(question.key);
        (if line == END_OF_INPUT { Move::EndOfInput } else { Move::Line(line) }, Role::Move(at))
    }
}
