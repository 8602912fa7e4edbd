//! Turns the recorded runs of one program into a finding for each case.

use super::alignment::{Dialogue, Misalignment, needless_prompt};
use super::outputs::{ExpectedOutputs, Shown};
use super::settings::ValueSettings;
use super::value_outcome::{Likely, ValueOutcome, count_faults, fault, quoted, shared_question};
use crate::grade::dialogue::fields::{self, Field};
use crate::grade::dialogue::{IoOptions, order};
use crate::grade::judge::crash;
use crate::grade::judge::finding::Finding;
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::model::case::Case;
use crate::grade::model::confinement::Limits;
use crate::grade::model::outcome::{Fault, Outcome, Question, QuestionKind};
use crate::grade::model::results::{Evidence, OpenQuestion, TeacherAnswers, Verdict};
use crate::grade::model::settings::{Judge, Settings};
use crate::grade::model::visible;
use crate::grade::reading::transcript::{END_OF_INPUT, End, Role, TYPED, Transcript};

/// What was right before a crash keeps its points, less this share.
const FORFEIT: f64 = 0.1;
const SHOWN_BYTES: usize = 4000;
/// How many of a run's faults its message tells.
const MOST_TOLD: usize = 3;

pub struct ValuesJudge {
    /// The answer of each case is the solution's transcript.
    pub cases: Vec<Case>,
    pub expected: ExpectedOutputs,
    /// What was typed to the solution in each case.
    pub fields: Vec<Vec<Field>>,
    /// The [`unread_lines`] of each case.
    pub unread_lines: Vec<Vec<String>>,
    pub io_options: IoOptions,
    teacher: TeacherAnswers,
    usual_limits: Limits,
    /// For each case, whether the solution's own output would be found at fault, so that nobody's can be for sure.
    is_misread: Vec<bool>,
}

/// The answer of a case whose `input` must be piped in, where the solution prints `output`.
pub fn piped_answer(input: &str, output: &str) -> String {
    let [open, close] = TYPED;
    format!("{open}{input}{END_OF_INPUT}{close}\n{output}")
}

/// What the solution prints, if the input of `case` is piped in. A terminal ends every line, so it cannot show that the
/// input's last line has no end.
fn piped_output(case: &Case) -> Option<&str> {
    case.answer.text().strip_prefix(&piped_answer(&case.input, "")).filter(|_| !case.input.is_empty())
}

pub fn is_piped(case: &Case) -> bool {
    piped_output(case).is_some()
}

fn solutions_transcript(case: &Case, io_options: &IoOptions) -> Transcript {
    match piped_output(case) {
        Some(output) => Transcript { tail: output.to_owned(), ..Transcript::default() },
        None => Transcript::read(case.answer.text(), &io_options.run_input(case).input),
    }
}

/// The lines of `case` that come after the last one that the solution reads.
fn unread_lines(case: &Case, io_options: &IoOptions) -> Vec<String> {
    if is_piped(case) {
        return Vec::new();
    }
    let read_count = solutions_transcript(case, io_options).turns.len();
    io_options.run_input(case).input.trim_end().lines().skip(read_count).map(str::to_owned).collect()
}

/// How much of a run is right.
fn share(outcomes: &[ValueOutcome]) -> f64 {
    if outcomes.is_empty() {
        return 1.0;
    }
    outcomes.iter().filter(|outcome| outcome.is_right()).count() as f64 / outcomes.len() as f64
}

/// One fault that tells the first few of those in `outcomes`.
fn combined_fault(outcomes: &[ValueOutcome]) -> Option<Fault> {
    let mut faults: Vec<&Fault> = Vec::new();
    for outcome in outcomes {
        if let ValueOutcome::Wrong(fault) = outcome
            && faults.iter().all(|known| known.message != fault.message)
        {
            faults.push(fault);
        }
    }
    faults.first()?;
    let messages: Vec<&str> = faults.iter().take(MOST_TOLD).map(|fault| fault.message.as_str()).collect();
    Some(fault(messages.join("; "), faults.iter().find_map(|fault| fault.place)))
}

/// A finding that waits for the answers to `questions`.
fn waiting_for(questions: Vec<OpenQuestion>, question: Question) -> Finding {
    Finding { open_questions: questions, ..Finding::of(Outcome::Ask(question)) }
}

/// The finding that the values of a run come to, whatever its ending.
fn finding_of_values(outcomes: &[ValueOutcome]) -> Finding {
    let doubts: Vec<_> = outcomes.iter().filter_map(ValueOutcome::doubt).collect();
    let finding = match (doubts.first(), combined_fault(outcomes)) {
        (Some(first), _) => {
            let question = Question { place: first.fault.place, ..Question::new(&first.question.text) };
            waiting_for(doubts.iter().map(|doubt| doubt.question.clone()).collect(), question)
        }
        (None, Some(fault)) => Finding::of(Outcome::Wrong(fault)),
        (None, None) => Finding::right(),
    };
    Finding { earned: vec![share(outcomes)], ..finding }
}

/// The same finding, for a run that then crashed or passed a limit.
fn with_bad_ending(finding: Finding, failure: Fault, has_values: bool) -> Finding {
    match &finding.outcome {
        Outcome::Ask(question) => {
            let ending = visible::with_full_stop(&failure.message);
            let text = format!("The program {ending} Its output is in doubt too. {}", question.text);
            Finding { outcome: Outcome::Ask(Question { text, ..question.clone() }), ..finding }
        }
        Outcome::Right if has_values => {
            let message = format!("the values are right, but it {}", failure.message);
            Finding { outcome: Outcome::wrong(failure.verdict, message), forfeit: FORFEIT, ..finding }
        }
        Outcome::Right => Finding::of(Outcome::Wrong(failure)),
        Outcome::Wrong(_) => Finding { outcome: Outcome::Wrong(failure), ..finding },
    }
}

fn has_ended_badly(finding: &Finding) -> bool {
    matches!(&finding.outcome, Outcome::Wrong(fault) if fault.verdict != Verdict::WrongAnswer)
}

impl ValuesJudge {
    pub fn new(
        cases: Vec<Case>,
        file_names: &[String],
        io_options: IoOptions,
        value_settings: &ValueSettings,
        teacher: TeacherAnswers,
        settings: &Settings,
    ) -> Self {
        let transcripts: Vec<Transcript> = cases.iter().map(|case| solutions_transcript(case, &io_options)).collect();
        let mut solution = Vec::new();
        for (number, (case, transcript)) in cases.iter().zip(&transcripts).enumerate() {
            let is_typed = !transcript.turns.is_empty();
            solution.push(Shown::of(
                number,
                case,
                &io_options.run_input(case),
                &io_options.translated(transcript),
                is_typed,
                file_names,
            ));
        }
        let expected = ExpectedOutputs::learn(&solution, file_names, value_settings);
        let of_itself = expected.outcomes(&solution, &TeacherAnswers::new());
        // A solution need not show the decimals that the teacher requires of others.
        let may_fail_itself = value_settings.decimals.is_some();
        Self {
            is_misread: of_itself
                .iter()
                .map(|outcomes| !may_fail_itself && outcomes.iter().any(ValueOutcome::is_wrong))
                .collect(),
            fields: transcripts.iter().map(fields::fields).collect(),
            unread_lines: cases.iter().map(|case| unread_lines(case, &io_options)).collect(),
            usual_limits: Settings { judge: Judge::Values, ..settings.clone() }.limits(0),
            cases,
            expected,
            io_options,
            teacher,
        }
    }

    pub fn limits(&self, case: usize) -> Limits {
        // Reading costs far more than printing, so an endless loop is cut sooner than it is for a plain comparison.
        Limits { output: 8 * self.cases[case].answer.text().len() + (64 << 10), ..self.usual_limits }
    }

    fn shown(&self, case: usize, transcript: &Transcript, is_typed: bool) -> Shown {
        let given = self.io_options.run_input(&self.cases[case]);
        Shown::of(
            case,
            &self.cases[case],
            &given,
            &self.io_options.translated(transcript),
            is_typed,
            &self.expected.file_names,
        )
    }

    /// The outcomes of each run. After the grader has tried to leave, a program may give the rest of its answer or start
    /// again, so the runs are read both with and without that part.
    fn outcomes(&self, transcripts: &[&Transcript], teacher: &TeacherAnswers) -> Vec<Vec<ValueOutcome>> {
        let mut whole = Vec::new();
        let mut before_leaving = Vec::new();
        for (case, &transcript) in transcripts.iter().enumerate() {
            let is_typed = !self.fields[case].is_empty();
            whole.push(self.shown(case, transcript, is_typed));
            before_leaving.push(self.shown(case, transcript.before_leaving().as_ref().unwrap_or(transcript), is_typed));
        }
        let of_whole = self.expected.outcomes(&whole, teacher);
        if transcripts.iter().all(|transcript| transcript.count(Role::Leave) == 0) {
            return of_whole;
        }
        let of_start = self.expected.outcomes(&before_leaving, teacher);
        if count_faults(of_whole.iter().flatten()) < count_faults(of_start.iter().flatten()) {
            of_whole
        } else {
            of_start
        }
    }

    /// Corrects `outcomes` by what is known of the solution's own run of `case`.
    fn beside_the_solution(&self, case: usize, transcript: &Transcript, outcomes: &mut [ValueOutcome]) {
        let written = transcript.written();
        let answer = piped_output(&self.cases[case]).unwrap_or(self.cases[case].answer.text());
        let has_null_bytes = transcript.said().any(|text| text.contains('\0'));
        if written.trim_end() == answer.trim_end() && !has_null_bytes {
            outcomes.fill(ValueOutcome::Right);
        } else if self.is_misread[case] {
            let text = format!(
                "The grader cannot compare {} with the solution's output. Is it right?",
                quoted(&transcript.tail)
            );
            for outcome in outcomes {
                if let ValueOutcome::Wrong(fault) = outcome {
                    *outcome = ValueOutcome::ask(text.clone(), Likely::Unknown, fault.clone()).settled(&self.teacher);
                }
            }
        }
    }

    /// The question, or the fault, if the program asks for a value in `transcript` that only other cases have.
    fn objection_to_a_prompt(&self, transcript: &Transcript, all: &[&Transcript]) -> Option<ValueOutcome> {
        let prompt = quoted(&needless_prompt(transcript, all, &self.io_options.answers)?);
        let text = format!("The program asks {prompt} at a point where the solution does not. Is that right too?");
        let outcome = ValueOutcome::ask(text, Likely::No, fault(format!("it should not ask {prompt} here"), None));
        Some(outcome.settled(&self.teacher)).filter(|outcome| !outcome.is_right())
    }

    /// A failure stands only if the teacher says that what was typed is not to blame.
    fn unless_misaligned(&self, failure: Finding, misalignment: &Misalignment) -> Finding {
        let what_happened = misalignment.describe();
        let open_question = shared_question(
            format!("{what_happened}. It then goes wrong. Is that the program's fault?"),
            Likely::Unknown,
        );
        let (text, open_questions) = match self.teacher.get(&open_question.id) {
            Some(true) => return failure,
            Some(false) => {
                (format!("{what_happened}. It needs another reply, or a mark from the teacher."), Vec::new())
            }
            None => (open_question.text.clone(), vec![open_question]),
        };
        let question = match misalignment.prompt() {
            Some(prompt) => Question::about_prompt(visible::line(prompt, 200), text),
            None => Question { kind: QuestionKind::UnclearDialogue, ..Question::new(text) },
        };
        waiting_for(open_questions, question)
    }

    /// The finding of a run with the right values, whose ending is a `failure` unless the teacher says yes to `text`.
    fn of_doubtful_ending(&self, right: Finding, text: &str, failure: Fault) -> Finding {
        let question = shared_question(text.to_owned(), Likely::Unknown);
        match self.teacher.get(&question.id) {
            Some(true) => right,
            Some(false) => with_bad_ending(right, failure, true),
            None => waiting_for(vec![question], Question::new(text)),
        }
    }

    /// What a run comes to if its dialogue lines up with the solution's.
    fn finding(&self, case: usize, dialogue: &Dialogue<'_>, outcomes: &[ValueOutcome]) -> Finding {
        let mut finding = finding_of_values(outcomes);
        if dialogue.reads_nothing() && dialogue.transcript.end == End::Own && !finding.is_right() {
            return Finding::wrong(Verdict::WrongAnswer, "it ends without reading any input");
        }
        if finding.is_right() && dialogue.keeps_reading() {
            let text = "The program gives the right answer, and then keeps reading input with no way to end it. Is that right too?";
            return self.of_doubtful_ending(finding, text, fault("keeps reading when the input has ended", None));
        }
        let has_ended_well = dialogue.transcript.end == End::Own || finding.is_right() && dialogue.failed_in_leaving();
        if !has_ended_well && let Some(failure) = crash::failure(&dialogue.run.output, &self.limits(case)) {
            // The solution may catch the end of the input only to leave a loop that the task lets run for ever.
            if finding.is_right() && dialogue.crashes_at_the_cases_end() {
                let text =
                    "The program gives the right answer, and then crashes when the input ends. Is that right too?";
                return self.of_doubtful_ending(finding, text, failure);
            }
            finding = with_bad_ending(finding, failure, !outcomes.is_empty());
        }
        finding
    }

    /// Adds what a report shows of `run`.
    fn with_evidence(&self, mut finding: Finding, case: usize, run: &RecordedRun, transcript: &Transcript) -> Finding {
        let Case { name, answer, .. } = &self.cases[case];
        finding.outcome = finding.outcome.reworded(|message| visible::line(message, 600));
        for question in &mut finding.open_questions {
            question.case.clone_from(name);
        }
        if !finding.is_right() {
            let shown = transcript.written();
            let place = finding.outcome.place();
            let evidence = Evidence::new("", None, shown.as_bytes(), &run.output.stderr, place, SHOWN_BYTES);
            finding.evidence = Some(evidence.beside_other_wording(answer.text(), SHOWN_BYTES));
        }
        finding.advice = match finding.verdict() {
            Verdict::WrongAnswer => Some(format!("In case {name}, {}.", finding.message())),
            _ if matches!(&finding.outcome, Outcome::Ask(question) if question.kind == QuestionKind::UnclearDialogue) => {
                Some(format!(
                    "In case {name}, your program does not take its input as the expected run does. Compare what each one reads."
                ))
            }
            Verdict::Unreadable => Some(format!(
                "In case {name}, the grader cannot tell whether your output is right. Compare it with the expected output."
            )),
            _ => None,
        };
        Finding { run: Some(run.clone()), ..finding }
    }

    /// One finding for each of `runs`, which are of the first cases.
    pub fn judge(&self, runs: &[RecordedRun]) -> Vec<Finding> {
        let nothing = Transcript::default();
        let transcripts: Vec<&Transcript> =
            runs.iter().map(|run| run.transcript.as_ref().unwrap_or(&nothing)).collect();
        let mut outcomes = self.outcomes(&transcripts, &self.teacher);
        // What the teacher has called wrong was seen by the teacher, so the dialogue need not be asked about.
        let unanswered = if self.teacher.is_empty() {
            outcomes.clone()
        } else {
            self.outcomes(&transcripts, &TeacherAnswers::new())
        };
        for (case, outcomes) in outcomes.iter_mut().enumerate() {
            self.beside_the_solution(case, transcripts[case], outcomes);
            if outcomes.iter().all(ValueOutcome::is_right) {
                outcomes.extend(self.objection_to_a_prompt(transcripts[case], &transcripts));
            }
        }
        // One right case in many may be luck, as when two values are equal and so may come in either order.
        let right_cases = outcomes.iter().filter(|of_case| !of_case.is_empty() && share(of_case) == 1.0).count();
        // So may many, if it never reads a whole case and gives the commonest answer to all.
        let reads_a_whole_case =
            transcripts.iter().zip(&self.fields).any(|(transcript, fields)| fields::are_all_typed(fields, transcript));
        let is_proven = 2 * right_cases >= runs.len() && reads_a_whole_case;
        let labelled = order::count_labelled(&self.fields);
        let mut findings = Vec::new();
        for (case, run) in runs.iter().enumerate() {
            let answer = self.cases[case].answer.text();
            let dialogue = Dialogue { run, transcript: transcripts[case], fields: &self.fields[case], answer };
            let mut finding = self.finding(case, &dialogue, &outcomes[case]);
            let has_failed = unanswered[case].iter().any(ValueOutcome::is_wrong) || has_ended_badly(&finding);
            if has_failed
                && !finding.is_right()
                && let Some(misalignment) = dialogue.misalignment(&self.io_options.answers, labelled, is_proven)
            {
                finding = self.unless_misaligned(finding, &misalignment);
            }
            findings.push(self.with_evidence(finding, case, run, transcripts[case]));
        }
        findings
    }

    /// Judges the saved output of a run on `case`, in which the prompts cannot be told from the answer.
    pub fn judge_output(&self, case: usize, run: &RecordedRun) -> Finding {
        let transcript = run.transcript.clone().unwrap_or_default();
        let mut outcomes = self.expected.outcomes(&[self.shown(case, &transcript, false)], &self.teacher).remove(0);
        let solution = solutions_transcript(&self.cases[case], &self.io_options);
        if solution.said().collect::<String>().trim_end() == transcript.tail.trim_end() {
            outcomes.fill(ValueOutcome::Right);
        }
        self.with_evidence(finding_of_values(&outcomes), case, run, &transcript)
    }
}
