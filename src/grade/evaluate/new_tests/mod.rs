//! Tests that the teacher has not written: other inputs, arguments and calls, with the solution's answers.

mod calls;
mod inputs;
mod kinds;
mod numbers;
mod patterns;

use anyhow::Result;

use self::kinds::KnownKinds;
use self::numbers::Strangeness;
use super::evaluation::evaluate;
use super::prepared::PreparedExercise;
use super::trials::Trials;
use crate::dice::Dice;
use crate::grade::check::calls::{Call, Calls};
use crate::grade::check::values::ValuesCheck;
use crate::grade::check::{Check, CheckContext, Stop};
use crate::grade::edits::{Constants, constants_in};
use crate::grade::judge::values::has_non_number;
use crate::grade::model::case::{Answer, Case, Secrecy};
use crate::grade::model::outcome::Outcome;
use crate::grade::model::problem::Problem;
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::spec::CustomExercise;
use crate::grade::syntax::Files;

/// Which new tests are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variety {
    /// Only those that the handout very likely allows.
    Ordinary,
    /// Zero, negative and very large numbers too.
    Any,
}

#[derive(Clone)]
pub enum Test {
    Case(Case),
    Call(Call),
}

#[derive(Clone)]
pub struct NewTest {
    pub test: Test,
    /// Whether the handout very likely allows it.
    pub is_ordinary: bool,
    /// What it has that none of the teacher's tests has, such as "a zero".
    pub new_kinds: Vec<String>,
}

#[derive(Default)]
pub struct NewTests<'a> {
    pub tests: Vec<NewTest>,
    checks: Vec<Box<dyn Check + 'a>>,
    /// The values judge reads all cases together, so the first check starts with this many of the teacher's.
    usual_count: usize,
}

impl NewTests<'_> {
    /// The outcome of each test for the program in `context`.
    pub fn outcomes(&self, context: &mut CheckContext<'_>) -> Result<Vec<Outcome>, Problem> {
        let checks: Vec<&dyn Check> = self.checks.iter().map(|check| check.as_ref() as &dyn Check).collect();
        let findings = evaluate(&checks, context, Stop::AfterAll)?.into_findings()?;
        Ok(findings.into_iter().skip(self.usual_count).map(|finding| finding.outcome).collect())
    }

    /// Why the program in `context` fails each test, where it surely does.
    pub fn faults(&self, context: &mut CheckContext<'_>) -> Result<Vec<Option<String>>, Problem> {
        let outcomes = self.outcomes(context)?;
        Ok(outcomes.iter().map(|outcome| outcome.failure().map(|fault| fault.message.clone())).collect())
    }
}

/// Those of `all` that students may see, unless there are none. A test that is made from a secret one could give it away.
fn shown_or_all<T>(all: &[T], is_secret: impl Fn(&T) -> bool) -> Vec<&T> {
    let shown: Vec<&T> = all.iter().filter(|test| !is_secret(test)).collect();
    if shown.is_empty() { all.iter().collect() } else { shown }
}

/// The positions of the arguments that differ among `cases`, and are neither options nor the names of files.
fn changing_arguments(cases: &[&Case]) -> Vec<usize> {
    let first = cases[0];
    let is_a_value = |case: &&Case, position: usize| {
        let argument = &case.args[position];
        !case.files.contains_key(argument) && (!argument.starts_with('-') || argument.parse::<f64>().is_ok())
    };
    let changes = |&position: &usize| {
        cases.iter().all(|case| is_a_value(case, position))
            && (first.args[position].parse::<f64>().is_ok()
                || cases.iter().any(|case| case.args[position] != first.args[position]))
    };
    (0..first.args.len()).filter(changes).collect()
}

/// Up to `count` cases without answers, which differ from `usual` ones in their input or their arguments.
fn varied_cases(usual: &[Case], constants: &Constants, count: usize, dice: &mut Dice) -> Vec<(Strangeness, Case)> {
    let shown = shown_or_all(usual, |case| case.secrecy == Secrecy::Secret);
    let Some(&first) = shown.first() else { return Vec::new() };
    let new_case = Case { weight: 1.0, secrecy: Secrecy::Public, ..first.clone() };
    let mut varied = Vec::new();
    let with_the_same_arguments = shown.iter().filter(|case| case.args == first.args && case.files == first.files);
    let inputs: Vec<&str> =
        with_the_same_arguments.map(|case| case.input.as_str()).filter(|input| !input.trim().is_empty()).collect();
    if !inputs.is_empty() {
        let others = inputs::variations(&inputs, constants, count, dice).into_iter();
        varied.extend(others.map(|(strangeness, input)| (strangeness, Case { input, ..new_case.clone() })));
    }
    let alike: Vec<&Case> = shown.into_iter().filter(|case| case.args.len() == first.args.len()).collect();
    let positions = changing_arguments(&alike);
    if !positions.is_empty() {
        let as_lines = |case: &&Case| positions.iter().map(|&position| format!("{}\n", case.args[position])).collect();
        let texts: Vec<String> = alike.iter().map(as_lines).collect();
        for (strangeness, text) in
            inputs::variations(&texts.iter().map(String::as_str).collect::<Vec<_>>(), constants, count, dice)
        {
            let mut case = new_case.clone();
            for (&position, line) in positions.iter().zip(text.lines()) {
                line.clone_into(&mut case.args[position]);
            }
            varied.push((strangeness, case));
        }
    }
    varied.sort_by_key(|(strangeness, _)| *strangeness);
    varied
}

/// At most `count` of `all`, spread evenly over those of the wanted `variety`. The first is the simplest, and is kept.
fn chosen<T>(mut all: Vec<(Strangeness, T)>, count: usize, variety: Variety) -> Vec<(Strangeness, T)> {
    all.retain(|(strangeness, _)| variety == Variety::Any || strangeness.is_ordinary());
    let total = all.len().max(1);
    let is_kept = |position: usize| position * count % total < count;
    all.into_iter().enumerate().filter(|(position, _)| is_kept(*position)).map(|(_, test)| test).collect()
}

impl<'a> PreparedExercise<'a> {
    /// The trials of the program in `files` on its checks. See [`Trials::start`].
    pub fn trials(&self, files: &Files, runs_too_long: bool) -> Result<Trials<'_>, Problem> {
        Trials::start(&self.builder, &self.stems, self.settings, self.checks(), files, runs_too_long)
    }

    /// The trials of the solution, if there is one.
    pub fn solution_trials(&self) -> Result<Option<Trials<'_>>> {
        let Some(files) = self.exercise.solution_files()? else { return Ok(None) };
        Ok(Some(self.trials(&files, false)?))
    }

    /// Whether it has inputs or calls that can be varied, and a solution to answer them.
    pub fn can_have_new_tests(&self) -> bool {
        let can_be_varied = |custom: &CustomExercise| {
            custom.reference.is_some() && (custom.has_fixed_inputs() || !custom.calls.is_empty())
        };
        self.exercise.custom().is_some_and(can_be_varied) && !self.has_teachers_faulty_versions()
    }

    /// Whether students hand in tests that must catch the teacher's own faulty versions, whatever the calls are.
    pub fn has_teachers_faulty_versions(&self) -> bool {
        self.exercise.config.student_tests && !self.exercise.wrong_answer_paths().is_empty()
    }

    fn add_cases(&self, new: &mut NewTests<'a>, usual: Vec<Case>, further: Vec<(Strangeness, Case)>) -> Result<()> {
        if further.is_empty() {
            return Ok(());
        }
        let mut cases = if self.settings.judge == Judge::Values { usual } else { Vec::new() };
        new.usual_count = cases.len();
        for (strangeness, case) in further {
            cases.push(case.clone());
            new.tests.push(NewTest {
                test: Test::Case(case),
                is_ordinary: strangeness.is_ordinary(),
                new_kinds: Vec::new(),
            });
        }
        new.checks.push(match self.settings.judge {
            Judge::Values => Box::new(ValuesCheck::new(self.exercise.values_judge(cases, self.settings)?)),
            _ => Box::new(self.exercise.exact_check(cases, self.settings, self.builder.workspace)?),
        });
        Ok(())
    }

    /// The cases that the exercise's own generator makes from another seed.
    pub fn generated_tests(&self, count: usize) -> Result<NewTests<'a>> {
        let other_settings =
            Settings { seed: self.settings.seed.wrapping_add(1), cases: count, ..self.settings.clone() };
        let mut cases = self.exercise.cases(&other_settings, self.builder.workspace)?;
        cases.retain(|case| case.secrecy == Secrecy::Generated);
        let mut new = NewTests::default();
        let usual = self.exercise.cases(self.settings, self.builder.workspace)?;
        self.add_cases(&mut new, usual, cases.into_iter().map(|case| (Strangeness::Alike, case)).collect())?;
        Ok(new)
    }

    /// Up to `count` cases and as many calls, which are like the teacher's. What the `solution` cannot answer quickly, or
    /// answers with "NaN", is taken to be no input of the task.
    pub fn varied_tests(&self, solution: &Trials<'_>, count: usize, variety: Variety) -> Result<NewTests<'a>> {
        let Self { exercise, settings, builder, .. } = self;
        let mut new = NewTests::default();
        let Some(custom) = exercise.custom() else { return Ok(new) };
        let constants = constants_in(&solution.files);
        let mut dice = Dice::new(settings.seed);
        let drawn_count = if variety == Variety::Any { count } else { 4 * count };
        if custom.has_fixed_inputs()
            && let Some(mut program) = custom.solution(settings, builder.workspace)?
        {
            program.limits = settings.limits(0);
            program.limits.cpu = program.limits.cpu.min(solution.cpu_limit() / 2);
            let usual = exercise.cases(settings, builder.workspace)?;
            let may_be_no_number = usual.iter().any(|case| has_non_number(case.answer.text()));
            let mut further = Vec::new();
            for (strangeness, mut case) in
                chosen(varied_cases(&usual, &constants, drawn_count, &mut dice), count, variety)
            {
                case.name = format!("new-{}", further.len() + 1);
                if let Ok(answer) = custom.answer_of(&program, &case, settings)
                    && (may_be_no_number || !has_non_number(&answer))
                {
                    further.push((strangeness, Case { answer: Answer::Text(answer), ..case }));
                }
            }
            let known_kinds = KnownKinds::of(usual.iter().map(|case| case.input.as_str()), &constants);
            self.add_cases(&mut new, usual, further)?;
            for new_test in new.tests.iter_mut().filter(|new_test| new_test.is_ordinary) {
                if let Test::Case(case) = &new_test.test {
                    new_test.new_kinds = known_kinds.new_in(&case.input);
                }
            }
        }
        let texts: Vec<&str> =
            shown_or_all(&custom.calls, |call| call.is_hidden).iter().map(|call| call.text.as_str()).collect();
        if !texts.is_empty() {
            let varied = chosen(calls::variations(&texts, &constants, drawn_count, &mut dice), count, variety);
            self.add_calls(&mut new, solution, &varied)?;
        }
        Ok(new)
    }

    fn add_calls(&self, new: &mut NewTests<'a>, solution: &Trials<'_>, varied: &[(Strangeness, String)]) -> Result<()> {
        let read =
            |(number, (_, line)): (usize, &(Strangeness, String))| Call::read(number.to_string(), false, line).ok()?;
        let calls = varied.iter().enumerate().filter_map(read).collect();
        let mut check =
            Calls { calls, tolerance: self.exercise.config.tolerance(), language: None, settings: self.settings };
        solution.with_context(&solution.files, |context| check.keep_answerable(context))?;
        for call in &check.calls {
            let (strangeness, _) = varied[call.name.parse::<usize>()?];
            new.tests.push(NewTest {
                test: Test::Call(call.clone()),
                is_ordinary: strangeness.is_ordinary(),
                new_kinds: Vec::new(),
            });
        }
        if !check.calls.is_empty() {
            new.checks.push(Box::new(check));
        }
        Ok(())
    }
}
