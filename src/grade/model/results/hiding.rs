//! Takes out of results whatever would tell a student what a hidden case holds. Secret cases are hidden unless the
//! teacher reveals them, and generated ones are hidden if the teacher asks for that.

use super::decisions::Choice;
use super::file::{Results, Run};
use super::graded::{CaseResult, Diagnosis, Graded};
use super::verdict::Verdict;
use crate::grade::model::case::Secrecy;
use crate::grade::model::settings::Settings;

const HIDDEN_CASE: &str = "this case is hidden";
const FAILS_A_HIDDEN_CASE: &str = "It fails on a hidden case. Try more inputs of your own, larger ones too.";
const WAITS_FOR_AN_ANSWER: &str = "the grader has asked a teacher whether this is right";

impl Results {
    /// Leaves only what students may see.
    pub fn hide_from_students(&mut self) {
        if self.run.all_settings_mut().any(|settings| settings.hide) {
            self.run.all_settings_mut().for_each(|settings| settings.seed = 0);
        }
        for graded in &mut self.submissions {
            graded.hide_from_students(&self.run);
        }
    }
}

impl CaseResult {
    fn secrecy(&self) -> Secrecy {
        Secrecy::of_name(&self.name, self.generated)
    }

    fn is_named_in(&self, reason: &str) -> bool {
        reason.starts_with(&format!("{}: ", self.name))
    }
}

impl Graded {
    pub(super) fn has_secret_cases(&self) -> bool {
        if self.is_lab() {
            return self.about.exercises.iter().any(Self::has_secret_cases);
        }
        self.cases.iter().any(|case| case.secrecy() == Secrecy::Secret)
    }

    /// Leaves only what its student may see. It is a result of `run`.
    pub fn hide_from_students(&mut self, run: &Run) {
        for attempt in &mut self.about.earlier_attempts {
            attempt.hide_from_students(run);
        }
        if !self.is_lab() {
            return self.hide_under(&run.settings, run.has_secret_cases);
        }
        for exercise in &mut self.about.exercises {
            match run.exercises.iter().find(|graded_with| graded_with.name == exercise.name) {
                Some(graded_with) => exercise.hide_under(&graded_with.settings, graded_with.has_secret_cases),
                None => exercise.hide_under(&Settings { hide: true, ..run.settings.clone() }, true),
            }
        }
        self.about.lessons.clear();
        self.summarise_exercises();
    }

    fn hide_under(&mut self, settings: &Settings, has_secret_cases: bool) {
        if let Some(hint) = self.diagnosis.as_mut().and_then(|diagnosis| diagnosis.hint.as_mut()) {
            hint.fix = None;
        }
        let has_secrets = has_secret_cases || self.has_secret_cases();
        if settings.hide || (has_secrets && !settings.reveal) {
            self.hide_reason(settings);
            self.hide_questions(settings);
            self.hide_diagnosis(settings);
            self.hide_cases(settings);
        }
    }

    fn hide_reason(&mut self, settings: &Settings) {
        let (Some(hidden_reason), Some(reason)) = (self.about.hidden_reason.take(), &self.about.reason) else { return };
        if !self.cases.iter().any(|case| settings.shows(case.secrecy()) && case.is_named_in(reason)) {
            self.about.reason = Some(hidden_reason);
        }
    }

    /// A question for the teacher may quote any case, whichever one raised it. So may a lesson that answers one.
    fn hide_questions(&mut self, settings: &Settings) {
        self.about.lessons.clear();
        let has_questions = !std::mem::take(&mut self.about.open_questions).is_empty();
        for case in self.cases.iter_mut().filter(|case| case.verdict == Verdict::Unreadable) {
            if !settings.shows(case.secrecy()) {
                // A program chooses the words of its prompt, and could spell a hidden input with them.
                self.about.question = None;
            } else if has_questions {
                if let Some(reason) = self.about.reason.as_mut().filter(|reason| case.is_named_in(reason)) {
                    *reason = format!("{}: {WAITS_FOR_AN_ANSWER}", case.name);
                }
                if let Some(diagnosis) = self.diagnosis.as_mut().filter(|diagnosis| diagnosis.detail == case.message) {
                    diagnosis.detail = WAITS_FOR_AN_ANSWER.to_owned();
                }
                case.message = WAITS_FOR_AN_ANSWER.to_owned();
            }
        }
    }

    fn hide_diagnosis(&mut self, settings: &Settings) {
        let fails_a_hidden_case = self.failures().any(|case| !settings.shows(case.secrecy()));
        let Some(diagnosis) = self.diagnosis.as_mut().filter(|diagnosis| diagnosis.generated) else { return };
        let is_hidden = match &diagnosis.hidden_case {
            Some(name) => !settings.shows(Secrecy::of_name(name, true)),
            None => settings.hide || fails_a_hidden_case,
        };
        if is_hidden {
            let (message, mistake) = (FAILS_A_HIDDEN_CASE.to_owned(), diagnosis.mistake.take());
            *diagnosis =
                Diagnosis { message, mistake, hint: diagnosis.hint.take(), generated: true, ..Diagnosis::default() };
        }
    }

    fn hide_cases(&mut self, settings: &Settings) {
        let mut renamed = Vec::new();
        for (number, case) in (1..).zip(&mut self.cases).filter(|(_, case)| !settings.shows(case.secrecy())) {
            case.evidence = None;
            case.message = if case.verdict == Verdict::Accepted { String::new() } else { HIDDEN_CASE.to_owned() };
            // A test that is run with several arguments has them in its name, as in `test_sum[2-3]`.
            if let Some((test, _arguments)) = case.name.split_once(['[', '(']) {
                let name = format!("{} #{number}", test.trim_end());
                renamed.push((std::mem::replace(&mut case.name, name.clone()), name));
            }
        }
        for (old_name, name) in renamed {
            self.about.reason = self.about.reason.take().map(|reason| reason.replace(&old_name, &name));
            for applied in self.about.breakdown.iter_mut().flat_map(|breakdown| &mut breakdown.decisions) {
                if let Choice::Rule { id, .. } = &mut applied.decision.choice
                    && *id == old_name
                {
                    id.clone_from(&name);
                }
            }
        }
    }
}
