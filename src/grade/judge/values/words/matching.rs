//! Sets a program's statements beside the solution's answers, case by case.

use super::answer::{Answer, Answers};
use super::reading::{Reader, Reading};
use super::statement::{self, Statement};
use crate::grade::judge::values::numbers::{has_non_number, line_with_non_number, without_non_numbers};
use crate::grade::judge::values::page::{Line, Page};
use crate::grade::judge::values::value_outcome::{Likely, RunOutcomes, ValueOutcome, fault, is_that_the_same, quoted};
use crate::grade::model::outcome::Fault;
use crate::grade::model::results::TeacherAnswers;

/// With more different statements than this, a program's words are data, and only the first are read.
const MOST_STATEMENTS: usize = 400;

/// One of a program's statements, and what is known of its meaning.
struct Spoken {
    statement: Statement,
    /// The answers that it makes in a closed form, by their numbers.
    readings: Vec<(usize, Reading)>,
    /// If it has no reading, the answer in whose place it comes most often.
    stands_in_for: Option<usize>,
}

impl Spoken {
    /// Whether it makes the answer with this number, or stands in for it.
    fn means(&self, answer: usize) -> bool {
        self.stands_in_for == Some(answer) || self.readings.iter().any(|(read, _)| *read == answer)
    }
}

pub struct Matching<'a> {
    answers: &'a Answers,
    pages: &'a [Page],
    teacher: &'a TeacherAnswers,
    spoken: Vec<Spoken>,
}

/// The statements of a program that could be answers. One that every run has is wording, unless it is a sentence of the
/// solution's or the program says nothing else.
fn possible_answers(answers: &Answers, pages: &[Page]) -> Vec<Statement> {
    let is_a_non_number_wanted = answers.all.iter().any(|answer| has_non_number(&answer.statement.text));
    let mut sentences = if !is_a_non_number_wanted && pages.iter().any(|page| line_with_non_number(page).is_some()) {
        statement::sentences(&pages.iter().map(without_non_numbers).collect::<Vec<_>>())
    } else {
        statement::sentences(pages)
    };
    sentences.truncate(MOST_STATEMENTS);
    let (steady, mut changing): (Vec<Statement>, Vec<Statement>) =
        sentences.into_iter().partition(Statement::is_steady);
    changing.retain(|sentence| !sentence.is_prompt || sentence.runs().count() < pages.len());
    let has_changing = changing.iter().any(|sentence| !sentence.is_prompt);
    let mut statements = statement::merged(changing);
    statements.extend(steady.into_iter().filter(|sentence| {
        let is_the_solutions = answers.all.iter().any(|answer| answer.statement.words() == sentence.words());
        is_the_solutions || !has_changing && !sentence.is_prompt
    }));
    statements
}

/// Whether the inputs that both lines repeat come in the same order.
fn have_same_order(wanted: &[String], shown: &[String]) -> bool {
    let mut in_wanted: Vec<&String> = wanted.iter().filter(|input| shown.contains(input)).collect();
    let mut in_shown: Vec<&String> = shown.iter().filter(|input| wanted.contains(input)).collect();
    in_wanted.dedup();
    in_shown.dedup();
    in_wanted.len() != in_shown.len() || in_wanted == in_shown
}

impl<'a> Matching<'a> {
    pub fn new(answers: &'a Answers, pages: &'a [Page], teacher: &'a TeacherAnswers) -> Self {
        let mut matching = Self { answers, pages, teacher, spoken: Vec::new() };
        let statements = if answers.all.is_empty() { Vec::new() } else { possible_answers(answers, pages) };
        let reader = Reader::new(answers, &statements);
        for statement in &statements {
            let mut readings = Vec::new();
            for (number, answer) in answers.all.iter().enumerate() {
                let ever_fits = statement.runs().any(|run| matching.is_wanted(number, run));
                match reader.read(statement, answer) {
                    Some(Reading::Plain) if ever_fits || !statement.is_prompt => {
                        readings.push((number, Reading::Plain))
                    }
                    Some(reading) if ever_fits => readings.push((number, reading)),
                    _ => {}
                }
            }
            matching.spoken.push(Spoken { statement: statement.clone(), readings, stands_in_for: None });
        }
        for at in 0..matching.spoken.len() {
            matching.spoken[at].stands_in_for = matching.likeliest_answer(&matching.spoken[at]);
        }
        let are_outdone: Vec<bool> = matching.spoken.iter().map(|spoken| matching.is_outdone(spoken)).collect();
        for (spoken, _) in matching.spoken.iter_mut().zip(are_outdone).filter(|(_, is_outdone)| *is_outdone) {
            spoken.stands_in_for = None;
        }
        matching
    }

    fn is_wanted(&self, answer: usize, run: usize) -> bool {
        self.answers.all[answer].statement.is_in(self.pages[run].case)
    }

    fn spoken_in(&self, run: usize) -> impl Iterator<Item = &Spoken> {
        self.spoken.iter().filter(move |spoken| spoken.statement.is_in(run))
    }

    /// The statement that makes `answer` in `run`, in a closed form.
    fn making(&self, answer: usize, run: usize) -> Option<&Spoken> {
        self.spoken_in(run).find(|spoken| spoken.readings.iter().any(|(read, _)| *read == answer))
    }

    /// Whether `spoken` is part of the program's usual dialogue, and so no way to give `answer`. A prompt is if it ever
    /// comes without that answer. Where the answer is a remark between two inputs, so is any statement that comes at
    /// least as often without it as with it.
    fn is_usual_without(&self, answer: usize, spoken: &Spoken) -> bool {
        let with = spoken.statement.runs().filter(|&run| self.is_wanted(answer, run)).count();
        let without = spoken.statement.runs().count() - with;
        spoken.statement.is_prompt && without > 0
            || self.answers.all[answer].statement.is_before_more_input && without >= with
    }

    fn likeliest_answer(&self, spoken: &Spoken) -> Option<usize> {
        if !spoken.readings.is_empty() {
            return None;
        }
        let mut best = None;
        for answer in 0..self.answers.all.len() {
            let is_missing = |run: &usize| self.is_wanted(answer, *run) && self.making(answer, *run).is_none();
            let together = spoken.statement.runs().filter(is_missing).count();
            let apart =
                (0..self.pages.len()).filter(|&run| self.is_wanted(answer, run) != spoken.statement.is_in(run)).count();
            let fit = (together, std::cmp::Reverse(apart));
            if together > 0 && !self.is_usual_without(answer, spoken) && best.is_none_or(|(best_fit, _)| fit > best_fit)
            {
                best = Some((fit, answer));
            }
        }
        best.map(|(_, answer)| answer)
    }

    /// Whether `spoken` also comes where the answer that it stands in for does not, though another statement comes only
    /// with that answer, and never lets it go missing. "Balance: 5" is so beside "Not enough money".
    fn is_outdone(&self, spoken: &Spoken) -> bool {
        let Some(answer) = spoken.stands_in_for else { return false };
        let comes_only_with_it = |other: &Spoken| other.statement.runs().all(|run| self.is_wanted(answer, run));
        let covers_it = |other: &Spoken| {
            spoken.statement.runs().filter(|&run| self.is_wanted(answer, run)).all(|run| other.statement.is_in(run))
        };
        let mut others =
            self.spoken.iter().filter(|other| other.stands_in_for == Some(answer) && !other.statement.is_prompt);
        !comes_only_with_it(spoken) && others.any(|other| comes_only_with_it(other) && covers_it(other))
    }

    /// Such as `it should say "odd"`. Where the solution's line has numbers too, the word that matters is named.
    fn demand(&self, answer: &Answer, run: usize) -> String {
        let line = quoted(answer.statement.as_printed_in(self.pages[run].case));
        let mut telling_words = answer.statement.tokens.iter().filter(|token| answer.required.contains(&token.key));
        match (telling_words.next(), telling_words.next()) {
            (Some(word), None) if answer.is_beside_a_number && answer.is_denial == Some(false) => {
                format!("it should say {}, as in {line}", quoted(&word.text))
            }
            _ => format!("it should say {line}"),
        }
    }

    /// What the student is told if `shown` is not a way to say `wanted`.
    fn fault(&self, wanted: Option<&Answer>, shown: &Statement, run: usize) -> Fault {
        let says = quoted(shown.as_printed_in(run));
        let message = match wanted {
            Some(answer) => format!("{}, and yours says {says}", self.demand(answer, run)),
            None => format!("it should not say {says} here"),
        };
        fault(message, shown.first[run].as_ref().map(|first| first.place))
    }

    /// The question whether `shown` means the answer with this number.
    fn ask_if_same(&self, answer: usize, shown: &Statement, fault: Fault) -> ValueOutcome {
        let splits_alike = (0..self.pages.len()).all(|run| self.is_wanted(answer, run) == shown.is_in(run));
        let text = is_that_the_same(&self.answers.all[answer].quoted(), &quoted(&shown.text));
        ValueOutcome::ask(text, if splits_alike { Likely::Yes } else { Likely::Unknown }, fault)
    }

    /// The outcome of a statement that stands in for an answer which `run` must not have. It is wrong if the teacher
    /// says that it means that answer. It is `None` if the teacher says that it does not.
    fn as_unwanted_stand_in(&self, spoken: &Spoken, run: usize, fault: Fault) -> Option<ValueOutcome> {
        let answer = spoken
            .stands_in_for
            .filter(|&answer| !self.is_wanted(answer, run) && !self.answers.all[answer].is_ignored)?;
        match self.ask_if_same(answer, &spoken.statement, fault.clone()).settled(self.teacher) {
            ValueOutcome::Right => Some(ValueOutcome::Wrong(fault)),
            ValueOutcome::Wrong(_) => None,
            unanswered @ ValueOutcome::Ask(_) => Some(unanswered),
        }
    }

    /// Whether `shown` repeats the inputs in the order in which the solution's `answer` does.
    fn keeps_the_order(&self, answer: &Answer, shown: &Statement, run: usize) -> bool {
        match (&answer.statement.first[self.pages[run].case], &shown.first[run]) {
            (Some(wanted), Some(shown)) => have_same_order(&wanted.inputs, &shown.inputs),
            _ => true,
        }
    }

    /// Whether `shown` repeats only some of the inputs in an `answer` that has nothing else to tell it from its rivals, as
    /// "Dear Amy Pond" has beside "Dear Ms. Pond".
    fn lacks_a_telling_input(&self, answer: &Answer, shown: &Statement, run: usize) -> bool {
        let (Some(wanted), Some(shown)) = (&answer.statement.first[self.pages[run].case], &shown.first[run]) else {
            return false;
        };
        let rivals = answer.rivals.iter().flat_map(|&rival| self.answers.all[rival].statement.first.iter().flatten());
        let has_more_than_a_rival = rivals.into_iter().any(|rival| rival.inputs.len() < wanted.inputs.len());
        !answer.has_words_of_its_own && has_more_than_a_rival && (1..wanted.inputs.len()).contains(&shown.inputs.len())
    }

    fn ask_about_the_order(&self, answer: &Answer, shown: &Statement, run: usize) -> ValueOutcome {
        let text = format!(
            "The solution says {} where the program says {}, with the inputs the other way round. Is that the same?",
            answer.quoted(),
            quoted(&shown.text)
        );
        let mut fault = self.fault(Some(answer), shown, run);
        fault.message += " with the inputs the other way round";
        ValueOutcome::ask(text, Likely::Unknown, fault)
    }

    /// The statements of `run` that make an answer which it must not have, and how surely.
    fn unwanted(&self, run: usize) -> Vec<(&Spoken, Reading)> {
        let mut unwanted = Vec::new();
        for spoken in self.spoken_in(run).filter(|spoken| !spoken.statement.is_prompt) {
            let is_also_wanted = spoken.readings.iter().any(|(answer, _)| self.is_wanted(*answer, run));
            let reading = spoken.readings.iter().find(|(answer, _)| !self.answers.all[*answer].is_ignored);
            if !is_also_wanted && let Some((_, reading)) = reading {
                unwanted.push((spoken, *reading));
            }
        }
        unwanted
    }

    /// Whether `run` ends in just what the solution says in other cases, and not in this one.
    pub fn gives_another_answer(&self, run: usize) -> bool {
        self.unwanted(run).iter().any(|(Spoken { statement, .. }, reading)| {
            *reading == Reading::Plain && !statement.is_steady() && !statement.is_before_more_input
        })
    }

    /// The outcome of an answer that no statement of `run` makes in a closed form.
    fn of_missing(&self, number: usize, run: usize, has_spare_numbers: bool) -> ValueOutcome {
        let answer = &self.answers.all[number];
        let mut unread: Vec<&Spoken> = self.spoken_in(run).filter(|spoken| spoken.readings.is_empty()).collect();
        unread.retain(|spoken| !spoken.statement.is_steady() || self.pages.len() == 1 || answer.statement.is_steady());
        unread.retain(|spoken| !self.is_usual_without(number, spoken));
        unread.sort_by_key(|spoken| (spoken.statement.is_prompt, spoken.stands_in_for != Some(number)));
        let stand_in =
            unread.first().filter(|spoken| spoken.stands_in_for == Some(number) && !spoken.statement.is_prompt);
        if let Some((spoken, _)) = self.unwanted(run).first() {
            if !self.keeps_the_order(answer, &spoken.statement, run) {
                return self.ask_about_the_order(answer, &spoken.statement, run);
            }
            // A further sentence, or a number, may turn what the plain one says.
            if stand_in.is_none() && !(spoken.statement.is_steady() && has_spare_numbers) {
                return ValueOutcome::Wrong(self.fault(Some(answer), &spoken.statement, run));
            }
        }
        if let Some(spoken) = unread.first() {
            let fault = self.fault(Some(answer), &spoken.statement, run);
            let as_other = self.as_unwanted_stand_in(spoken, run, fault.clone());
            return as_other.unwrap_or_else(|| self.ask_if_same(number, &spoken.statement, fault));
        }
        let instead = match self.only_sentence(run) {
            Some(only) => format!("says {} whatever the input", quoted(&only.text)),
            None => "does not".to_owned(),
        };
        let fault = fault(format!("{}, and yours {instead}", self.demand(answer, run)), None);
        // One sentence may give several answers, as "an urban address in Alberta" does.
        let has_its_words = |spoken: &&Spoken| {
            let words = spoken.statement.words();
            let is_changing = !spoken.statement.is_prompt && !spoken.statement.is_steady();
            is_changing && answer.required.iter().any(|word| words.contains(&word.as_str()))
        };
        if let Some(spoken) = self.spoken_in(run).find(has_its_words).filter(|_| answer.has_words_of_its_own) {
            return self.ask_if_same(number, &spoken.statement, fault);
        }
        if let Some(signs) = self.changing_signs(run) {
            return ValueOutcome::ask(is_that_the_same(&answer.quoted(), &quoted(signs)), Likely::Unknown, fault);
        }
        // A remark between two inputs may be one that the task does not ask for.
        let may_be_a_remark = answer.statement.is_before_more_input;
        if has_spare_numbers || may_be_a_remark || answer.is_beside_a_number || self.varies_by_echo(run) {
            let text = format!(
                "The solution says {}, and the program does not. Is that right too?",
                self.left_out_with(number)
            );
            return ValueOutcome::ask(text, Likely::Unknown, fault);
        }
        ValueOutcome::Wrong(fault)
    }

    /// The one line that `run` prints besides its prompts, if every run prints just that.
    fn only_sentence(&self, run: usize) -> Option<&Line> {
        let only = self.pages[run].statements().next()?;
        let says_only_that = |page: &Page| page.statements().map(|line| &line.text).eq([&only.text]);
        (self.pages.len() > 1 && self.pages.iter().all(says_only_that)).then_some(only)
    }

    /// A line of `run` that has no word and no number, such as "???", and that not every run has.
    fn changing_signs(&self, run: usize) -> Option<&str> {
        let is_in_every_run =
            |text: &str| self.pages.iter().all(|page| page.lines.iter().any(|line| line.text.trim() == text));
        let mut texts = self.pages[run].statements().map(|line| line.text.trim());
        texts.find(|text| !text.is_empty() && !text.contains(char::is_alphanumeric) && !is_in_every_run(text))
    }

    /// Whether `statement` is a piece of an answer that `run` must give, and that no other line of it has. A program may
    /// spread "Eaten by beasts. Game over." over two lines.
    fn is_a_piece_of_a_wanted_answer(&self, statement: &Statement, run: usize) -> bool {
        let piece = statement.words();
        let holds_it = |other: &Statement| other.words().windows(piece.len().max(1)).any(|words| words == piece);
        let mut answers = self.answers.all.iter().enumerate();
        answers.any(|(number, answer)| self.is_wanted(number, run) && holds_it(&answer.statement))
            && self.spoken_in(run).filter(|spoken| holds_it(&spoken.statement)).count() == 1
    }

    /// The answer with this `number`. If the program leaves out its rivals too, they are one question.
    fn left_out_with(&self, number: usize) -> String {
        let all = &self.answers.all;
        let is_made = |answer: usize| self.spoken.iter().any(|spoken| spoken.means(answer));
        let mut group: Vec<usize> = all[number].rivals.iter().copied().chain([number]).collect();
        group.retain(|&answer| all[answer].is_beside_a_number == all[number].is_beside_a_number);
        group.sort_unstable();
        if group.len() == 1 || group.iter().any(|&answer| is_made(answer)) {
            return all[number].quoted();
        }
        format!("{}, {} and the like", all[group[0]].quoted(), all[group[1]].quoted())
    }

    /// Whether `run` repeats some of several inputs and not all in their order, which may be its way to give the answer.
    fn varies_by_echo(&self, run: usize) -> bool {
        let page = &self.pages[run];
        let numbers = page.given_numbers();
        let mut inputs: Vec<String> = numbers.iter().map(|number| number.value.to_string()).collect();
        if inputs.is_empty() {
            inputs = page.given.iter().map(|line| line.trim().to_owned()).collect();
        }
        let sentences = statement::sentences(std::slice::from_ref(page));
        let mut repeated = sentences
            .iter()
            .filter(|sentence| !sentence.is_prompt)
            .flat_map(|sentence| sentence.first.iter().flatten());
        inputs.len() > 1 && repeated.any(|first| !first.inputs.is_empty() && first.inputs != inputs)
    }

    /// What is amiss with a run that makes every answer that it must.
    fn objections(&self, run: usize) -> Vec<ValueOutcome> {
        let mut objections = Vec::new();
        for (spoken, reading) in self.unwanted(run) {
            if self.is_a_piece_of_a_wanted_answer(&spoken.statement, run) {
                continue;
            }
            // "9 is greater than 3" for "3 is less than 9" has been asked about already.
            let mut unmade = (0..self.answers.all.len())
                .filter(|&answer| self.is_wanted(answer, run) && self.making(answer, run).is_none());
            if unmade.any(|answer| !self.keeps_the_order(&self.answers.all[answer], &spoken.statement, run)) {
                continue;
            }
            let fault = self.fault(None, &spoken.statement, run);
            let text = format!(
                "The program also says {} where the solution does not. Is that right too?",
                quoted(&spoken.statement.text)
            );
            objections.push(match reading {
                Reading::Plain if !spoken.statement.is_before_more_input => ValueOutcome::Wrong(fault),
                _ => ValueOutcome::ask(text, Likely::No, fault),
            });
        }
        for spoken in self.spoken_in(run).filter(|spoken| !spoken.statement.is_steady()) {
            objections.extend(self.as_unwanted_stand_in(spoken, run, self.fault(None, &spoken.statement, run)));
            objections.extend(self.as_needless_repeat(spoken, run));
        }
        objections.extend(self.of_lost_sentence(run));
        objections
    }

    /// The question about a sentence that the solution always says, and that the program says in other runs but not in this.
    fn of_lost_sentence(&self, run: usize) -> Option<ValueOutcome> {
        let is_lost = |wanted: &&Statement| {
            let has_it = |spoken: &Spoken| {
                spoken.statement.words().windows(wanted.words().len()).any(|words| words == wanted.words())
            };
            self.spoken.iter().any(|spoken| has_it(spoken) && spoken.readings.is_empty())
                && !self.spoken_in(run).any(has_it)
        };
        let says = quoted(&self.answers.steady.iter().find(is_lost)?.text);
        let text =
            format!("The solution always says {says}, and the program does so only in some cases. Is that right too?");
        Some(ValueOutcome::ask(text, Likely::No, fault(format!("it should also say {says}"), None)))
    }

    /// The question about a sentence that `run` has several times, word for word, where the solution has it once.
    fn as_needless_repeat(&self, spoken: &Spoken, run: usize) -> Option<ValueOutcome> {
        let statement = &spoken.statement;
        let is_repeated = statement.counts[run] > 1 && !statement.is_prompt && !statement.text.contains(['#', '…']);
        let is_wanted_once = self.answers.all.iter().enumerate().any(|(number, answer)| {
            spoken.means(number) && !answer.is_ignored && answer.statement.counts[self.pages[run].case] == 1
        });
        if !is_repeated || !is_wanted_once {
            return None;
        }
        let says = quoted(&statement.text);
        let text =
            format!("The program says {says} more than once where the solution says it once. Is that right too?");
        let place = statement.first[run].as_ref().map(|first| first.place);
        Some(ValueOutcome::ask(text, Likely::No, fault(format!("it should say {says} only once"), place)))
    }

    /// What is amiss with how often, and in which order, a run makes answers that the solution repeats.
    fn of_other_sequence(&self, run: usize, shown: &[(String, bool)]) -> ValueOutcome {
        let wanted = &self.answers.sequences[self.pages[run].case];
        let at = wanted.iter().zip(shown).take_while(|(wanted, shown)| wanted == shown).count();
        let in_words = |entry: Option<&(String, bool)>| match entry {
            Some((word, is_denied)) => quoted(&format!("{}{word}", if *is_denied { "not " } else { "" })),
            None => "nothing more".to_owned(),
        };
        let message = format!(
            "answer number {} should be {}, and yours is {}",
            at + 1,
            in_words(wanted.get(at)),
            in_words(shown.get(at))
        );
        let fault = fault(message, None);
        let mut statements = self.spoken_in(run).filter(|spoken| !spoken.statement.is_prompt);
        let is_all_verbatim = statements
            .all(|spoken| self.answers.all.iter().any(|answer| answer.statement.words() == spoken.statement.words()));
        let has_words_elsewhere = shown.len() > self.spoken_in(run).map(|spoken| spoken.statement.counts[run]).sum();
        if is_all_verbatim && !has_words_elsewhere {
            return ValueOutcome::Wrong(fault);
        }
        let text =
            "The program gives the solution's answers in another order, or another number of times. Is that right too?";
        ValueOutcome::ask(text.to_owned(), Likely::No, fault)
    }

    /// Whether the statements that stand in for repeated answers come as often as those do.
    fn of_stand_in_counts(&self, wanted: &[usize], run: usize) -> ValueOutcome {
        for &number in wanted {
            let answer = &self.answers.all[number];
            let count = answer.statement.counts[self.pages[run].case];
            if !self
                .spoken_in(run)
                .filter(|spoken| spoken.means(number))
                .any(|spoken| spoken.statement.counts[run] == count)
            {
                let text = format!(
                    "The program gives its answer for {} another number of times. Is that right too?",
                    answer.quoted()
                );
                let message = format!("it should say {} {}", answer.quoted(), crate::text::plural(count, "time"));
                return ValueOutcome::ask(text, Likely::No, fault(message, None));
            }
        }
        ValueOutcome::Right
    }

    /// Whether a run that makes each of the `wanted` answers makes them as often as the solution, and in its order.
    fn of_repeats(&self, wanted: &[usize], run: usize, shown: &[(String, bool)]) -> ValueOutcome {
        let by_counts = self.of_stand_in_counts(wanted, run);
        let sequence = &self.answers.sequences[self.pages[run].case];
        let is_all_read = wanted.iter().all(|&answer| self.making(answer, run).is_some());
        let is_reordered = shown.len() == sequence.len() && shown != sequence;
        if is_all_read && (is_reordered || !by_counts.is_right()) {
            self.of_other_sequence(run, shown)
        } else {
            by_counts
        }
    }

    /// The outcomes of `run`. With `has_spare_numbers`, it prints numbers that could stand for an answer, such as 1 and 0.
    pub fn outcomes(&self, run: usize, has_spare_numbers: bool) -> RunOutcomes {
        let all = &self.answers.all;
        let wanted: Vec<usize> =
            (0..all.len()).filter(|&answer| self.is_wanted(answer, run) && !all[answer].is_ignored).collect();
        let mut outcomes = RunOutcomes::default();
        if all.is_empty() {
            return outcomes;
        }
        let wanted_sequence = &self.answers.sequences[self.pages[run].case];
        let shown_sequence = self.answers.sequence_in(&self.pages[run]);
        let is_a_sequence = wanted.iter().any(|&answer| all[answer].statement.is_ever_repeated());
        if is_a_sequence && wanted_sequence.len() > 2 && shown_sequence == *wanted_sequence {
            outcomes.values = vec![ValueOutcome::Right; wanted.len()];
            return outcomes;
        }
        for &number in &wanted {
            outcomes.values.push(match self.making(number, run) {
                Some(spoken) if self.lacks_a_telling_input(&all[number], &spoken.statement, run) => {
                    self.ask_if_same(number, &spoken.statement, self.fault(Some(&all[number]), &spoken.statement, run))
                }
                Some(spoken) if self.keeps_the_order(&all[number], &spoken.statement, run) => ValueOutcome::Right,
                Some(spoken) => self.ask_about_the_order(&all[number], &spoken.statement, run),
                None => self.of_missing(number, run, has_spare_numbers).settled(self.teacher),
            });
        }
        if outcomes.values.iter().all(ValueOutcome::is_right) {
            let mut objections = self.objections(run);
            if is_a_sequence {
                objections.push(self.of_repeats(&wanted, run, &shown_sequence));
            }
            // To say both an answer and its opposite is to give none.
            match outcomes.values.last_mut() {
                Some(last) => *last = ValueOutcome::of_all(objections, self.teacher),
                None => outcomes.objections = objections,
            }
        }
        outcomes
    }
}
