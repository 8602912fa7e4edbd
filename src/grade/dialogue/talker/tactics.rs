//! Picks the kind of reply to each prompt, and notices when a conversation is getting nowhere.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::state::{Tactic, Talker};
use super::summary::DialogueProblem;
use crate::grade::dialogue::player::Player;
use crate::grade::dialogue::prompt::Prompt;
use crate::grade::dialogue::reply_choices::Point;
use crate::grade::dialogue::script::Moves;
use crate::grade::model::run::Move;
use crate::grade::reading::english::{self, PromptKind};
use crate::grade::reading::transcript::{END_OF_INPUT, Role, Transcript, row_count};

/// After this many replies in a row that bring nothing new, the conversation is stuck. Dice and guesses can bring
/// old news for long by chance, so in a game it takes more.
const MOST_WITHOUT_NEWS: usize = 8;
const MOST_WITHOUT_NEWS_IN_A_GAME: usize = 40;
/// A terse game has few things to say, but they come in ever new orders. So this many are remembered together.
const SAID_TOGETHER: usize = 4;
/// No game takes more replies.
const MOST_TURNS: usize = 5000;
/// How often leaving is tried before the program is just ended.
const MOST_GOODBYES: usize = 3;

/// What is typed where a program seems to want a number, and the assignment gives none.
const MADE_UP_NUMBER: &str = "1";

/// The short words that `prompt` puts in quotes or brackets, one of which may be the very thing to type.
fn quoted_words(prompt: &Prompt) -> impl Iterator<Item = &str> {
    let quoted = prompt.text.split(['\'', '"', '(', ')', '[', ']']).skip(1).step_by(2);
    quoted.filter(|word| word.len() < 12 && !word.contains(' ')).take(3)
}

impl Talker<'_> {
    fn asks_for_an_entry(&self, prompt: &Prompt) -> bool {
        let Some(menu) = &prompt.menu else { return false };
        if self.types_a_case() {
            return menu.is_of_actions();
        }
        !self.names_the_task(prompt)
            || prompt.names(english::MENU_PROMPT) && !prompt.names(self.script.spec().move_words)
            || menu.is_of_actions() && !prompt.text.contains(['?', ':'])
    }

    /// The kind of reply that the words ask for, if they ask for one.
    fn suggested(&self, prompt: &Prompt) -> Option<Tactic> {
        if self.script.recognises(prompt) {
            return Some(Tactic::Next);
        }
        let spec = self.script.spec();
        let names_the_task = self.names_the_task(prompt);
        let asks_for_an_item = matches!(spec.moves, Moves::List(_)) && self.list_ends == 0 && names_the_task;
        Some(match prompt.sure_kind() {
            Some(PromptKind::YesOrNo) => Tactic::YesOrNo,
            Some(PromptKind::Name) => Tactic::Name,
            Some(PromptKind::Seed) => Tactic::Seed,
            Some(PromptKind::Enter) if !asks_for_an_item => Tactic::PressEnter,
            _ if self.asks_for_an_entry(prompt) => Tactic::Menu,
            // "Another number? (-1 to quit)" wants the number.
            _ if names_the_task && prompt.quit_word().is_some() && !spec.has_rounds => Tactic::Next,
            _ if prompt.sounds_like_yes_or_no() => Tactic::YesOrNo,
            _ if names_the_task => Tactic::Next,
            _ => return None,
        })
    }

    /// Every kind of reply that the prompt could want, the likeliest first.
    fn tactics(&self, prompt: &Prompt, suggested: Option<Tactic>) -> Vec<Tactic> {
        let mut candidates = Vec::from_iter(suggested);
        candidates.extend([Tactic::Next, Tactic::PressEnter, Tactic::YesOrNo, Tactic::Name]);
        candidates.extend([Tactic::Say(MADE_UP_NUMBER.to_owned()), Tactic::Seed]);
        if prompt.menu.is_some() {
            candidates.push(Tactic::Menu);
        }
        for (number, value) in self.script.spec().values.iter().enumerate() {
            if !value.is_due {
                candidates.push(Tactic::Value(number));
            }
        }
        candidates
            .extend(quoted_words(prompt).filter(|word| !word.is_empty()).map(|word| Tactic::Say(word.to_owned())));
        candidates.push(Tactic::EndOfInput);
        let mut distinct = Vec::new();
        for tactic in candidates {
            if !distinct.contains(&tactic) {
                distinct.push(tactic);
            }
        }
        distinct
    }

    fn teachers_reply(&self, seen: &Transcript, prompt: &Prompt) -> Option<String> {
        if let Some(reply) = self.io_options.reply_within(&prompt.plain) {
            return Some(reply);
        }
        // The lines above a prompt count only if the prompt itself means nothing.
        if self.suggested(prompt).is_some_and(|tactic| tactic != Tactic::Menu) {
            return None;
        }
        let last_lines: Vec<&str> = seen.tail.lines().rev().filter(|line| !line.trim().is_empty()).take(3).collect();
        self.io_options.reply_within(&english::plain(&last_lines.join("\n")))
    }

    /// Whether the last replies have brought nothing that was not said before.
    fn is_stuck(&mut self, seen: &Transcript) -> bool {
        let was_a_move = seen.turns.last().is_some_and(|turn| matches!(turn.role, Role::Move(_)));
        if was_a_move && self.types_a_case() {
            self.heard.clear();
            return false;
        }
        let spec = self.script.spec();
        let is_game = spec.has_rounds || spec.moves == Moves::Answered;
        let mut hasher = DefaultHasher::new();
        for said in seen.said().rev().take(if is_game { SAID_TOGETHER } else { 1 }) {
            said.hash(&mut hasher);
        }
        let takes_a_list = was_a_move && (seen.tail.trim().is_empty() || matches!(spec.moves, Moves::List(_)));
        let is_news = self.heard.insert(hasher.finish()) || takes_a_list || row_count(&seen.tail) > 2;
        self.replies_without_news = if is_news { 0 } else { self.replies_without_news + 1 };
        let most = if is_game { MOST_WITHOUT_NEWS_IN_A_GAME } else { MOST_WITHOUT_NEWS };
        self.replies_without_news >= most || seen.turns.len() >= MOST_TURNS
    }

    /// Gives `prompt` the key by which it is known when it comes again, and counts it.
    fn take_note_of(&mut self, prompt: &mut Prompt, seen: &Transcript) {
        if let Some(menu) = &prompt.menu
            && self.suggested(prompt) == Some(Tactic::Menu)
        {
            prompt.key = menu.key();
        }
        if seen.tail.trim().is_empty() {
            prompt.key = format!("{} ...", self.last_prompt.key);
        } else {
            self.last_prompt = prompt.clone();
        }
        *self.times_asked.entry(prompt.key.clone()).or_default() += 1;
    }

    /// Records that a guess at `prompt` has used up a value or the first move.
    fn note_spent_guess(&mut self, prompt: &Prompt, role: Role) {
        let point = Point::Kind(prompt.key.clone());
        for choice in &mut self.summary.choices {
            choice.has_spent |= choice.point == point;
        }
        self.unsure_first_prompt = if role == Role::Move(0) { Some(prompt.key.clone()) } else { None };
    }

    fn reply_by_tactic(&mut self, prompt: Prompt, seen: &Transcript) -> (Move, Role) {
        let suggested = self.suggested(&prompt);
        let tactics = self.tactics(&prompt, suggested.clone());
        let tactic = self.choose(Point::Kind(prompt.key.clone()), tactics, suggested.is_some());
        let is_sure = suggested.as_ref() == Some(&tactic);
        self.summary.overrules_words |= suggested.is_some() && !is_sure;
        if !is_sure && (tactic == Tactic::Seed || tactic == Tactic::Say(MADE_UP_NUMBER.to_owned())) {
            self.summary.made_up_at.get_or_insert_with(|| self.last_prompt.text.clone());
        }
        let (reply, role) = self.carry_out(tactic, &prompt, seen);
        if !is_sure && matches!(role, Role::Value(_) | Role::Move(0)) {
            self.note_spent_guess(&prompt, role);
        }
        if !prompt.text.is_empty() {
            self.summary.guessed = if is_sure { None } else { Some(prompt.text.clone()) };
            self.summary.was_at_the_task = is_sure && self.task_prompts.contains(&prompt.key);
            self.summary.question = prompt.text;
        }
        (reply, role)
    }
}

impl Player for Talker<'_> {
    fn reply(&mut self, seen: &Transcript) -> (Move, Role) {
        if self.is_stuck(seen) {
            self.summary.trouble = Some(DialogueProblem::Stuck);
            return (Move::Stop, Role::Other);
        }
        let goodbyes =
            seen.turns.iter().rev().take_while(|turn| turn.role == Role::Leave || turn.typed == END_OF_INPUT);
        if goodbyes.count() >= MOST_GOODBYES {
            return (Move::Stop, Role::Leave);
        }
        let mut prompt = Prompt::read(&seen.tail);
        if let Some(word) = prompt.quit_word() {
            self.quit_word = Some(word);
        }
        if let Some(line) = self.unsent.pop_front() {
            self.task_prompts.insert(prompt.key);
            return (Move::Line(line), Role::Move(self.moves_made - 1));
        }
        self.take_note_of(&mut prompt, seen);
        if let Some(reply) = self.teachers_reply(seen, &prompt) {
            self.summary.guessed = None;
            self.summary.was_at_the_task = false;
            self.summary.question = prompt.text;
            return (Move::Line(reply), Role::Other);
        }
        self.reply_by_tactic(prompt, seen)
    }
}
