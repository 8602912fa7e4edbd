//! The fuzzer's ways into the readers that are not public. The tests replay its finds through them. Nothing is run.
//!
//! The first byte picks a reader, and null bytes part the rest.

use std::sync::LazyLock;

use crate::dice::Dice;
use crate::grade::build::Repaired;
use crate::grade::build::{Builder, arrays, host, language};
use crate::grade::check::calls::line::Call;
use crate::grade::check::calls::value::{Leeway, Value};
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::check::source::{Demand, Source};
use crate::grade::check::{Check, CheckContext, SubmissionInput, suite};
use crate::grade::dialogue::fields::Layout;
use crate::grade::dialogue::{CaseScript, IoOptions, Player, ReplyChoices, Talker, Typing};
use crate::grade::games::{self, Game};
use crate::grade::intake::{Class, Files};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::judge::rules::{Rules, Sample};
use crate::grade::judge::values::{ValueSettings, ValuesJudge};
use crate::grade::marks::Marks;
use crate::grade::model::case::{Answer, Case};
use crate::grade::model::results::{Graded, Results, TeacherAnswers};
use crate::grade::model::rules::Trial;
use crate::grade::model::run::{Move, RunInput, RunOutput};
use crate::grade::model::settings::Settings;
use crate::grade::reading::transcript::Transcript;
use crate::grade::report::gradebook;
use crate::grade::sandbox::{Keyboard, Ran, Workspace};
use crate::grade::spec::Assignment;

/// Stands where a program waits for a reply.
const WAIT: char = '\x01';
const ENDINGS: [&str; 6] = ["py", "java", "c", "cpp", "js", "rs"];

type FuzzedGame = (Box<dyn Game>, Trial);

static GAMES: LazyLock<Vec<FuzzedGame>> = LazyLock::new(|| {
    let game = |(name, settings): (&str, &str)| {
        let game = games::maker(name)?(&format!("[settings]\n{settings}")).ok()?;
        let trial = game.rules().trials(&mut Dice::new(0), 0).swap_remove(0);
        Some((game, trial))
    };
    let all = games::names().map(|name| (name, "")).into_iter().chain(games::FUZZED_VARIANTS);
    all.map(|version| game(version).unwrap_or_else(|| unreachable!("{version:?}"))).collect()
});

/// The conversation in which a program says `run` to `player`.
fn converse<P: Player>(player: P, run: &str) -> (P, Transcript) {
    let (mut recorder, (asked, last)) = (TranscriptRecorder::new(player), run.rsplit_once(WAIT).unwrap_or(("", run)));
    let _ = asked.split_terminator(WAIT).find(|said| recorder.reply(said.as_bytes()) == Move::Stop);
    recorder.leave(&Ran {
        outcome: RunOutput::printing(last),
        stopped: None,
        went_by_silence: false,
        written: Default::default(),
        was_hosted: false,
    })
}

fn by_the_rules(rules: &dyn Rules, trial: &Trial, runs: &[&str]) -> Vec<Transcript> {
    let (first, habits, answers) = (rules.referee(&[]), ReplyChoices::default(), IoOptions::default());
    let play = |(number, run): (usize, &&str)| {
        let (talker, transcript) = converse(Talker::new(first.script(trial, number), &habits, &answers, 1), run);
        talker.conclude(&transcript);
        transcript
    };
    let transcripts: Vec<Transcript> = runs.iter().enumerate().map(play).collect();
    let referee = rules.referee(&transcripts.iter().map(|own| (trial, own)).collect::<Vec<Sample<'_>>>());
    transcripts.iter().for_each(|transcript| drop(referee.examine(trial, transcript)));
    transcripts
}

/// Each run is what was typed, a wait, and the screen. The first half are the solution's.
fn by_values(runs: &[&str]) {
    let (solution, program) = runs.split_at(runs.len() / 2);
    let mut cases = Vec::new();
    for run in solution {
        let (input, screen) = run.split_once(WAIT).unwrap_or(("", run));
        cases.push(Case::new("case", input, Answer::Text(screen.to_owned())));
    }
    if cases.is_empty() {
        return;
    }
    let judge = ValuesJudge::new(
        cases,
        &[],
        IoOptions::default(),
        &ValueSettings::default(),
        TeacherAnswers::new(),
        &Settings::default(),
    );
    let replies = ReplyChoices::default();
    let typing = Typing::Adapted { order: Vec::new(), layouts: Layout::ALL.to_vec() };
    let mut recorded = Vec::new();
    for (fields, run) in judge.fields.iter().zip(program) {
        let talker = Talker::new(Box::new(CaseScript::new(fields, &typing)), &replies, &judge.io_options, 1);
        let (_, transcript) = converse(talker, run);
        recorded.push(RecordedRun {
            given: RunInput::default(),
            output: RunOutput::printing(""),
            transcript: Some(transcript),
        });
    }
    judge.expected.describe();
    judge.judge(&recorded);
}

/// What programs say: a few runs, for the talker and a game's readers, or for the values judge.
pub fn talk(bytes: &[u8]) {
    let Some((&pick, rest)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(rest);
    let runs: Vec<&str> = text.split('\0').take(8).collect();
    match GAMES.get(usize::from(pick) % (2 * GAMES.len())) {
        Some((game, trial)) => drop(game.setting_candidates(&by_the_rules(game.rules(), trial, &runs))),
        None => by_values(&runs),
    }
}

fn source(ending: &str, text: &str) {
    let name = format!("main.{ending}");
    let (Some(language), files) = (language::of(&name), Files::single(&name, text)) else { return };
    let _ = (suite::listing::tests(language, text), crate::grade::review::highlight::listing(&name, text));
    if ending.starts_with('c') {
        Repaired::new(&files, &name).for_another_system();
        arrays::filling_edits(&name, text, language, &mut Vec::new());
    }
    static WORKSPACE: LazyLock<Workspace> =
        LazyLock::new(|| Workspace::new(Default::default()).unwrap_or_else(|error| unreachable!("{error}")));
    static BUILDER: LazyLock<Builder<'static>> = LazyLock::new(|| Builder::new(&WORKSPACE, &[]));
    let demand = |(at, what): (usize, &str)| Demand { what: what.to_owned(), is_required: at % 2 == 0 };
    let demands =
        ["recursion", "global", "loop", "format", "Arrays.sort", "sorted"].into_iter().enumerate().map(demand);
    let rules = Source { demands: demands.collect(), share: 1.0, callers: String::new() };
    let _ = rules.run(&mut CheckContext::new(&BUILDER, SubmissionInput::Files(&files), &[], 0));
}

fn call(line: &str) {
    if let Ok(Some(call)) = Call::read(String::new(), false, line) {
        let _ = (call.line(), call.parts(), call.checks_an_argument());
    }
    if let Some(value) = Value::read(line) {
        let leeway = Leeway { tolerance: None, has_tuples: true, is_c: false };
        let _ = (value.is_met_by(&value, leeway), value.to_string(), value.deed(true, ""));
    }
}

/// Saves `bytes` as `name` in an assignment's folder, and opens it as whatever it could be.
fn saved(name: &str, bytes: &[u8]) -> std::io::Result<()> {
    let folder = tempfile::tempdir()?;
    let (folder, path) = (folder.path(), folder.path().join(name));
    std::fs::write(&path, bytes)?;
    if name.ends_with(".json") {
        let _ = (Results::read(&path), Marks::read(folder));
    } else if name.starts_with("class") {
        Class::find(&path, None).iter().flat_map(|class| &class.submissions).for_each(|own| drop(own.files()));
    } else {
        ["1.in", "1.ans"].iter().try_for_each(|case| std::fs::write(folder.join(case), "1\n"))?;
        drop(Assignment::in_folder(folder));
    }
    Ok(())
}

/// What people hand in or write: source, classes, calls, gradebooks, settings, results and archives.
pub fn files(bytes: &[u8]) {
    const SAVED: [&str; 8] = [
        "assignment.toml",
        "problem.yaml",
        "results.json",
        "marks.json",
        "class.zip",
        "class.tar",
        "class.7z",
        "class.ipynb",
    ];
    let Some((&pick, rest)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(rest);
    match usize::from(pick) % 17 {
        at @ ..6 => source(ENDINGS[at], &text),
        6 => call(&text),
        7 => drop(host::bundle(&[rest.to_vec()])),
        8 => {
            let graded =
                |name: &str| Graded { name: name.to_owned(), score: Some(7.5), max_score: 10.0, ..Graded::default() };
            let results = Results { submissions: ["ada", "1001"].map(graded).into(), ..Results::default() };
            drop(gradebook::fill(gradebook::Site::of_export(rest), &results, rest, None));
        }
        at => drop(saved(SAVED[at - 9], rest)),
    }
}
