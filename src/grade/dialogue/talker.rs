//! Holds one conversation: it picks the reply to each question, and notices when it is getting nowhere.

mod replies;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Player;
use super::habits::{Choice, Point, ReplyChoices};
use super::question::{Kind, Prompt, plain};
use super::script::{Moves, Script};
use crate::grade::model::run::Move;
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role, Transcript, row_count};

/// After this many replies in a row that bring nothing new, the conversation is stuck. Dice and guesses can bring
/// old news for long by chance, so there it takes more.
const PATIENCE: usize = 8;
const PATIENCE_IN_A_GAME: usize = 40;
const SAID_TOGETHER: usize = 4;
/// Replies against the words that end a game of rounds sooner than this have only found a way out of it.
const LEAST_TURNS: usize = 4;
/// No game takes more replies.
const MOST_TURNS: usize = 5000;
/// How often leaving is tried before the program is just ended.
const MOST_GOODBYES: usize = 3;

/// A teacher's replies, by a part of the prompt.
pub type Answers = BTreeMap<String, String>;

/// A kind of reply.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Tactic {
    /// The assignment's next value or move.
    Next,
    /// The value at this place in the brief.
    Value(usize),
    Say(String),
    Name,
    Seed,
    YesOrNo,
    Menu,
    EndOfInput,
}

/// Why a conversation did not go smoothly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialogueProblem {
    /// It keeps asking, whatever is typed.
    Stuck,
    /// It asks something new when nothing is left to type.
    NothingToSay,
    /// It crashed, or passed a limit.
    Failed,
    /// It ended when it should have gone on.
    EndedEarly,
    /// It does not answer moves as they are typed.
    Silent,
}

/// What the talker knows of a conversation that is over.
#[derive(Clone, Debug, Default)]
pub struct DialogueSummary {
    pub trouble: Option<DialogueProblem>,
    /// The last question, if the reply to it was a guess.
    pub guessed: Option<String>,
    /// The question at which the trouble most likely started.
    pub question: String,
    /// Whether the last reply was one of the assignment's values or moves, where its words asked for one.
    pub was_at_the_task: bool,
    /// Whether every value that is due, and a move if there are any, was typed.
    pub(super) is_complete: bool,
    /// Whether some question got another kind of reply than its words plainly asked for.
    pub(super) overrules_words: bool,
    /// Whether the first move seems to have been taken for something else, such as a name.
    pub(super) lost_a_move: bool,
    pub(super) delivered: usize,
    /// How many different questions came.
    pub(super) progress: usize,
    /// In the order in which they were last made.
    pub(super) choices: Vec<Choice>,
}

pub struct Talker<'a> {
    script: Box<dyn Script + 'a>,
    habits: &'a ReplyChoices,
    answers: &'a Answers,
    seed: u64,
    /// For each value of the brief, whether it has been given.
    given: Vec<bool>,
    moves_made: usize,
    form: Option<usize>,
    /// The lines of a move that are still to be typed.
    unsent: VecDeque<String>,
    /// The last question that had words, which a silent wait carries on.
    last: Prompt,
    /// How often each question has been asked.
    asked: BTreeMap<String, usize>,
    /// The questions that took a value or a move.
    of_the_task: BTreeSet<String>,
    /// The question that got the first move, if its words did not ask for one.
    first_taker: Option<String>,
    quit_word: Option<String>,
    list_ends: usize,
    heard: BTreeSet<u64>,
    stale: usize,
    talked: DialogueSummary,
}

impl<'a> Talker<'a> {
    /// With `has_arguments`, the values that are due went on the command line.
    pub fn new(
        script: Box<dyn Script + 'a>,
        habits: &'a ReplyChoices,
        answers: &'a Answers,
        seed: u64,
        has_arguments: bool,
    ) -> Self {
        Self {
            given: script.spec().values.iter().map(|value| has_arguments && value.is_due).collect(),
            script,
            habits,
            answers,
            seed,
            moves_made: 0,
            form: None,
            unsent: VecDeque::new(),
            last: Prompt::default(),
            asked: BTreeMap::new(),
            of_the_task: BTreeSet::new(),
            first_taker: None,
            quit_word: None,
            list_ends: 0,
            heard: BTreeSet::new(),
            stale: 0,
            talked: DialogueSummary::default(),
        }
    }

    /// Takes the learnt one of `options`, and records that there were others.
    fn choose<T>(&mut self, point: Point, mut options: Vec<T>, is_sure: bool) -> T {
        let taken = self.habits.option(&point).min(options.len() - 1);
        self.talked.choices.retain(|choice| choice.point != point || options.len() == 1);
        self.talked.choices.extend((options.len() > 1).then_some(Choice {
            point,
            options: options.len(),
            is_sure,
            has_spent: false,
        }));
        options.swap_remove(taken)
    }

    fn has_values_due(&self) -> bool {
        self.script.spec().values.iter().zip(&self.given).any(|(value, is_given)| value.is_due && !is_given)
    }

    fn has_seen_enough(&self, seen: &Transcript) -> bool {
        let has_moved = self.moves_made > 0 || self.script.spec().moves == Moves::None;
        !self.has_values_due() && has_moved && self.script.has_seen_enough(seen)
    }

    /// The kind of reply that the words ask for, if they ask for one.
    fn suggested(&self, question: &Prompt) -> Option<Tactic> {
        let spec = self.script.spec();
        let names_the_task =
            question.names(spec.move_words) || spec.values.iter().any(|value| question.names(value.words));
        let is_menu = question.menu.as_ref().is_some_and(|menu| {
            !names_the_task
                || question.names("choice|option|select|menu") && !question.names(spec.move_words)
                || menu.is_of_actions() && !question.text.contains(['?', ':'])
        });
        let is_answered_list = matches!(spec.moves, Moves::List(_)) && self.list_ends == 0 && names_the_task;
        Some(match question.sure_kind() {
            Some(Kind::YesOrNo) => Tactic::YesOrNo,
            Some(Kind::Name) => Tactic::Name,
            Some(Kind::Seed) => Tactic::Seed,
            Some(Kind::Enter) if !is_answered_list => Tactic::Say(String::new()),
            _ if is_menu => Tactic::Menu,
            // "Another number? (-1 to quit)" wants the number.
            _ if names_the_task && question.quit_word().is_some() && !spec.has_rounds => Tactic::Next,
            _ if question.sounds_like_yes_or_no() => Tactic::YesOrNo,
            _ if names_the_task => Tactic::Next,
            _ => return None,
        })
    }

    /// Every kind of reply that the question could want, the likeliest first.
    fn tactics(&self, question: &Prompt, suggested: Option<Tactic>) -> Vec<Tactic> {
        let values = self
            .script
            .spec()
            .values
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_due)
            .map(|(at, _)| Tactic::Value(at));
        let usual = [
            Tactic::Next,
            Tactic::Say(String::new()),
            Tactic::YesOrNo,
            Tactic::Name,
            Tactic::Say("1".to_owned()),
            Tactic::Seed,
        ];
        // A word in quotes or brackets may be the very thing to type.
        let quoted = question
            .text
            .split(['\'', '"', '(', ')', '[', ']'])
            .skip(1)
            .step_by(2)
            .filter(|word| word.len() < 12 && !word.contains(' '));
        let others = question
            .menu
            .iter()
            .map(|_| Tactic::Menu)
            .chain(values)
            .chain(quoted.take(3).map(|word| Tactic::Say(word.to_owned())));
        let mut all = Vec::new();
        for tactic in suggested.into_iter().chain(usual).chain(others).chain([Tactic::EndOfInput]) {
            if !all.contains(&tactic) {
                all.push(tactic);
            }
        }
        all
    }

    fn teachers_answer(&self, seen: &Transcript, question: &Prompt) -> Option<String> {
        let near: Vec<&str> = seen.tail.lines().rev().filter(|line| !line.trim().is_empty()).take(3).collect();
        let within = |text: &str| {
            self.answers.iter().filter(|(part, _)| text.contains(&plain(part))).max_by_key(|(part, _)| part.len())
        };
        // The lines above a prompt count only if the prompt itself means nothing.
        let above = || {
            within(&plain(&near.join("\n")))
                .filter(|_| self.suggested(question).is_none_or(|tactic| tactic == Tactic::Menu))
        };
        within(&question.plain).or_else(above).map(|(_, answer)| answer.clone())
    }

    /// Whether the last replies have brought nothing that was not said before.
    fn is_stuck(&mut self, seen: &Transcript) -> bool {
        let mut hasher = DefaultHasher::new();
        let spec = self.script.spec();
        let is_game = spec.has_rounds || spec.moves == Moves::Answered;
        // A terse game has few things to say, but they come in ever new orders.
        seen.said().rev().take(if is_game { SAID_TOGETHER } else { 1 }).for_each(|said| said.hash(&mut hasher));
        let was_move = seen.turns.last().is_some_and(|turn| matches!(turn.role, Role::Move(_)));
        let takes_a_list =
            was_move && (seen.tail.trim().is_empty() || matches!(self.script.spec().moves, Moves::List(_)));
        let is_news = self.heard.insert(hasher.finish()) || takes_a_list || row_count(&seen.tail) > 2;
        self.stale = if is_news { 0 } else { self.stale + 1 };
        self.stale >= if is_game { PATIENCE_IN_A_GAME } else { PATIENCE } || seen.turns.len() >= MOST_TURNS
    }

    /// What is known now that the conversation is over.
    pub fn conclude(mut self, transcript: &Transcript) -> DialogueSummary {
        let last = transcript.turns.last().map(|turn| turn.role);
        let spec = self.script.spec();
        let answers_to_moves = transcript
            .turns
            .iter()
            .zip(transcript.said().skip(1))
            .filter(|(turn, _)| matches!(turn.role, Role::Move(_)));
        let answers: Vec<&str> = answers_to_moves.map(|(_, said)| said.trim()).collect();
        let answered = answers.iter().filter(|said| !said.is_empty()).count();
        let opening = |said: &str| Prompt::read(said.lines().next().unwrap_or_default()).key;
        self.talked.lost_a_move = spec.moves == Moves::Answered
            && self.first_taker.as_ref().is_some_and(|key| self.asked[key] == 1)
            && answers.len() > 2
            && !answers[1..].iter().any(|later| opening(later) == opening(answers[0]));
        let is_silent = spec.moves == Moves::Answered && 2 * answered < self.moves_made;
        // A yes that has worked before is understood, and the game has come to its own end, as when the money is gone.
        let ignored_a_yes = last == Some(Role::GoOn)
            && self.asked.get(&self.last.key).is_none_or(|&count| count == 1)
            && transcript.end == End::Own
            && !transcript.tail.contains(|c: char| c.is_ascii_digit());
        let left_a_game = transcript.before_leaving().is_some_and(|before| !self.has_seen_enough(&before));
        let found_a_way_out = self.talked.overrules_words && transcript.turns.len() < LEAST_TURNS;
        let ended_early = spec.has_rounds && (ignored_a_yes || left_a_game || found_a_way_out);
        let troubles = [
            (transcript.end == End::Failed, DialogueProblem::Failed),
            (ended_early, DialogueProblem::EndedEarly),
            (is_silent, DialogueProblem::Silent),
        ];
        self.talked.trouble =
            self.talked.trouble.or(troubles.into_iter().find(|(is_so, _)| *is_so).map(|(_, trouble)| trouble));
        self.talked.is_complete = !self.has_values_due() && (self.moves_made > 0 || spec.moves == Moves::None);
        let due = spec.values.iter().zip(&self.given).filter(|(value, is_given)| value.is_due && **is_given).count();
        DialogueSummary { delivered: due + self.moves_made.min(1), progress: self.asked.len(), ..self.talked }
    }
}

impl Player for Talker<'_> {
    fn reply(&mut self, seen: &Transcript) -> (Move, Role) {
        if self.is_stuck(seen) {
            self.talked.trouble = Some(DialogueProblem::Stuck);
            return (Move::Stop, Role::Other);
        }
        let goodbyes =
            seen.turns.iter().rev().take_while(|turn| turn.role == Role::Leave || turn.typed == END_OF_INPUT).count();
        if goodbyes >= MOST_GOODBYES {
            return (Move::Stop, Role::Leave);
        }
        let mut question = Prompt::read(&seen.tail);
        self.quit_word = question.quit_word().or(self.quit_word.take());
        if let Some(line) = self.unsent.pop_front() {
            self.of_the_task.insert(question.key);
            return (Move::Line(line), Role::Move(self.moves_made - 1));
        }
        let is_silent = seen.tail.trim().is_empty();
        if let Some(menu) = question.menu.as_ref().filter(|_| self.suggested(&question) == Some(Tactic::Menu)) {
            question.key = menu.key();
        }
        if is_silent {
            question.key = format!("{} ...", self.last.key);
        } else {
            self.last = question.clone();
        }
        *self.asked.entry(question.key.clone()).or_default() += 1;
        if let Some(answer) = self.teachers_answer(seen, &question) {
            (self.talked.guessed, self.talked.was_at_the_task, self.talked.question) = (None, false, question.text);
            return (Move::Line(answer), Role::Other);
        }
        let suggested = self.suggested(&question);
        let tactic = self.choose(
            Point::Kind(question.key.clone()),
            self.tactics(&question, suggested.clone()),
            suggested.is_some(),
        );
        let is_sure = suggested.as_ref() == Some(&tactic);
        self.talked.overrules_words |= suggested.is_some() && !is_sure;
        let (reply, role) = self.carry_out(tactic, &question, seen);
        if !is_sure && matches!(role, Role::Value(_) | Role::Move(0)) {
            let point = Point::Kind(question.key.clone());
            self.talked
                .choices
                .iter_mut()
                .filter(|choice| choice.point == point)
                .for_each(|choice| choice.has_spent = true);
            self.first_taker = (role == Role::Move(0)).then(|| question.key.clone());
        }
        if !question.text.is_empty() {
            self.talked.guessed = (!is_sure).then(|| question.text.clone());
            self.talked.was_at_the_task = is_sure && self.of_the_task.contains(&question.key);
            self.talked.question = question.text;
        }
        (reply, role)
    }
}
