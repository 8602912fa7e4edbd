//! The closed forms in which a program's statement is one of the solution's: the solution's own words, those words
//! with "not", yes or no, and "invalid". Nothing else is read without asking the teacher.

use std::collections::BTreeMap;

use super::answer::{Answer, Answers};
use super::negation;
use super::statement::{Statement, is_meaningful};
use crate::grade::judge::values::page::spans_of;
use crate::grade::reading::english;

/// How surely a statement makes an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// It has the answer's words among others. That counts only if it also comes where the answer does.
    AmongOtherWords,
    /// It has no word that could give it another meaning.
    Plain,
}

/// Reads the statements of one program.
pub struct Reader<'a> {
    answers: &'a Answers,
    statements: &'a [Statement],
    /// How often every run has each word, at the least. Only further uses of it can be an answer.
    background: BTreeMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    pub fn new(answers: &'a Answers, statements: &'a [Statement]) -> Self {
        let mut background = BTreeMap::new();
        if statements.iter().any(|statement| !statement.is_steady()) {
            let mut counts = BTreeMap::<&str, Vec<usize>>::new();
            for statement in statements {
                for word in statement.words() {
                    let by_run = counts.entry(word).or_insert_with(|| vec![0; statement.counts.len()]);
                    statement.runs().for_each(|run| by_run[run] += 1);
                }
            }
            background.extend(counts.into_iter().map(|(word, by_run)| (word, by_run.into_iter().min().unwrap_or(0))));
        }
        Self { answers, statements, background }
    }

    fn is_changing(&self, statement: &Statement, word: &str) -> bool {
        statement.words().iter().filter(|other| **other == word).count()
            > self.background.get(word).copied().unwrap_or(0)
    }

    /// Whether the program's `word` is the solution's `wanted`, or a slip for it. A small letter may be an article.
    fn stands_for(&self, word: &str, wanted: &str) -> bool {
        word == wanted || !self.answers.vocabulary.contains(word) && english::is_same(word, wanted)
    }

    fn has(&self, statement: &Statement, wanted: &str) -> bool {
        statement.words().iter().any(|word| self.stands_for(word, wanted))
    }

    /// Whether another line has the word `wanted` in every run that has `statement`.
    fn is_always_said_with(&self, statement: &Statement, wanted: &str) -> bool {
        let mut others = self.statements.iter().filter(|other| !other.is_prompt && self.has(other, wanted));
        others.any(|other| statement.runs().all(|run| other.is_in(run)))
    }

    /// The positions of the words of `statement` that neither the answer nor the solution's prompts have.
    fn unknown_words(&self, statement: &Statement, answer: &Answer) -> Vec<usize> {
        let known = answer.statement.words();
        let is_unknown = |at: &usize| {
            let token = &statement.tokens[*at];
            token.is_word()
                && is_meaningful(&statement.tokens, *at)
                && !negation::is_about_truth(&token.key)
                && !self.answers.prompt_words.contains(&token.key)
                && !known.iter().any(|wanted| self.stands_for(&token.key, wanted))
        };
        (0..statement.tokens.len()).filter(is_unknown).collect()
    }

    /// Whether `statement` has every word of the answer that does not merely name the task's subject.
    fn has_all_words(&self, statement: &Statement, answer: &Answer) -> bool {
        answer.statement.words().into_iter().all(|word| {
            negation::is_about_truth(word) || self.answers.prompt_words.contains(word) || self.has(statement, word)
        })
    }

    /// Whether `statement` can lack the answer's `word` and still mean the same: it has the word on another line, writes
    /// "zero" as 0, or only leaves out a word of prompts that list no rival's. Any other word may be a result, as both
    /// are in "Monday, July 4".
    fn can_do_without(&self, statement: &Statement, answer: &Answer, word: &str) -> bool {
        let prompt_words = &self.answers.prompt_words;
        let has_the_digit = || statement.first.iter().flatten().all(|first| !spans_of("0", &first.text).is_empty());
        let is_the_answers = |own: &str| answer.statement.words().iter().any(|wanted| self.stands_for(own, wanted));
        let has_replaced_it =
            || statement.words().into_iter().any(|own| self.is_changing(statement, own) && !is_the_answers(own));
        self.is_always_said_with(statement, word)
            || word == "zero" && has_the_digit()
            || prompt_words.contains(word) && prompt_words.is_disjoint(&answer.forbidden) && !has_replaced_it()
    }

    /// Whether `statement` has each part of the answer, in order. A part may lack a word only if another of its words
    /// is the answer's alone.
    fn has_each_part(&self, statement: &Statement, answer: &Answer) -> bool {
        let words = statement.words();
        let mut rest = words.iter();
        answer.parts.iter().all(|part| {
            let has_a_unique_word = answer.has_words_of_its_own
                && part.iter().any(|wanted| answer.required.contains(wanted) && self.has(statement, wanted));
            let is_whole = part.iter().all(|wanted| {
                self.has(statement, wanted) || has_a_unique_word && self.can_do_without(statement, answer, wanted)
            });
            is_whole && rest.any(|word| part.iter().any(|wanted| self.stands_for(word, wanted)))
        })
    }

    /// Whether a line of `answer` comes in `statement` with another of the solution's words in the place of one of its
    /// own: "March: Friday" for "March: Thursday". The lost word may well stand on another line.
    fn pairs_words_otherwise(&self, statement: &Statement, answer: &Answer) -> bool {
        let lines = statement.words_by_line();
        let is_paired_otherwise = |wanted: &Vec<&str>| {
            let is_on = |line: &[&str], word: &str| line.iter().any(|own| self.stands_for(own, word));
            let count_shared = |line: &&Vec<&str>| wanted.iter().filter(|word| is_on(line, word)).count();
            let Some(nearest) = lines.iter().max_by_key(count_shared) else { return false };
            let is_lost = |word: &&str| !is_on(nearest, word) && self.has(statement, word);
            let is_in_its_place = |own: &&str| self.answers.vocabulary.contains(*own) && !wanted.contains(own);
            wanted.iter().any(is_lost) && nearest.iter().any(is_in_its_place)
        };
        lines.len() > 1 && answer.statement.words_by_line().iter().any(is_paired_otherwise)
    }

    /// Whether a line of `statement` has a word that tells `answer` apart more often than that does: "zero zero" for "zero".
    fn repeats_a_word(&self, statement: &Statement, answer: &Answer) -> bool {
        let count_in = |words: &[&str], wanted: &str| words.iter().filter(|word| **word == wanted).count();
        let (lines, wanted_words) = (statement.words_by_line(), answer.statement.words());
        answer.required.iter().any(|wanted| {
            let most = count_in(&wanted_words, wanted) + self.background.get(wanted.as_str()).copied().unwrap_or(0);
            lines.iter().any(|line| count_in(line, wanted) > most)
        })
    }

    /// Whether `statement` has the words of `answer`, and the positions of those that it must have.
    fn has_words_of(&self, statement: &Statement, answer: &Answer) -> Option<(Reading, Vec<usize>)> {
        let tokens = &statement.tokens;
        let is_required = |at: &usize| {
            is_meaningful(tokens, *at) && answer.required.iter().any(|wanted| self.stands_for(&tokens[*at].key, wanted))
        };
        let positions: Vec<usize> = (0..tokens.len()).filter(is_required).collect();
        if positions.is_empty() {
            return None;
        }
        let unknown = self.unknown_words(statement, answer);
        let has_changing_unknown = unknown.iter().any(|&at| self.is_changing(statement, &tokens[at].key));
        let has_all_words = self.has_all_words(statement, answer);
        let is_verbatim = has_all_words && unknown.is_empty();
        let is_told_apart = positions.iter().any(|&at| self.is_changing(statement, &tokens[at].key));
        let has_all_required = answer.required.iter().all(|wanted| self.has(statement, wanted));
        let may_lack_words = unknown.is_empty() || answer.has_words_of_its_own && !has_changing_unknown;
        if answer.has_words_of_its_own && !is_told_apart && !is_verbatim
            || !has_all_required && !may_lack_words
            || !self.has_each_part(statement, answer)
            || self.pairs_words_otherwise(statement, answer)
            || self.repeats_a_word(statement, answer)
            || answer.forbidden.iter().any(|word| self.is_changing(statement, word))
        {
            return None;
        }
        // Between two answers, one word in place of another can turn the meaning round: "the first is smaller".
        let (start, clause) = negation::clause_at(tokens, positions[0]);
        let has_replaced_a_word = !has_all_words && unknown.iter().any(|at| (start..start + clause.len()).contains(at));
        if answer.rivals.len() == 1 && has_replaced_a_word {
            return None;
        }
        let is_plain = unknown.is_empty() || (has_all_words || answer.rivals.len() > 1) && !has_changing_unknown;
        Some((if is_plain { Reading::Plain } else { Reading::AmongOtherWords }, positions))
    }

    /// A yes or a no of the solution's must stand first or alone. After other words it may answer another question.
    fn as_yes_or_no(&self, statement: &Statement, answer: &Answer) -> Option<Reading> {
        let (_, positions) = self.has_words_of(statement, answer)?;
        if self.unknown_words(statement, answer).is_empty() {
            return Some(Reading::Plain);
        }
        if positions[0] == 0 { Some(Reading::AmongOtherWords) } else { None }
    }

    /// The only rival of `answer`, if it has just one.
    fn opposite_of(&self, answer: &Answer) -> Option<&'a Answer> {
        let [rival] = answer.rivals[..] else { return None };
        Some(&self.answers.all[rival])
    }

    /// Reads a bare yes or no, where the solution's two answers differ only by a "not".
    fn as_bare_truth(&self, statement: &Statement, answer: &Answer) -> Option<Reading> {
        let opposite = self.opposite_of(answer)?;
        let is_denial = answer.is_denial?;
        let is_a_pair = opposite.required == answer.required && opposite.is_denial == Some(!is_denial);
        if is_a_pair && statement.words() == [if is_denial { "no" } else { "yes" }] {
            Some(Reading::Plain)
        } else {
            None
        }
    }

    /// Reads "not even" as "odd", where those are the solution's only two answers.
    fn as_denial_of_the_opposite(&self, statement: &Statement, answer: &Answer) -> Option<Reading> {
        let opposite =
            self.opposite_of(answer).filter(|opposite| opposite.has_words_of_its_own && !opposite.is_yes_or_no())?;
        // Its word may be in every run, as in "even" and "not even".
        let everywhere = Answer { has_words_of_its_own: false, ..opposite.clone() };
        let (reading, positions) = self.has_words_of(statement, &everywhere)?;
        if negation::denies(&statement.tokens, &positions)? != opposite.is_denial? { Some(reading) } else { None }
    }

    /// Reads any refusal as the solution's, if only one of its answers is one.
    fn as_refusal(&self, statement: &Statement, answer: &Answer) -> Option<Reading> {
        let refusals = self.answers.all.iter().filter(|answer| answer.statement.is_a_refusal()).count();
        let is_told_apart = [english::REFUSAL, "not"].iter().any(|word| self.is_changing(statement, word));
        let is_alike = refusals == 1 && answer.statement.is_a_refusal() && statement.is_a_refusal() && is_told_apart;
        is_alike.then_some(Reading::AmongOtherWords)
    }

    fn as_own_words(&self, statement: &Statement, answer: &Answer) -> Option<Reading> {
        // "Is it even? True" has its word in every run, and says yes to it.
        let has_truth_word = statement.words().iter().any(|word| negation::is_yes_or_no(word));
        let relaxed = Answer { has_words_of_its_own: answer.has_words_of_its_own && !has_truth_word, ..answer.clone() };
        let (reading, positions) = self.has_words_of(statement, &relaxed)?;
        let is_denial = negation::denies(&statement.tokens, &positions);
        let is_alike = is_denial == answer.is_denial && (is_denial.is_some() || self.has_all_words(statement, answer));
        if is_alike { Some(reading) } else { None }
    }

    pub fn read(&self, statement: &Statement, answer: &Answer) -> Option<Reading> {
        if statement.words() == answer.statement.words() {
            return Some(Reading::Plain);
        }
        if answer.is_yes_or_no() {
            return self.as_yes_or_no(statement, answer);
        }
        self.as_own_words(statement, answer)
            .or_else(|| self.as_refusal(statement, answer))
            .or_else(|| self.as_bare_truth(statement, answer))
            .or_else(|| self.as_denial_of_the_opposite(statement, answer))
    }
}
