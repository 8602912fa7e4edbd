//! Turns a kind of reply into the line that is typed.

use super::state::{Tactic, Talker};
use super::summary::DialogueProblem;
use crate::grade::dialogue::player::typing;
use crate::grade::dialogue::prompt::Prompt;
use crate::grade::dialogue::reply_choices::Point;
use crate::grade::dialogue::script::Moves;
use crate::grade::dialogue::yes_no::{self, Policy};
use crate::grade::model::run::Move;
use crate::grade::reading::english;
use crate::grade::reading::transcript::{Role, Transcript};

/// No name is a word that a judge looks for.
const NAMES: [&str; 6] = ["Ada", "Bram", "Cleo", "Dev", "Esme", "Finn"];
/// A list may be asked for in parts, such as a row and then a column, each of which must be told that it is over.
const MOST_LIST_ENDS: usize = 3;
/// What commonly ends a list, where the program does not say.
const USUAL_LIST_ENDS: [&str; 7] = ["", "done", "-1", "-1 -1", "0", "q", "end"];

/// Some of the script's values, by their numbers, and what stands between them on their line.
struct ValueLine {
    values: Vec<usize>,
    separator: &'static str,
}

fn line(text: impl Into<String>, role: Role) -> (Move, Role) {
    (Move::Line(text.into()), role)
}

/// Every order of `items`, their own first.
fn orders(items: &[usize]) -> Vec<Vec<usize>> {
    if items.len() < 2 {
        return vec![items.to_vec()];
    }
    let mut all = Vec::new();
    for at in 0..items.len() {
        let mut others = items.to_vec();
        let first = others.remove(at);
        for mut order in orders(&others) {
            order.insert(0, first);
            all.push(order);
        }
    }
    all
}

/// The ways to put the first of `values` on a line. One a line suits every reader but one that splits a line.
fn lines_of(values: &[usize]) -> Vec<ValueLine> {
    let all = values.len();
    let mut ways = match all {
        0 => Vec::new(),
        1 => vec![(1, "")],
        _ => vec![(1, ""), (all, " "), (2, " "), (all, ","), (2, "x"), (2, ",")],
    };
    ways.dedup();
    ways.into_iter().map(|(count, separator)| ValueLine { values: values[..count].to_vec(), separator }).collect()
}

impl Talker<'_> {
    /// The values still to be given that `prompt` names, in the order in which it names them.
    fn named_values(&self, prompt: &Prompt) -> Vec<usize> {
        let spec = self.script.spec();
        // A prompt for a move may well mention a value, as a bet's does the bankroll.
        let asks_for_a_move = prompt.names(spec.move_words) && !prompt.names(english::HOW_MANY);
        let mut named: Vec<(usize, usize)> = Vec::new();
        for (number, value) in spec.values.iter().enumerate() {
            let is_given = self.is_given[number];
            let may_be_meant = if asks_for_a_move { value.is_due && !is_given } else { !is_given || spec.has_rounds };
            if may_be_meant && let Some(offset) = english::find_word(&prompt.plain, value.words) {
                named.push((offset, number));
            }
        }
        if named.iter().any(|&(_, number)| spec.values[number].is_due) {
            named.retain(|&(_, number)| spec.values[number].is_due);
        }
        named.sort_unstable();
        named.dedup_by_key(|(offset, _)| *offset);
        named.into_iter().map(|(_, number)| number).collect()
    }

    /// The values that are due and still to be given, in the order in which this program takes them.
    fn due_values(&mut self) -> Vec<usize> {
        let values = &self.script.spec().values;
        // A value that is listed again answers being asked again, and keeps its place.
        let (first, again): (Vec<usize>, Vec<usize>) = (0..values.len())
            .filter(|&at| values[at].is_due)
            .partition(|&at| values[..at].iter().all(|earlier| earlier.name != values[at].name));
        let order = self.choose(Point::Order, orders(&first), true);
        order.into_iter().chain(again).filter(|&at| !self.is_given[at]).collect()
    }

    fn without_repeated_names(&self, numbers: Vec<usize>) -> Vec<usize> {
        let values = &self.script.spec().values;
        let mut kept: Vec<usize> = Vec::new();
        for number in numbers {
            if kept.iter().all(|&earlier| values[earlier].name != values[number].name) {
                kept.push(number);
            }
        }
        kept
    }

    fn give(&mut self, value_line: &ValueLine, prompt: &Prompt) -> (Move, Role) {
        for &number in &value_line.values {
            self.is_given[number] = true;
        }
        self.task_prompts.insert(prompt.key.clone());
        let values = &self.script.spec().values;
        let texts: Vec<&str> = value_line.values.iter().map(|&number| values[number].text.as_str()).collect();
        line(texts.join(value_line.separator), Role::Value(values[value_line.values[0]].name))
    }

    fn next_values(&mut self, prompt: &Prompt, seen: &Transcript) -> Option<(Move, Role)> {
        let follows_a_value = seen.turns.last().is_some_and(|turn| matches!(turn.role, Role::Value(_)));
        let mut wanted;
        if follows_a_value && seen.tail.trim().is_empty() {
            wanted = self.named_values(&self.last_prompt);
            wanted.retain(|&number| !self.is_given[number]);
        } else {
            wanted = self.named_values(prompt);
        }
        let mut ways = Vec::new();
        if wanted.len() <= 1 && self.has_values_due() {
            // A value that is not due may stand for some that are, as a size does for rows and columns.
            if wanted.first().is_some_and(|&number| !self.script.spec().values[number].is_due) {
                ways.push(ValueLine { values: std::mem::take(&mut wanted), separator: "" });
            }
            wanted.extend(self.due_values());
        }
        ways.extend(lines_of(&self.without_repeated_names(wanted)));
        if ways.is_empty() {
            return None;
        }
        let value_line = self.choose(Point::Separator(prompt.key.clone()), ways, false);
        Some(self.give(&value_line, prompt))
    }

    fn next_move(&mut self, prompt: &Prompt, seen: &Transcript) -> Option<(Move, Role)> {
        let form = match self.form {
            Some(form) => form,
            None => self.choose(Point::Form, self.script.forms(&self.last_prompt.plain), false),
        };
        self.form = Some(form);
        self.unsent = self.script.make_move(self.moves_made, form, seen)?.split('\n').map(str::to_owned).collect();
        self.moves_made += 1;
        self.task_prompts.insert(prompt.key.clone());
        // A move that is refused leads back here, so the form is what to doubt first.
        self.summary.choices.sort_by_key(|choice| choice.point == Point::Form);
        Some((typing(self.unsent.pop_front()?), Role::Move(self.moves_made - 1)))
    }

    fn end_list(&mut self, marker: Option<&str>) -> (Move, Role) {
        let mut ends: Vec<Move> =
            marker.map(str::to_owned).into_iter().chain(self.quit_word.clone()).map(Move::Line).collect();
        ends.push(Move::EndOfInput);
        ends.extend(USUAL_LIST_ENDS.map(|word| Move::Line(word.to_owned())));
        self.list_ends += 1;
        (self.choose(Point::Ending, ends, false), Role::Other)
    }

    /// The reply when all the lines of a case have been typed. Only a way out that the program offers is taken.
    fn after_the_case(&mut self, prompt: &Prompt, seen: &Transcript) -> (Move, Role) {
        if let Some(word) = prompt.quit_word() {
            return line(word, Role::Leave);
        }
        if !english::ends_with_prompt(&seen.tail) || prompt.text.is_empty() {
            return (Move::EndOfInput, Role::Leave);
        }
        self.summary.trouble = Some(DialogueProblem::NothingToSay);
        (Move::Stop, Role::Leave)
    }

    /// The reply when the script has nothing left to type.
    fn nothing_left(&mut self, prompt: &Prompt, seen: &Transcript) -> (Move, Role) {
        let is_silent = seen.tail.trim().is_empty();
        let asks_again = self.task_prompts.contains(&prompt.key);
        let has_typed = self.moves_made > 0 || self.is_given.contains(&true);
        let may_end_a_list = self.list_ends == 0 || self.list_ends < MOST_LIST_ENDS && (is_silent || asks_again);
        match self.script.spec().moves {
            Moves::OfACase => self.after_the_case(prompt, seen),
            Moves::List(marker) if may_end_a_list => self.end_list(marker),
            _ if is_silent && has_typed => (Move::EndOfInput, Role::Other),
            _ if asks_again => (self.quit_word.clone().map_or(Move::Stop, Move::Line), Role::Leave),
            _ if has_typed && self.names_the_task(prompt) => match prompt.quit_word() {
                Some(word) => line(word, Role::Leave),
                None => {
                    self.summary.trouble = Some(DialogueProblem::NothingToSay);
                    (Move::Stop, Role::Leave)
                }
            },
            _ => self.press_enter(prompt, seen),
        }
    }

    fn press_enter(&self, prompt: &Prompt, seen: &Transcript) -> (Move, Role) {
        let starts_again = english::offers_new_game(&prompt.plain) && !self.script.spec().has_rounds;
        match prompt.quit_word() {
            Some(word) if starts_again || self.has_seen_enough(seen) && self.times_asked[&prompt.key] > 1 => {
                line(word, Role::Leave)
            }
            _ if starts_again => (Move::Stop, Role::Leave),
            _ => line("", Role::Other),
        }
    }

    /// Whether the answer to `prompt` is yes, under the learnt one of `policies`.
    fn says_yes(&mut self, prompt: &Prompt, policies: Vec<Policy>, seen: &Transcript) -> (bool, Role) {
        let policy = self.choose(Point::Policy(prompt.key.clone()), policies, false);
        let has_typed_the_case = self.types_a_case() && self.moves_made > 0 && self.has_seen_enough(seen);
        let goes_on = match policy {
            Policy::Decline => return (false, Role::Other),
            Policy::Never => false,
            Policy::Once => self.times_asked[&prompt.key] == 1 && !has_typed_the_case,
            Policy::UntilEnough | Policy::WhenEnough => !self.has_seen_enough(seen),
        };
        let is_yes = if policy == Policy::WhenEnough { !goes_on } else { goes_on };
        (is_yes, if goes_on { Role::GoOn } else { Role::Leave })
    }

    /// The answer to a question such as "Another cell?", which comes after each item of a list.
    fn has_another_item(&mut self, prompt: &Prompt, seen: &Transcript) -> Option<bool> {
        let spec = self.script.spec();
        let follows_an_item = seen.turns.last().is_some_and(|turn| matches!(turn.role, Role::Move(_)));
        let asks_for_another = english::offers_again(&prompt.plain) && prompt.names(spec.move_words);
        if !matches!(spec.moves, Moves::List(_)) || !follows_an_item || !asks_for_another {
            return None;
        }
        Some(self.script.make_move(self.moves_made, self.form?, seen).is_some())
    }

    fn say_yes_or_no(&mut self, prompt: &Prompt, seen: &Transcript) -> (Move, Role) {
        let (is_yes, role) = match self.has_another_item(prompt, seen) {
            Some(has_another) => (has_another, Role::Other),
            None => self.says_yes(prompt, yes_no::policies(prompt, self.script.spec().has_rounds), seen),
        };
        let (yes, no) = self.choose(Point::Spelling(prompt.key.clone()), yes_no::spellings(prompt), false);
        line(if is_yes { yes } else { no }, role)
    }

    fn pick_entry(&mut self, prompt: &Prompt, seen: &Transcript) -> (Move, Role) {
        let Some(menu) = &prompt.menu else { return line("1", Role::GoOn) };
        let entry = self.choose(Point::Entry(prompt.key.clone()), menu.ways_in(self.script.spec().topic), false);
        let mut policies = vec![Policy::Once, Policy::UntilEnough];
        if entry.takes_one_step() || self.script.spec().has_rounds {
            policies.reverse();
        }
        match self.says_yes(prompt, policies, seen) {
            (true, role) => line(&entry.key, role),
            (false, role) => (menu.way_out().map_or(Move::Stop, |entry| Move::Line(entry.key.clone())), role),
        }
    }

    pub(super) fn carry_out(&mut self, tactic: Tactic, prompt: &Prompt, seen: &Transcript) -> (Move, Role) {
        match tactic {
            Tactic::Next => {
                let reply = self.next_values(prompt, seen).or_else(|| self.next_move(prompt, seen));
                reply.unwrap_or_else(|| self.nothing_left(prompt, seen))
            }
            Tactic::Value(number) => self.give(&ValueLine { values: vec![number], separator: "" }, prompt),
            Tactic::PressEnter => self.press_enter(prompt, seen),
            Tactic::Say(text) => line(text, Role::Other),
            Tactic::Name => line(NAMES[seen.count(Role::Name) % NAMES.len()], Role::Name),
            Tactic::Seed => line(self.seed.to_string(), Role::Other),
            Tactic::YesOrNo => self.say_yes_or_no(prompt, seen),
            Tactic::Menu => self.pick_entry(prompt, seen),
            Tactic::EndOfInput => (Move::EndOfInput, Role::Other),
        }
    }
}
