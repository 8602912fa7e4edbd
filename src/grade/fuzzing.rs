//! The fuzzer's ways into the readers that are not public. The tests replay its finds through them. Nothing is run.
//!
//! The first byte picks a reader, and null bytes part the rest.

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use crate::dice::Dice;
use crate::grade::build::Repaired;
use crate::grade::build::{Builder, arrays, host, language};
use crate::grade::check::calls::Call;
use crate::grade::check::calls::{Leeway, Value};
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::check::source::{Demand, Source};
use crate::grade::check::{Check, CheckContext, SubmissionInput, suite};
use crate::grade::dialogue::fields::Layout;
use crate::grade::dialogue::{CaseScript, IoOptions, Player, ReplyChoices, Talker, Typing};
use crate::grade::games::{self, Game};
use crate::grade::intake::{Class, ClassOptions, Files, Submission};
use crate::grade::judge::recorded::RecordedRun;
use crate::grade::judge::rules::Sample;
use crate::grade::judge::values::{ValueSettings, ValuesJudge};
use crate::grade::marks::Marks;
use crate::grade::marks::store::Store;
use crate::grade::model::case::{Answer, Case};
use crate::grade::model::results::{CaseResult, Graded, LatePolicy, Results, RubricItem, TeacherAnswers, VERSION};
use crate::grade::model::rules::Trial;
use crate::grade::model::run::{Move, RunInput, RunOutput};
use crate::grade::model::settings::Settings;
use crate::grade::reading::transcript::Transcript;
use crate::grade::report::gradebook;
use crate::grade::review::{self, OpenClass, Regrader};
use crate::grade::sandbox::{Keyboard, Ran, Workspace};
use crate::grade::spec::Assignment;

/// Stands where a program waits for a reply.
const WAIT: char = '\x01';
const MOST_RUNS: usize = 8;

struct FuzzedGame {
    game: Box<dyn Game>,
    trial: Trial,
}

impl FuzzedGame {
    fn new(name: &str, settings: &str) -> Option<Self> {
        let game = games::maker(name)?(&format!("[settings]\n{settings}")).ok()?;
        let trial = game.rules().trials(&mut Dice::new(0), 0).swap_remove(0);
        Some(Self { game, trial })
    }

    /// Plays `runs`, learns from them, judges them, and infers settings from them.
    fn read(&self, runs: &[&str]) {
        let rules = self.game.rules();
        let first_referee = rules.referee(&[]);
        let replies = ReplyChoices::default();
        let io_options = IoOptions::default();
        let mut transcripts = Vec::new();
        for (number, run) in runs.iter().enumerate() {
            let talker = Talker::new(first_referee.script(&self.trial, number), &replies, &io_options, 1);
            let (talker, transcript) = converse(talker, run);
            talker.conclude(&transcript);
            transcripts.push(transcript);
        }
        let samples: Vec<Sample<'_>> = transcripts.iter().map(|transcript| (&self.trial, transcript)).collect();
        let referee = rules.referee(&samples);
        for transcript in &transcripts {
            let _ = referee.examine(&self.trial, transcript);
        }
        self.game.setting_candidates(&transcripts);
    }
}

static GAMES: LazyLock<Vec<FuzzedGame>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (name, settings) in games::names().map(|name| (name, "")).into_iter().chain(games::FUZZED_VARIANTS) {
        all.push(FuzzedGame::new(name, settings).unwrap_or_else(|| unreachable!("{name} refuses {settings:?}")));
    }
    all
});

/// The conversation in which a program says `run` to `player`.
fn converse<P: Player>(player: P, run: &str) -> (P, Transcript) {
    let mut recorder = TranscriptRecorder::new(player);
    let (questions, last_words) = run.rsplit_once(WAIT).unwrap_or(("", run));
    for question in questions.split_terminator(WAIT) {
        if recorder.reply(question.as_bytes()) == Move::Stop {
            break;
        }
    }
    recorder.leave(&Ran {
        outcome: RunOutput::printing(last_words),
        stopped: None,
        timing: Default::default(),
        written: Default::default(),
        was_hosted: false,
    })
}

/// Each run is what was typed, a wait, and the screen. The first half are the solution's.
fn read_values(runs: &[&str]) {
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
        let talker = Talker::new(Box::new(CaseScript::new(fields, &[], &typing)), &replies, &judge.io_options, 1);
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
    let runs: Vec<&str> = text.split('\0').take(MOST_RUNS).collect();
    // Half of the picks go to the values judge.
    match GAMES.get(usize::from(pick) % (2 * GAMES.len())) {
        Some(game) => game.read(&runs),
        None => read_values(&runs),
    }
}

static WORKSPACE: LazyLock<Workspace> =
    LazyLock::new(|| Workspace::new(Default::default()).unwrap_or_else(|error| unreachable!("{error}")));

fn check_source_rules(files: &Files) {
    static BUILDER: LazyLock<Builder<'static>> = LazyLock::new(|| Builder::new(&WORKSPACE, &[]));
    let mut demands = Vec::new();
    for (required, forbidden) in [("recursion", "global"), ("loop", "format"), ("Arrays.sort", "sorted")] {
        demands.push(Demand { what: required.to_owned(), is_required: true });
        demands.push(Demand { what: forbidden.to_owned(), is_required: false });
    }
    let rules = Source { demands, share: 1.0, callers: String::new(), runs_main: false };
    let _ = rules.run(&mut CheckContext::new(&BUILDER, SubmissionInput::Files(files), &[], 0));
}

fn read_source(name: &str, text: &str) {
    let Some(language) = language::of(name) else { return };
    let files = Files::single(name, text);
    let _ = suite::outline::Outline::read(language, text);
    crate::grade::review::highlight::listing(name, text);
    if name.ends_with(".c") || name.ends_with(".cpp") {
        Repaired::new(&files, name).for_another_system();
        arrays::filling_edits(name, text, language, &mut Vec::new());
    }
    check_source_rules(&files);
}

fn read_call(line: &str) {
    if let Ok(Some(call)) = Call::read(String::new(), false, line) {
        call.line();
        call.parts();
        call.checks_an_argument();
    }
    if let Some(value) = Value::read(line) {
        value.is_met_by(&value, Leeway { tolerance: None, has_tuples: true, is_c: false });
        value.to_string();
        value.as_demand(true);
    }
}

/// Two students who have each handed in [`SOURCE`].
fn small_class() -> Results {
    let submissions = ["1001", "ada"].map(|name| {
        let cases = vec![CaseResult { name: "one".to_owned(), score: 7.5, max_score: 10.0, ..CaseResult::default() }];
        let mut graded =
            Graded { name: name.to_owned(), score: Some(7.5), max_score: 10.0, cases, ..Graded::default() };
        graded.about.hash = Files::single("main.py", SOURCE).hash();
        graded
    });
    Results { version: VERSION, assignment: "sweep".to_owned(), submissions: submissions.into(), ..Results::default() }
}

const SOURCE: &str = "name = input()\nprint(name)\n";

/// The least that an `.xlsx` file holds beside its sheet.
const XLSX_PARTS: [(&str, &str); 3] = [
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#,
    ),
    (
        "xl/workbook.xml",
        r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="a" sheetId="1" r:id="a"/></sheets></workbook>"#,
    ),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/></Relationships>"#,
    ),
];
/// The same for an `.ods` file.
const ODS_PARTS: [(&str, &str); 2] =
    [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("META-INF/manifest.xml", "<manifest:manifest/>")];

/// A zip of `parts`, and of `sheet` at `path`.
fn workbook(parts: &[(&str, &str)], path: &str, sheet: &[u8]) -> anyhow::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (path, bytes) in parts.iter().map(|(path, text)| (*path, text.as_bytes())).chain([(path, sheet)]) {
        zip.start_file(path, stored)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Fills in `contents`, and returns whether that could be done. A zip's checksums would stop nearly every change that
/// the fuzzer makes, so XML is taken for a workbook's sheet, and is zipped here.
pub fn fill_gradebook(contents: &[u8]) -> bool {
    let export = if contents.starts_with(b"<office") {
        workbook(&ODS_PARTS, "content.xml", contents).unwrap_or_default()
    } else if contents.starts_with(b"<") {
        workbook(&XLSX_PARTS, "xl/worksheets/sheet1.xml", contents).unwrap_or_default()
    } else {
        contents.to_vec()
    };
    let site = gradebook::Site::of_export(&export);
    let _ = gradebook::columns(site, &export);
    let fill = |maximum| {
        let choices = gradebook::Choices { maximum, ..gradebook::Choices::default() };
        gradebook::fill(site, &small_class(), &export, &choices).is_ok()
    };
    fill(None) || fill(Some(20.0))
}

/// What the review page sends. Each line is the name of a call, a space, and its JSON. Whatever they store must open
/// again. It returns how many steps they have made.
pub fn requests(bytes: &[u8]) -> usize {
    let mut calls = Vec::new();
    for line in bytes.split(|&byte| byte == b'\n') {
        let (name, body) = line.split_at(line.iter().position(|&byte| byte == b' ').unwrap_or(line.len()));
        calls.push((std::str::from_utf8(name).unwrap_or_default(), body));
    }
    answer_on_a_new_class(&calls).unwrap_or_else(|error| unreachable!("{error:#}"))
}

/// The folder names no assignment, so no program can be run.
fn answer_on_a_new_class(calls: &[(&str, &[u8])]) -> anyhow::Result<usize> {
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path();
    let mut results = small_class();
    results.run.class = true;
    results.run.policy.rubric = vec![RubricItem { id: "style".to_owned(), points: 5.0, text: String::new() }];
    results.run.policy.late = Some(LatePolicy { penalty: 5.0, per_day: 10.0, most: 50.0 });
    let store = Store::open(folder)?;
    for graded in &results.submissions {
        let files = Files::single("main.py", SOURCE);
        store.keep_source(&Submission::kept(graded.name.clone(), None, Vec::new(), files.clone()), &files)?;
    }
    store.write_results(&results)?;

    let regrader = Regrader { folder: folder.to_owned(), assignment: None, workspace: &WORKSPACE };
    review::answer_calls(OpenClass::open(folder)?, &regrader, calls);
    store.save(&mut results)?;
    Ok(OpenClass::open(folder)?.journal.steps.len())
}

/// Saves `bytes` as `name` in an assignment's folder, and opens it as whatever it could be.
fn open_saved_file(name: &str, bytes: &[u8]) -> std::io::Result<()> {
    let temporary = tempfile::tempdir()?;
    let folder = temporary.path();
    let path = folder.join(name);
    std::fs::write(&path, bytes)?;
    if name.ends_with(".json") {
        let _ = Results::read(&path);
        let _ = Marks::read(folder);
    } else if name.starts_with("class") {
        for submission in Class::find(&path, &ClassOptions::default()).iter().flat_map(|class| &class.submissions) {
            let _ = submission.files();
        }
    } else {
        std::fs::write(folder.join("1.in"), "1\n")?;
        std::fs::write(folder.join("1.ans"), "1\n")?;
        let _ = Assignment::in_folder(folder);
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum FileKind {
    Source(&'static str),
    Call,
    HostBundle,
    Gradebook,
    Saved(&'static str),
}

/// The fuzzer's finds pick their reader by its place here, so the order and the length must stay.
const FILE_KINDS: [FileKind; 17] = [
    FileKind::Source("main.py"),
    FileKind::Source("main.java"),
    FileKind::Source("main.c"),
    FileKind::Source("main.cpp"),
    FileKind::Source("main.js"),
    FileKind::Source("main.rs"),
    FileKind::Call,
    FileKind::HostBundle,
    FileKind::Gradebook,
    FileKind::Saved("assignment.toml"),
    FileKind::Saved("problem.yaml"),
    FileKind::Saved("results.json"),
    FileKind::Saved("marks.json"),
    FileKind::Saved("class.zip"),
    FileKind::Saved("class.tar"),
    FileKind::Saved("class.7z"),
    FileKind::Saved("class.ipynb"),
];

/// What people hand in or write: source, classes, calls, gradebooks, settings, results and archives.
pub fn files(bytes: &[u8]) {
    let Some((&pick, contents)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(contents);
    match FILE_KINDS[usize::from(pick) % FILE_KINDS.len()] {
        FileKind::Source(name) => read_source(name, &text),
        FileKind::Call => read_call(&text),
        FileKind::HostBundle => drop(host::bundle(&[contents.to_vec()])),
        FileKind::Gradebook => _ = fill_gradebook(contents),
        FileKind::Saved(name) => drop(open_saved_file(name, contents)),
    }
}
