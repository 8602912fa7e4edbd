//! Finds how a program wants a case's values typed. Any way that gives the right values is a right way, except that
//! values change places only where the program's own questions say so.

use super::{Run, Values};
use crate::grade::check::runner::ProgramRunner;
use crate::grade::dialogue::clerk::Style;
use crate::grade::dialogue::fields::{self, Form, Order};
use crate::grade::judge::finding::Finding;
use crate::grade::model::problem::Problem;
use crate::grade::model::results::Verdict;

/// What may answer a question that the solution does not ask, and how many such questions there may be.
const ASIDES: [&str; 5] = ["Ada", "1", "y", "", "2"];
const MOST_ASIDES: usize = 3;
/// A reply of the wrong kind can set a loop spinning, but each such try costs the whole time limit.
const MOST_HOPELESS: usize = 2;
/// How many of the styles that go smoothly on one case are tried on all.
const MOST_TRIED_IN_FULL: usize = 6;

/// The best so far.
struct Tried {
    style: Style,
    runs: Vec<Run>,
    findings: Vec<Finding>,
}

impl Tried {
    fn is_right(&self) -> bool {
        self.findings.iter().all(|finding| finding.verdict() == Verdict::Accepted)
    }

    fn merit(&self) -> (f64, usize, usize) {
        let of_case =
            |finding: &Finding| finding.earned.iter().sum::<f64>() + f64::from(finding.verdict() == Verdict::Accepted);
        let count = |test: fn(&Run) -> bool| self.runs.iter().filter(|run| test(run)).count();
        (
            self.findings.iter().map(of_case).sum(),
            count(|run| !run.is_troubled()),
            count(|run| run.unanswered.is_some()),
        )
    }
}

impl Values<'_> {
    fn try_style(&self, runner: &mut ProgramRunner<'_>, style: Style) -> Result<Tried, Problem> {
        let runs = self.play_all(runner, &style)?;
        Ok(Tried { findings: self.judge(&runs), style, runs })
    }

    fn keep_better(&self, runner: &mut ProgramRunner<'_>, best: &mut Tried, style: Style) -> Result<(), Problem> {
        let lines = |style: &Style| {
            self.fields.iter().map(|own| fields::lines(own, style.form, &style.order)).collect::<Vec<_>>()
        };
        let is_new = lines(&style) != lines(&best.style)
            || (&style.asides, style.is_literal) != (&best.style.asides, best.style.is_literal);
        if is_new && !best.is_right() && !best.runs.iter().all(Run::has_passed_a_limit) {
            let tried = self.try_style(runner, style)?;
            if tried.merit() > best.merit() {
                *best = tried;
            }
        }
        Ok(())
    }

    /// What its questions say of the order. They all show only if each value is typed by itself.
    fn asked_order(&self, runner: &mut ProgramRunner<'_>, style: &Style) -> Result<Option<Order>, Problem> {
        let count = fields::ordered(&self.fields);
        let mut probe = || self.play(runner, &Style { form: Form::Numbers, order: Vec::new(), ..style.clone() }, 0);
        (count > 0).then(|| Ok(fields::order(&self.fields[0], count, &probe()?.transcript))).transpose()
    }

    /// The styles under which the case at `probe` goes smoothly.
    fn smooth_styles(&self, runner: &mut ProgramRunner<'_>, base: &Tried, probe: usize) -> Result<Vec<Style>, Problem> {
        let (mut found, mut hopeless, mut typed) = (Vec::new(), 0, vec![base.runs[probe].transcript.typed()]);
        let mut open = vec![(base.style.clone(), base.runs[probe].asked.clone())];
        let forms = [Form::Lines, Form::Numbers].into_iter().chain(Form::OTHERS);
        let literal = Style { is_literal: true, ..base.style.clone() };
        let mut styles: Vec<Style> = forms.map(|form| Style { form, ..base.style.clone() }).chain([literal]).collect();
        styles.dedup_by_key(|style| (fields::lines(&self.fields[probe], style.form, &style.order), style.is_literal));
        for _ in 0..=MOST_ASIDES {
            for style in styles {
                let run = self.play(runner, &style, probe)?;
                hopeless += usize::from(run.has_passed_a_limit());
                if hopeless >= MOST_HOPELESS {
                    return Ok(found);
                } else if !run.is_troubled() && !typed.contains(&run.transcript.typed()) {
                    found.push(style);
                } else if !style.asides.is_empty() && open.last().is_none_or(|(_, asked)| run.asked.len() > asked.len())
                {
                    open.push((style, run.asked.clone()));
                }
                typed.push(run.transcript.typed());
            }
            // Next, one more of its questions is taken to be none of the task's.
            let Some((style, asked)) = open.pop().filter(|_| found.is_empty() || !base.runs[probe].has_values_left)
            else {
                break;
            };
            let is_the_solutions = |key: &&String| self.fields[probe].iter().any(|field| field.question.key == **key);
            let others = asked.iter().filter(|key| !style.asides.contains_key(*key) && !is_the_solutions(key)).take(2);
            let with = |key: &String, reply: &str| Style {
                asides: style.asides.clone().into_iter().chain([(key.clone(), reply.to_owned())]).collect(),
                ..style.clone()
            };
            styles = others.flat_map(|key| ASIDES.map(|reply| with(key, reply))).collect();
            open.clear();
        }
        Ok(found)
    }

    /// Whether all would be right if the first values changed places in some way.
    fn is_right_in_another_order(
        &self,
        runner: &mut ProgramRunner<'_>,
        best: &Tried,
        count: usize,
    ) -> Result<bool, Problem> {
        let orders: &[&[usize]] = match count {
            2 => &[&[1, 0]],
            3 => &[&[1, 0, 2], &[0, 2, 1], &[2, 1, 0], &[1, 2, 0], &[2, 0, 1]],
            _ => &[],
        };
        for order in orders {
            if self.try_style(runner, Style { order: order.to_vec(), ..best.style.clone() })?.is_right() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn in_best_style(&self, runner: &mut ProgramRunner<'_>) -> Result<Vec<Finding>, Problem> {
        let asked = self.asked_order(runner, &Style::default())?;
        let is_sure = |order: &&Order| order.named == order.places.len();
        let sure = asked.as_ref().filter(is_sure).map(|order| order.places.clone());
        let mut best = self.try_style(runner, Style { order: sure.clone().unwrap_or_default(), ..Style::default() })?;
        let numbers = Style { form: Form::Numbers, ..best.style.clone() };
        self.keep_better(runner, &mut best, numbers)?;
        if let Some(order) = asked.as_ref().filter(|_| sure.is_none()) {
            for form in [Form::Lines, Form::Numbers].into_iter().filter(|_| !order.places.is_sorted()) {
                self.keep_better(runner, &mut best, Style { form, order: order.places.clone(), ..Style::default() })?;
            }
        }
        if best.runs.iter().any(|run| run.asked.iter().any(|key| key.contains("comma"))) {
            let commas = Style { form: Form::Lists(","), ..best.style.clone() };
            self.keep_better(runner, &mut best, commas)?;
        }
        let is_troubled =
            |at: &usize| best.runs[*at].is_troubled() && best.findings[*at].verdict() != Verdict::Accepted;
        let troubled: Vec<usize> = (0..best.runs.len()).filter(is_troubled).collect();
        if let Some(&probe) = troubled
            .iter()
            .max_by_key(|at| self.fields[**at].len().min(3))
            .filter(|_| 2 * troubled.len() >= best.runs.len())
        {
            for mut style in self.smooth_styles(runner, &best, probe)?.into_iter().take(MOST_TRIED_IN_FULL) {
                if !style.asides.is_empty() && !best.is_right() {
                    style.order = self.asked_order(runner, &style)?.map_or(Vec::new(), |order| order.places);
                }
                // A made-up number could be what a wrong answer is made from, so it must earn points to be kept.
                if style.asides.is_empty() {
                    self.keep_better(runner, &mut best, style)?;
                } else if !best.is_right() {
                    let tried = self.try_style(runner, style)?;
                    best = if tried.merit().0 > best.merit().0
                        || tried.style.asides.values().all(|reply| reply == ASIDES[0]) && tried.merit() > best.merit()
                    {
                        tried
                    } else {
                        best
                    };
                }
            }
        }
        if let Some(order) = asked.filter(|order| order.named == 0 && order.has_own_questions && !best.is_right())
            && !best.runs.iter().any(Run::has_passed_a_limit)
            && self.is_right_in_another_order(runner, &best, order.places.len())?
        {
            for finding in best.findings.iter_mut().filter(|finding| finding.verdict() != Verdict::Accepted) {
                finding.outcome = crate::grade::model::outcome::Outcome::unclear(
                    "it is right if it asks for its values in another order, and no known word of its questions says whether it does; [words] can",
                );
            }
        }
        Ok(best.findings)
    }
}
