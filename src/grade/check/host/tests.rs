//! A run in a host is the run that the program would have made in a fresh process, or it is given up.

use std::time::Duration;

use crate::grade::build::{Builder, Program};
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::check::runner::ProgramRunner;
use crate::grade::dialogue::FixedReplies;
use crate::grade::intake::Files;
use crate::grade::model::case::FileContents;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::run::Ending;
use crate::grade::model::settings::Settings;
use crate::grade::reading::transcript::Transcript;
use crate::grade::sandbox::{HostMode, Input, Invocation, Protection, Ran, Restartable, Workspace};

const TYPED: HostMode = HostMode { has_terminal: true, is_steadied: true };
const PIPED: HostMode = HostMode { has_terminal: false, is_steadied: false };
/// Each run's input, argument and file hold its number.
const NUMBERS: [u64; 4] = [5, 6, 5, 7];

/// All that a judge can see of a run.
#[derive(Debug, PartialEq)]
struct Seen {
    transcript: Transcript,
    ending: Ending,
    stderr: String,
    written: FileContents,
}

fn limits() -> Limits {
    Limits { cpu: Duration::from_secs(2), ..Settings::default().limits(0) }
}

/// The program, unless its language is not installed.
fn build(workspace: &Workspace, file: &str, source: &str) -> Option<Program> {
    match Builder::new(workspace, &[]).build(&Files::single(file, source), &[], limits().memory) {
        Err(Problem::Grader(_)) if std::env::var_os("ANSWERKEY_TEST_ALL").is_none() => None,
        built => Some(built.unwrap()),
    }
}

/// Makes the run of this `number` by means of `invoke`.
fn observe(mode: HostMode, number: u64, invoke: impl FnOnce(Invocation<'_>) -> Option<Ran>) -> Option<Seen> {
    let lines = [number.to_string(), "é".to_owned()];
    let piped = lines.join("\n") + "\n";
    let mut keyboard = Restartable::new(|| TranscriptRecorder::new(FixedReplies(lines.clone().into_iter())));
    let input = if mode.has_terminal { Input::Terminal(&mut keyboard, 40) } else { Input::Piped(piped.as_bytes()) };
    let ran = invoke(Invocation {
        args: &[format!("a {number}"), String::new()],
        files: &FileContents::from([("in.txt".to_owned(), number.to_string().into_bytes())]),
        outputs: &["out.txt".to_owned()],
        randomness: mode.is_steadied.then_some(number),
        ..Invocation::of(input)
    })?;
    let (_, transcript) = keyboard.into_inner().leave(&ran);
    Some(Seen { transcript, ending: ran.outcome.ending, stderr: ran.outcome.stderr, written: ran.written })
}

/// Checks how many of four runs a host serves, and that each is the same as in a fresh process.
fn assert_served(mode: HostMode, file: &str, source: &str, expected: usize) {
    let workspace = Workspace::new(Protection::available()).unwrap();
    let Some(program) = build(&workspace, file, source) else { return };
    let sandbox = program.sandbox(&workspace).unwrap();
    let mut served = 0;
    if let Some(mut host) = program.hosted_runner(&workspace, mode) {
        let hosted = NUMBERS.map(|number| observe(mode, number, |run| host.invoke(&sandbox, run, &limits()).unwrap()));
        for (number, hosted) in NUMBERS.into_iter().zip(hosted).filter(|(_, hosted)| hosted.is_some()) {
            let fresh = observe(mode, number, |run| program.run_fresh(&sandbox, run, &limits()).ok());
            assert_eq!(hosted, fresh, "{source}");
            served += 1;
        }
    }
    assert_eq!(served, expected, "{source}");
}

fn assert_python_served(mode: HostMode, body: &str, expected: usize) {
    assert_served(mode, "p.py", &format!("import os, random, sys, time\n{body}\n"), expected);
}

fn assert_java_served(mode: HostMode, body: &str, expected: usize) {
    let source = format!(
        "import java.io.*; import java.util.*;
        class P {{ static int count; public static void main(String[] a) throws Exception {{ {body} }} }}"
    );
    assert_served(mode, "P.java", &source, expected);
}

#[test]
fn a_fork_of_python_on_a_terminal_is_like_a_fresh_one() {
    let programs = [
        ("print(random.random(), time.time(), os.getpid(), os.urandom(4), sys.argv[1:], __name__, input('? '))", 4),
        ("os.system('head -c 4 /dev/urandom > f; cksum f'); print(1 is 1, end=''); sys.exit(3)", 4),
        ("import atexit; atexit.register(print, 'last'); print(open('/dev/urandom', 'rb').read(2))", 4),
        ("for _ in range(99): print(random.random(), input())", 4),
        ("for _ in range(9999): print(random.random())", 4),
        ("print(1 / (int(input()) - 5))", 2),
        ("import subprocess; subprocess.Popen(['head', '-n', '9'], stdin=os.open('/dev/stdin', os.O_RDONLY))", 0),
    ];
    for (body, served) in programs {
        assert_python_served(TYPED, body, served);
    }
    assert_served(TYPED, "random.py", "import random\nprint(dir(random))", 0);
}

#[test]
fn a_fork_of_python_on_pipes_is_like_a_fresh_one() {
    let programs = [
        (
            "print(sys.stdin.read(), sys.argv, sys.stdin.isatty(), list(globals()), os.getcwd(), sys.path, os.environ)",
            4,
        ),
        ("print(os.read(0, 1), 'x' * 50000)", 4),
        ("print(open('/dev/stdin').read(), open('in.txt').read())", 4),
        ("if input() == '5': out = open('out.txt', 'w'); out.write('never closed')", 4),
        ("class A:\n def __del__(self): print('gone')\na = A()", 4),
        ("import threading; threading.Timer(0.01, print, ['late']).start()", 4),
        ("sys.exit('why')", 4),
        ("x = b'x' * (300 << 20)", 0),
        ("def f(n):\n try: return f(n + 1)\n except RecursionError: return n\nprint(f(0))", 0),
    ];
    for (body, served) in programs {
        assert_python_served(PIPED, body, served);
    }
}

#[test]
fn a_run_of_python_leaves_nothing_for_the_next() {
    let body = "import fcntl
print(hasattr(os, 'seen'), sorted(os.listdir()), os.get_blocking(0), os.umask(0), 'SEEN' in os.environ)
print(fcntl.fcntl(1, fcntl.F_GETFL) & os.O_APPEND, fcntl.fcntl(2, 1032))
os.seen = open('f', 'w'); os.set_blocking(0, False); os.environ['SEEN'] = '1'; os.chdir('/usr/bin')
fcntl.fcntl(1, fcntl.F_SETFL, os.O_APPEND); fcntl.fcntl(2, 1031, 8192)";
    assert_python_served(TYPED, body, 4);
    assert_python_served(PIPED, body, 4);
}

#[test]
fn fresh_classes_on_a_terminal_are_like_a_fresh_jvm() {
    let draws = "List<Integer> all = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6)); Scanner in = new Scanner(System.in);
        System.out.printf(\"%s %d? \", new Random().nextInt(), ++count); Collections.shuffle(all); Thread.sleep(9000);
        System.err.println(in.nextLine() + in.next() + Math.random() + all + a[0] + System.nanoTime()); in.close();
        try { System.exit(3); } finally { System.out.println(1L << 40); }";
    let ends = "switch (new Scanner(System.in).nextInt()) {
        case 5: for (int i = 0; i < 99999; i++) System.out.println(Math.random());
        case 6: for (int i = 0; i < 99; i++) try { System.out.print(System.in.read()); } catch (Throwable t) {}
        default: throw new Error(); }";
    assert_java_served(TYPED, draws, 4);
    assert_java_served(TYPED, ends, 3);
}

#[test]
fn fresh_classes_on_pipes_are_like_a_fresh_jvm() {
    let files = "Scanner in = new Scanner(System.in); int n = in.nextInt();
        while (n > 5 && in.hasNext()) System.out.println(in.next() + ++count + Arrays.toString(a));
        PrintWriter out = new PrintWriter(\"out.txt\"); out.println(new Scanner(new File(\"in.txt\")).next());
        if (n == 5) out.close();";
    assert_java_served(PIPED, files, 4);
}

#[test]
fn java_that_could_leave_a_trace_has_no_host() {
    assert_java_served(PIPED, "Locale.setDefault(Locale.FRANCE);", 0);
    assert_java_served(PIPED, "new Thread().start();", 0);
    assert_java_served(PIPED, "try (Writer out = new FileWriter(\"out.txt\")) { out.write(65); System.exit(0); }", 0);
}

/// Which of four runs through a [`ProgramRunner`] are hosted. Each must be the same as in a fresh process.
fn hosted_runs(mode: HostMode, source: &str) -> Option<[bool; 4]> {
    let workspace = Workspace::new(Protection::available()).unwrap();
    let program = build(&workspace, "p.py", source)?;
    let runner = ProgramRunner::new(&workspace, std::sync::Arc::new(program)).unwrap();
    Some(NUMBERS.map(|number| {
        let mut was_hosted = false;
        let seen =
            observe(mode, number, |run| runner.run(run, &limits()).ok().inspect(|ran| was_hosted = ran.was_hosted));
        let fresh =
            observe(mode, number, |run| runner.run(Invocation { needs_fresh_process: true, ..run }, &limits()).ok());
        assert_eq!(seen, fresh, "{source}");
        was_hosted
    }))
}

#[test]
fn a_run_that_a_host_gives_up_starts_again_in_a_fresh_process() {
    for mode in [TYPED, PIPED] {
        let Some(hosted) = hosted_runs(mode, "print(1 / (int(input('? ')) - 6))") else { return };
        assert_eq!(hosted, [false, false, true, true]);
    }
}

#[test]
fn a_host_that_does_not_repeat_the_first_run_serves_none() {
    let Some(hosted) = hosted_runs(PIPED, "import inspect; print(len(inspect.stack()))") else { return };
    assert_eq!(hosted, [false; 4]);
}
