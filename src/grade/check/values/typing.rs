//! Finds how a program wants a case's values typed. The case's lines as they are come first. Any other way that gives
//! the right values is a right way too, except that values change places only where the program's prompts say so.

use super::recording::Recording;
use crate::grade::check::cases::Skipper;
use crate::grade::check::context::Stop;
use crate::grade::check::runner::ProgramRunner;
use crate::grade::dialogue::fields::Layout;
use crate::grade::dialogue::order::{self, Order};
use crate::grade::dialogue::{self, CaseScript, DialogueSummary, Fit, ReplyChoices, Talker, Typing};
use crate::grade::judge::finding::Finding;
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::judge::values::{self, ValuesJudge};
use crate::grade::model::outcome::{Outcome, QuestionKind};
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;
use crate::grade::model::run::{Ending, RunInput};
use crate::grade::reading::transcript::{End, Role};
use crate::grade::sandbox::{Invocation, Ran};

/// The most runs that are spent on learning one program's dialogue.
const MOST_TRIES: usize = 30;
/// After this many runs that used up their time, no other way of typing is tried.
const MOST_TIME_OUTS: usize = 3;

/// All the cases, typed in one way.
struct Attempt {
    typing: Typing,
    replies: ReplyChoices,
    runs: Vec<RecordedRun>,
    findings: Vec<Finding>,
}

pub struct Typist<'a, 'r> {
    pub judge: &'a ValuesJudge,
    pub runner: &'a mut ProgramRunner<'r>,
    pub randomness: u64,
    pub time_outs: usize,
}

impl Attempt {
    fn is_right(&self) -> bool {
        self.findings.iter().all(Finding::is_right)
    }

    /// How many cases are right, or only wait for a question about their wording.
    fn cases_without_fault(&self) -> usize {
        let has_no_fault = |finding: &&Finding| match &finding.outcome {
            Outcome::Right => true,
            Outcome::Ask(question) => question.kind == QuestionKind::UnclearOutput,
            Outcome::Wrong(_) => false,
        };
        self.findings.iter().filter(has_no_fault).count()
    }

    /// Whether the grader has typed something of its own, other than to leave.
    fn has_made_up_replies(&self) -> bool {
        let mut turns = self.runs.iter().flat_map(|run| &run.transcript).flat_map(|transcript| &transcript.turns);
        turns.any(|turn| !matches!(turn.role, Role::Move(_) | Role::Leave))
    }
}

fn has_timed_out(run: &RecordedRun) -> bool {
    matches!(run.output.ending, Ending::Cpu | Ending::Asleep)
}

/// How many of the lines that were typed in `run` were asked for.
fn count_prompts(run: &RecordedRun) -> usize {
    let turns = run.transcript.iter().flat_map(|transcript| &transcript.turns);
    turns.filter(|turn| !turn.said.trim().is_empty()).count()
}

impl Typist<'_, '_> {
    fn start(&mut self, invocation: Invocation<'_>, case: usize) -> Result<Ran, Problem> {
        let ran = self.runner.run(invocation, &self.judge.limits(case))?;
        self.runner.excuse_conversation(&ran)?;
        Ok(ran)
    }

    fn play(
        &mut self,
        case: usize,
        typing: &Typing,
        replies: &ReplyChoices,
    ) -> Result<(RecordedRun, DialogueSummary), Problem> {
        let judge = self.judge;
        let randomness = self.randomness;
        let given = RunInput { randomness, ..judge.io_options.run_input(&judge.cases[case]) };
        let recording = Recording { given, file_names: &judge.expected.file_names };
        let (run, summary) = if values::is_piped(&judge.cases[case]) {
            (recording.piped(|invocation| self.start(invocation, case))?, DialogueSummary::default())
        } else {
            let make_talker = || {
                Talker::new(
                    Box::new(CaseScript::new(&judge.fields[case], &judge.unread_lines[case], typing)),
                    replies,
                    &judge.io_options,
                    randomness,
                )
            };
            let (talker, run) = recording.at_a_terminal(make_talker, |invocation| self.start(invocation, case))?;
            let summary = run.transcript.as_ref().map(|transcript| talker.conclude(transcript));
            (run, summary.unwrap_or_default())
        };
        self.time_outs += usize::from(has_timed_out(&run));
        Ok((run, summary))
    }

    /// Plays every case, unless the program keeps running out of time.
    fn attempt(&mut self, typing: Typing, replies: ReplyChoices) -> Result<Attempt, Problem> {
        let mut runs = Vec::new();
        let mut skipper = Skipper::new(Stop::AfterAll);
        while runs.len() < self.judge.cases.len() && skipper.reason_to_skip().is_none() {
            let (run, _) = self.play(runs.len(), &typing, &replies)?;
            skipper.record(if has_timed_out(&run) { Verdict::TimeLimit } else { Verdict::Accepted });
            runs.push(run);
        }
        let mut findings = self.judge.judge(&runs);
        let skipped = Finding::wrong(Verdict::Skipped, skipper.reason_to_skip().unwrap_or_default());
        findings.resize(self.judge.cases.len(), skipped);
        Ok(Attempt { typing, replies, runs, findings })
    }

    /// The cases that were not right, and in which other replies might have done better.
    fn troubled_cases(&self, attempt: &Attempt) -> Vec<usize> {
        let is_troubled = |case: &usize| values::is_troubled(&attempt.runs[*case], &self.judge.fields[*case]);
        (0..attempt.runs.len()).filter(is_troubled).filter(|&case| !attempt.findings[case].is_right()).collect()
    }

    /// The layouts that differ from each other in some case.
    fn distinct_layouts(&self) -> Vec<Layout> {
        let mut layouts = Layout::ALL.to_vec();
        let mut seen = Vec::new();
        layouts.retain(|layout| {
            let lines: Vec<_> = self.judge.fields.iter().map(|fields| layout.lines(fields, &[])).collect();
            let is_new = !seen.contains(&lines);
            seen.push(lines);
            is_new
        });
        layouts
    }

    /// The order that the program's prompts ask for in `attempt`, if that is not the solution's.
    fn other_order(&self, attempt: &Attempt) -> Option<Order> {
        let count = order::count_labelled(&self.judge.fields);
        let order = Order::asked_in(attempt.runs.first()?.transcript.as_ref()?, &self.judge.fields[0][..count]);
        let typed_order = match &attempt.typing {
            Typing::Adapted { order, .. } if !order.is_empty() => order.clone(),
            _ => (0..count).collect(),
        };
        if order.fields == typed_order { None } else { Some(order) }
    }

    /// How much of the task one run shows, as far as can be told without the others.
    fn fit(&self, case: usize, run: &RecordedRun) -> Fit {
        let Some(transcript) = &run.transcript else { return Fit::Nothing };
        let answer: String = transcript.said_after_the_moves().collect();
        if has_timed_out(run) {
            Fit::Hopeless
        } else if transcript.end != End::Own || answer.trim().is_empty() {
            Fit::Nothing
        } else if self.judge.expected.may_be_in(case, &transcript.printed()) {
            Fit::Right
        } else {
            Fit::Wrong
        }
    }

    fn may_try_more(&self, best: &Attempt) -> bool {
        !best.is_right() && self.time_outs < MOST_TIME_OUTS
    }

    /// Plays every case in another way, and keeps that in `best` if it is better. A reply that is made up may be what
    /// a wrong answer is made from, so to run more smoothly with one is not enough.
    fn keep_better(&mut self, best: &mut Attempt, typing: Typing, replies: ReplyChoices) -> Result<(), Problem> {
        let attempt = self.attempt(typing, replies)?;
        let is_smoother = self.troubled_cases(&attempt).len() < self.troubled_cases(best).len()
            && (best.has_made_up_replies() || !attempt.has_made_up_replies());
        if (attempt.cases_without_fault(), is_smoother) > (best.cases_without_fault(), false) {
            *best = attempt;
        }
        Ok(())
    }

    /// Types the rest of each case too, if the program fails one of which the solution reads only a part. It may read
    /// all its input before it answers.
    fn offer_unread_lines(&mut self, best: &mut Attempt) -> Result<(), Problem> {
        let mut cases = best.findings.iter().zip(&self.judge.unread_lines);
        if self.may_try_more(best) && cases.any(|(finding, unread)| !finding.is_right() && !unread.is_empty()) {
            self.keep_better(best, Typing::WithUnreadLines, ReplyChoices::default())?;
        }
        Ok(())
    }

    /// Types each number on a line of its own if the program then asks for them one by one. `Scanner` and `scanf` take
    /// several from one line, and the prompts for the later ones would run into the answer.
    fn answer_each_prompt(&mut self, best: &mut Attempt) -> Result<(), Problem> {
        let typing = Typing::Adapted { order: Vec::new(), layouts: vec![Layout::Numbers] };
        let fields = &self.judge.fields[0];
        if best.typing != Typing::AsWritten || Layout::Numbers.lines(fields, &[]) == Layout::Lines.lines(fields, &[]) {
            return Ok(());
        }
        let (run, _) = self.play(0, &typing, &ReplyChoices::default())?;
        if values::is_troubled(&run, fields) || count_prompts(&run) <= count_prompts(&best.runs[0]) {
            return Ok(());
        }
        let attempt = self.attempt(typing, ReplyChoices::default())?;
        if !attempt.has_made_up_replies() && attempt.cases_without_fault() >= best.cases_without_fault() {
            *best = attempt;
        }
        Ok(())
    }

    /// Types the values in the order that the program's prompts ask for, if that is another.
    fn follow_the_prompts(&mut self, best: &mut Attempt) -> Result<(), Problem> {
        let Some(order) = self.other_order(best) else { return Ok(()) };
        let is_known = order.is_known();
        let typing = Typing::Adapted { order: order.fields, layouts: self.distinct_layouts() };
        let replies = best.replies.clone();
        if is_known {
            *best = self.attempt(typing, replies)?;
        } else if self.may_try_more(best) {
            self.keep_better(best, typing, replies)?;
        }
        Ok(())
    }

    /// Learns other replies on one of the `troubled` cases.
    fn learn(&mut self, troubled: &[usize], typing: &Typing) -> Result<ReplyChoices, Problem> {
        let case = troubled.iter().copied().max_by_key(|&case| self.judge.fields[case].len().min(3)).unwrap_or(0);
        dialogue::learn(&ReplyChoices::default(), MOST_TRIES, |replies| {
            let (run, summary) = self.play(case, typing, replies)?;
            Ok((self.fit(case, &run), summary))
        })
    }

    /// Whether the words of the program's prompts suggest other replies than those that it got in `attempt`.
    fn suggests_other_replies(&mut self, attempt: &Attempt, typing: &Typing) -> Result<bool, Problem> {
        let case =
            attempt.findings.iter().position(|finding| !finding.is_right()).unwrap_or(0).min(attempt.runs.len() - 1);
        let (run, _) = self.play(case, typing, &ReplyChoices::default())?;
        Ok(run.given.input != attempt.runs[case].given.input)
    }

    /// The findings under the way of typing that suits the program best.
    pub fn findings(&mut self) -> Result<Vec<Finding>, Problem> {
        let mut best = self.attempt(Typing::AsWritten, ReplyChoices::default())?;
        self.offer_unread_lines(&mut best)?;
        let mut adapted = Typing::Adapted { order: Vec::new(), layouts: self.distinct_layouts() };
        if self.may_try_more(&best) && self.suggests_other_replies(&best, &adapted)? {
            let attempt = self.attempt(adapted.clone(), ReplyChoices::default())?;
            // A program that takes every line as it is written, and gets some case right, needs no made-up reply.
            let takes_lines_as_written =
                self.troubled_cases(&best).is_empty() && best.findings.iter().any(Finding::is_right);
            let wins_a_tie = !(takes_lines_as_written && attempt.has_made_up_replies());
            if (attempt.cases_without_fault(), wins_a_tie) > (best.cases_without_fault(), false) {
                best = attempt;
            }
        }
        if self.may_try_more(&best) {
            self.answer_each_prompt(&mut best)?;
        }
        self.follow_the_prompts(&mut best)?;
        let troubled = self.troubled_cases(&best);
        if self.may_try_more(&best) && 2 * troubled.len() >= best.runs.len() {
            if matches!(best.typing, Typing::Adapted { .. }) {
                adapted = best.typing.clone();
            }
            let replies = self.learn(&troubled, &adapted)?;
            if replies != ReplyChoices::default() {
                self.keep_better(&mut best, adapted, replies)?;
                self.follow_the_prompts(&mut best)?;
            }
        }
        Ok(best.findings)
    }
}
