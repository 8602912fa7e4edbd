//! Programs in random wording, judged from their transcripts. The words are made up, so no list of the judge's knows
//! them. A right program may raise a question but never loses points, and a wrong one never gets full marks.

use answerkey::dice::Dice;
use answerkey::grade::testing::{RecordedRun, judge_values};
use serde_json::json;

use crate::support::is_long;

const INPUTS: [[i64; 2]; 6] = [[17, 4], [9000, 7], [35, 12], [8, 30], [121, 11], [6, 50]];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Sum,
    Product,
    Ratio,
    Parity,
    Size,
    Multiples,
    Reversed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    /// The value is another in every case.
    Changed,
    /// It is another in one case.
    ChangedOnce,
    /// It is always that of the first case.
    Constant,
    Dropped,
}

/// How one program puts one value.
#[derive(Clone, Debug)]
struct Wording {
    kind: Kind,
    sentence: String,
    /// Its own words for the answers that are words.
    words: Vec<String>,
    decimals: usize,
    separator: &'static str,
    bug: Option<Bug>,
}

struct Author(Dice);

impl Kind {
    const ALL: [Self; 7] =
        [Self::Sum, Self::Product, Self::Ratio, Self::Parity, Self::Size, Self::Multiples, Self::Reversed];

    fn label(self) -> &'static str {
        ["sum", "product", "ratio", "parity", "size", "multiples", "code"][self as usize]
    }

    fn solutions_words(self) -> Vec<String> {
        let words: &[&str] = if self == Self::Parity { &["even", "odd"] } else { &["small", "medium", "large"] };
        words.iter().map(|word| (*word).to_owned()).collect()
    }
}

fn name_in(case: usize) -> &'static str {
    ["walnut", "pebble", "orchid", "tundra", "marble", "cinder"][case]
}

impl Wording {
    fn of_the_solution(kind: Kind) -> Self {
        let sentence = format!("The {} is VALUE", kind.label());
        Self { kind, sentence, words: kind.solutions_words(), decimals: 2, separator: " ", bug: None }
    }

    fn value(&self, case: usize) -> String {
        let case = if self.bug == Some(Bug::Constant) { 0 } else { case };
        let error = i64::from(self.bug == Some(Bug::Changed) || self.bug == Some(Bug::ChangedOnce) && case == 2);
        let [a, b] = INPUTS[case];
        match self.kind {
            Kind::Sum => (a + b + error).to_string(),
            Kind::Product => (a * (b + error)).to_string(),
            Kind::Ratio => format!("{:.*}", self.decimals, (a + 9 * error * a) as f64 / b as f64 * 1.37),
            Kind::Parity => self.words[(a + error) as usize % 2].clone(),
            Kind::Size => self.words[(i64::from(b > 10) + i64::from(b > 20) + error) as usize % 3].clone(),
            Kind::Multiples => {
                (2..5 + error).map(|times| (times * b + 1).to_string()).collect::<Vec<_>>().join(self.separator)
            }
            Kind::Reversed => name_in(case).chars().rev().skip(error as usize).collect(),
        }
    }

    fn line(&self, case: usize) -> String {
        let [a, b] = INPUTS[case];
        self.sentence
            .replace("VALUE", &self.value(case))
            .replace("FIRST", &a.to_string())
            .replace("SECOND", &b.to_string())
    }
}

impl Author {
    fn below(&mut self, count: usize) -> usize {
        self.0.below(count as u32) as usize
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn word(&mut self) -> String {
        let syllables = 3 + self.below(2);
        (0..syllables).map(|_| self.pick(&["ka", "zu", "mo", "fi", "pe", "qua", "vor", "lum", "gy", "ja"])).collect()
    }

    /// With `is_foreign`, none of the solution's words are used.
    fn wording(&mut self, kind: Kind, is_foreign: bool) -> Wording {
        let label = if is_foreign { self.word() } else { kind.label().to_owned() };
        let label = if self.below(4) == 0 { label.to_uppercase() } else { label };
        let sentence = self.pick(&[
            "LABEL: VALUE",
            "The LABEL is VALUE.",
            "VALUE is the LABEL",
            "LABEL=VALUE",
            "WORD LABEL WORD FIRST WORD SECOND: VALUE!",
            "*** WORD LABEL -> [VALUE] ***",
            "LABEL\n\tVALUE",
            "WORD 2: LABEL (VALUE)",
        ]);
        let sentence = sentence.replace("LABEL", &label).replace("WORD", &self.word());
        let words = if is_foreign {
            (0..3).map(|number| format!("{}{}", self.word(), ["ta", "ro", "nix"][number])).collect()
        } else {
            kind.solutions_words()
        };
        Wording {
            kind,
            sentence,
            words,
            decimals: self.pick(&[2, 2, 3, 6]),
            separator: self.pick(&[" ", ", ", " | "]),
            bug: None,
        }
    }
}

fn typed_in(case: usize) -> [(&'static str, String); 3] {
    let [a, b] = INPUTS[case];
    [("Width: ", a.to_string()), ("Depth: ", b.to_string()), ("Name: ", name_in(case).to_owned())]
}

fn output(wordings: &[Wording], case: usize) -> String {
    wordings
        .iter()
        .filter(|wording| wording.bug != Some(Bug::Dropped))
        .map(|wording| wording.line(case) + "\n")
        .collect()
}

fn solutions_case(wordings: &[Wording], case: usize) -> (String, String) {
    let input = typed_in(case).map(|(_, reply)| reply + "\n").concat();
    let dialogue = typed_in(case).map(|(prompt, reply)| format!("{prompt}‹{reply}›\n")).concat();
    (input, dialogue + &output(wordings, case))
}

fn run(case: usize, printed: String) -> RecordedRun {
    let turns: Vec<_> = typed_in(case)
        .iter()
        .enumerate()
        .map(|(number, (prompt, reply))| json!([prompt, reply, format!("move {number}")]))
        .collect();
    let output = json!({ "ending": { "exit": 0 }, "stdout": "", "stderr": "" });
    serde_json::from_value(json!({ "given": {}, "output": output, "transcript": { "turns": turns, "tail": printed } }))
        .unwrap()
}

#[test]
fn no_wording_and_no_bug_gets_a_wrong_mark() {
    let mut author = Author(Dice::new(12));
    let rounds = if is_long() { 4000 } else { 400 };
    let mut marked = 0;
    let mut wrong_marks = Vec::new();
    for round in 0..rounds {
        let mut kinds: Vec<Kind> = (0..1 + author.below(3)).map(|_| author.pick(&Kind::ALL)).collect();
        kinds.sort_by_key(|kind| *kind as usize);
        kinds.dedup();
        let solution: Vec<Wording> = kinds.iter().map(|&kind| Wording::of_the_solution(kind)).collect();
        let is_foreign = author.below(3) == 0;
        let mut program: Vec<Wording> = kinds.iter().map(|&kind| author.wording(kind, is_foreign)).collect();
        program.rotate_left(author.below(kinds.len()));
        let is_right = round % 2 == 0;
        if !is_right {
            program[0].bug = Some(author.pick(&[Bug::Changed, Bug::ChangedOnce, Bug::Constant, Bug::Dropped]));
        }
        let closing = author.pick(&["", "WORD 3 WORD.\n", "==========\n"]).replace("WORD", &author.word());

        let cases: Vec<_> = (0..INPUTS.len()).map(|case| solutions_case(&solution, case)).collect();
        let runs: Vec<_> = (0..INPUTS.len()).map(|case| run(case, output(&program, case) + &closing)).collect();
        let graded = judge_values("", &cases, &runs, &[]);
        marked += usize::from(graded.score.is_some());
        if graded.score.is_some() && graded.is_perfect() != is_right {
            let message = graded.failures().next().map(|case| case.message.clone());
            wrong_marks.push(format!(
                "round {round}: {:?} {message:?}\n{}{}",
                program[0].bug,
                cases[2].1,
                output(&program, 2)
            ));
        }
    }
    assert!(
        wrong_marks.is_empty(),
        "{} wrong marks\n{}",
        wrong_marks.len(),
        wrong_marks[..wrong_marks.len().min(12)].join("\n")
    );
    assert!(2 * marked > rounds, "only {marked} of {rounds} were marked without a question");
}
