//! Turns a kind of reply into the line that is typed.

use super::{DialogueProblem, Tactic, Talker};
use crate::grade::dialogue::habits::Point;
use crate::grade::dialogue::question::{Prompt, find_word};
use crate::grade::dialogue::script::Moves;
use crate::grade::dialogue::yes_no::{self, Policy};
use crate::grade::model::run::Move;
use crate::grade::reading::transcript::{Role, Transcript};

/// No name is a word that a judge looks for.
const NAMES: [&str; 6] = ["Ada", "Bram", "Cleo", "Dev", "Esme", "Finn"];
/// A list may be asked for in parts, such as a row and then a column, each of which must be told that it is over.
const MOST_LIST_ENDS: usize = 3;

fn line(text: impl Into<String>, role: Role) -> (Move, Role) {
    (Move::Line(text.into()), role)
}

/// Every order of `items`, their own first.
fn orders(items: &[usize]) -> Vec<Vec<usize>> {
    if items.len() < 2 {
        return vec![items.to_vec()];
    }
    let starting_with = |at: usize| {
        orders(&[&items[..at], &items[at + 1..]].concat()).into_iter().map(move |rest| [vec![items[at]], rest].concat())
    };
    (0..items.len()).flat_map(starting_with).collect()
}

impl Talker<'_> {
    /// The values still to be given that `question` names, in the order in which it names them.
    fn named_values(&self, question: &Prompt) -> Vec<usize> {
        let spec = self.script.spec();
        let is_open = |at: &usize| !self.given[*at] || spec.has_rounds;
        let place = |at: usize| Some((find_word(&question.plain, spec.values[at].words)?, at));
        let mut named: Vec<(usize, usize)> = (0..spec.values.len()).filter(is_open).filter_map(place).collect();
        // A prompt for a move may well mention a value, as a bet's does the bankroll.
        let asks_for_a_move = question.names(spec.move_words) && !question.names("how many|number of");
        named.retain(|&(_, at)| !asks_for_a_move || spec.values[at].is_due && !self.given[at]);
        let has_due = named.iter().any(|&(_, at)| spec.values[at].is_due);
        named.retain(|&(_, at)| spec.values[at].is_due || !has_due);
        named.sort_unstable();
        named.dedup_by_key(|(place, _)| *place);
        named.into_iter().map(|(_, at)| at).collect()
    }

    /// The values that are due and still to be given, in the order in which this program takes them.
    fn due_values(&mut self) -> Vec<usize> {
        let values = &self.script.spec().values;
        // A value that is listed again answers being asked again, and keeps its place.
        let is_first = |at: &usize| values[..*at].iter().all(|earlier| earlier.name != values[*at].name);
        let (first, again): (Vec<usize>, Vec<usize>) =
            (0..values.len()).filter(|&at| values[at].is_due).partition(is_first);
        let order = self.choose(Point::Order, orders(&first), true);
        order.into_iter().chain(again).filter(|&at| !self.given[at]).collect()
    }

    fn give(&mut self, values: &[usize], joint: &str, question: &Prompt) -> (Move, Role) {
        values.iter().for_each(|&at| self.given[at] = true);
        self.of_the_task.insert(question.key.clone());
        let all = &self.script.spec().values;
        line(
            values.iter().map(|&at| all[at].text.as_str()).collect::<Vec<_>>().join(joint),
            Role::Value(all[values[0]].name),
        )
    }

    fn next_values(&mut self, question: &Prompt, seen: &Transcript) -> Option<(Move, Role)> {
        let is_silent = seen.tail.trim().is_empty();
        let carries_on = is_silent && seen.turns.last().is_some_and(|turn| matches!(turn.role, Role::Value(_)));
        let mut named = self.named_values(if carries_on { &self.last } else { question });
        named.retain(|&at| !carries_on || !self.given[at]);
        // A value that is not due may stand for some that are, as a size does for rows and columns.
        let all = &self.script.spec().values;
        let extra = named.first().copied().filter(|&at| named.len() == 1 && !all[at].is_due && self.has_values_due());
        named.retain(|&at| Some(at) != extra);
        let values = if named.len() > 1 || !self.has_values_due() {
            named
        } else {
            let due = self.due_values();
            [named.clone(), due.into_iter().filter(|at| !named.contains(at)).collect()].concat()
        };
        let all = &self.script.spec().values;
        let is_first =
            |&(place, &at): &(usize, &usize)| values[..place].iter().all(|&earlier| all[earlier].name != all[at].name);
        let values: Vec<usize> = values.iter().enumerate().filter(is_first).map(|(_, &at)| at).collect();
        // One a line suits every reader but one that splits a line.
        let mut joints = vec![(1, ""), (values.len(), " "), (2, " "), (values.len(), ","), (2, "x"), (2, ",")];
        joints.retain(|&(count, joint)| count <= values.len() && (count > 1 || count == 1 && joint.is_empty()));
        joints.dedup();
        let alone = extra.iter().map(|at| (std::slice::from_ref(at), ""));
        let ways: Vec<_> = alone.chain(joints.into_iter().map(|(count, joint)| (&values[..count], joint))).collect();
        if ways.is_empty() {
            return None;
        }
        let (values, joint) = self.choose(Point::Joint(question.key.clone()), ways, false);
        Some(self.give(values, joint, question))
    }

    fn next_move(&mut self, question: &Prompt, seen: &Transcript) -> Option<(Move, Role)> {
        let form = match self.form {
            Some(form) => form,
            None => self.choose(Point::Form, self.script.forms(&self.last.plain), false),
        };
        self.form = Some(form);
        self.unsent = self.script.make_move(self.moves_made, form, seen)?.split('\n').map(str::to_owned).collect();
        self.moves_made += 1;
        self.of_the_task.insert(question.key.clone());
        // A move that is refused leads back here, so the form is what to doubt first.
        self.talked.choices.sort_by_key(|choice| choice.point == Point::Form);
        Some(line(self.unsent.pop_front()?, Role::Move(self.moves_made - 1)))
    }

    fn end_list(&mut self, marker: Option<&str>) -> (Move, Role) {
        let lines = marker.map(str::to_owned).into_iter().chain(self.quit_word.clone()).map(Move::Line);
        let others = ["", "done", "-1", "-1 -1", "0", "q", "end"].map(|word| Move::Line(word.to_owned()));
        self.list_ends += 1;
        (self.choose(Point::Ending, lines.chain([Move::EndOfInput]).chain(others).collect(), false), Role::Other)
    }

    /// The reply when the assignment has nothing left to type.
    fn nothing_left(&mut self, question: &Prompt, seen: &Transcript) -> (Move, Role) {
        let spec = self.script.spec();
        let is_silent = seen.tail.trim().is_empty();
        let asks_again = self.of_the_task.contains(&question.key);
        let has_typed = self.moves_made > 0 || self.given.contains(&true);
        let names_the_task =
            question.names(spec.move_words) || spec.values.iter().any(|value| question.names(value.words));
        match spec.moves {
            Moves::List(marker)
                if self.list_ends == 0 || self.list_ends < MOST_LIST_ENDS && (is_silent || asks_again) =>
            {
                self.end_list(marker)
            }
            _ if is_silent && has_typed => (Move::EndOfInput, Role::Other),
            _ if asks_again || names_the_task && has_typed => {
                let offered = question.quit_word().or(self.quit_word.clone().filter(|_| asks_again));
                if !asks_again && offered.is_none() {
                    self.talked.trouble = Some(DialogueProblem::NothingToSay);
                }
                (offered.map_or(Move::Stop, Move::Line), Role::Leave)
            }
            _ => self.press_enter(question, seen),
        }
    }

    fn press_enter(&mut self, question: &Prompt, seen: &Transcript) -> (Move, Role) {
        let starts_again = question.names("play again|new game|restart|another game") && !self.script.spec().has_rounds;
        match question.quit_word() {
            Some(word) if starts_again || self.has_seen_enough(seen) && self.asked[&question.key] > 1 => {
                line(word, Role::Leave)
            }
            _ if starts_again => (Move::Stop, Role::Leave),
            _ => line("", Role::Other),
        }
    }

    fn says_yes(&mut self, question: &Prompt, policies: Vec<Policy>, seen: &Transcript) -> (bool, Role) {
        let policy = self.choose(Point::Policy(question.key.clone()), policies, false);
        let is_first = self.asked[&question.key] == 1;
        let goes_on = match policy {
            Policy::Decline => return (false, Role::Other),
            Policy::Never => false,
            Policy::Once => is_first,
            Policy::UntilEnough | Policy::WhenEnough => !self.has_seen_enough(seen),
        };
        (goes_on != (policy == Policy::WhenEnough), if goes_on { Role::GoOn } else { Role::Leave })
    }

    fn pick_entry(&mut self, question: &Prompt, seen: &Transcript) -> (Move, Role) {
        let Some(menu) = &question.menu else { return line("1", Role::GoOn) };
        let entry = self.choose(Point::Entry(question.key.clone()), menu.ways_in(self.script.spec().topic), false);
        let mut policies = vec![Policy::Once, Policy::UntilEnough];
        if entry.takes_one_step() || self.script.spec().has_rounds {
            policies.reverse();
        }
        match self.says_yes(question, policies, seen) {
            (true, role) => line(&entry.key, role),
            (false, role) => (menu.way_out().map_or(Move::Stop, |entry| Move::Line(entry.key.clone())), role),
        }
    }

    pub(super) fn carry_out(&mut self, tactic: Tactic, question: &Prompt, seen: &Transcript) -> (Move, Role) {
        match tactic {
            Tactic::Next => {
                let reply = self.next_values(question, seen).or_else(|| self.next_move(question, seen));
                reply.unwrap_or_else(|| self.nothing_left(question, seen))
            }
            Tactic::Value(at) => self.give(&[at], "", question),
            Tactic::Say(text) if text.is_empty() => self.press_enter(question, seen),
            Tactic::Say(text) => line(text, Role::Other),
            Tactic::Name => line(NAMES[seen.count(Role::Name) % NAMES.len()], Role::Name),
            Tactic::Seed => line(self.seed.to_string(), Role::Other),
            Tactic::YesOrNo => {
                let (is_yes, role) =
                    self.says_yes(question, yes_no::policies(question, self.script.spec().has_rounds), seen);
                let (yes, no) = self.choose(Point::Spelling(question.key.clone()), yes_no::spellings(question), false);
                line(if is_yes { yes } else { no }, role)
            }
            Tactic::Menu => self.pick_entry(question, seen),
            Tactic::EndOfInput => (Move::EndOfInput, Role::Other),
        }
    }
}
