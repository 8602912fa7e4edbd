//! A run in a host is the run that the program would have made alone, or it is given up.

use std::time::Duration;

use crate::grade::build::Builder;
use crate::grade::check::recorder::TranscriptRecorder;
use crate::grade::dialogue::FixedReplies;
use crate::grade::intake::Files;
use crate::grade::model::confinement::Limits;
use crate::grade::model::problem::Problem;
use crate::grade::model::settings::Settings;
use crate::grade::sandbox::{Input, Invocation, Protection, Ran, Workspace};

/// Of four runs, how many a host gives, each the same as that run alone; `None` if there is no host.
fn given(file: &str, source: &str) -> Option<Option<usize>> {
    let workspace = Workspace::new(Protection::available()).unwrap();
    let (builder, limits) = (Builder::new(&workspace, &[]), Settings::default().limits(0));
    let limits = Limits { cpu: Duration::from_secs(2), ..limits };
    let program = match builder.build(&Files::single(file, source), &[], limits.memory) {
        Err(Problem::Grader(_)) if std::env::var_os("ANSWERKEY_TEST_ALL").is_none() => return None,
        built => built.unwrap(),
    };
    let (sandbox, Some(mut hosted_runner)) = (program.sandbox(&workspace).unwrap(), builder.hosted_runner(&program))
    else {
        return Some(None);
    };
    let seen = |number: u64, invoke: &mut dyn FnMut(Invocation<'_>) -> Option<Ran>| {
        let (mut recorder, args) = (
            TranscriptRecorder::new(FixedReplies([format!("{number}"), "é".into()].into_iter())),
            [format!("a {number}")],
        );
        let ran = invoke(Invocation {
            args: &args,
            randomness: Some(number),
            ..Invocation::of(Input::Terminal(&mut recorder, 40))
        })?;
        Some((recorder.leave(&ran).1, ran.outcome.ending, ran.outcome.stderr))
    };
    let mut is_given = |&number: &u64| {
        let hosted = seen(number, &mut |run| hosted_runner.invoke(run, &limits).unwrap());
        let alone =
            || seen(number, &mut |run| sandbox.invoke(&program.command_with_randomness(number), run, &limits).ok());
        hosted.inspect(|hosted| assert_eq!(Some(hosted), alone().as_ref(), "{source}")).is_some()
    };
    Some(Some([5, 6, 5, 7].iter().filter(|number| is_given(number)).count()))
}

fn holds(file: &str, programs: impl IntoIterator<Item = (String, Option<usize>)>) {
    for (source, wanted) in programs {
        assert!(given(file, &source).is_none_or(|given| given == wanted), "{source}");
    }
}

#[test]
fn a_fork_of_python_is_like_a_fresh_one() {
    let programs = [
        ("print(random.random(), time.time(), os.getpid(), os.urandom(4), sys.argv[1:], __name__, input('? '))", 4),
        (
            "print(hasattr(os, 'seen'), os.listdir(), os.get_blocking(0)); os.seen = open('f', 'w'); os.set_blocking(0, False)",
            4,
        ),
        ("os.system('head -c 4 /dev/urandom > f; cksum f'); print(1 is 1, end=''); sys.exit(3)", 4),
        ("import atexit; atexit.register(print, 'last'); print(open('/dev/urandom', 'rb').read(2))", 4),
        ("for _ in range(99): print(random.random(), input())", 4),
        ("for _ in range(9999): print(random.random())", 4),
        ("print(1 / (int(input()) - 5))", 2),
        ("sys.exit('why')", 0),
        ("import subprocess; subprocess.Popen(['head', '-n', '9'], stdin=os.open('/dev/stdin', os.O_RDONLY))", 0),
        ("x = b'x' * (300 << 20)\nsum(range(10**7))", 0),
        ("class A:\n def __del__(self): print('gone')\na = A()", 0),
    ];
    holds("p.py", programs.map(|(body, given)| (format!("import os, random, sys, time\n{body}\n"), Some(given))));
    holds("random.py", [("import random\nprint(dir(random))".to_owned(), Some(0))]);
}

#[test]
fn fresh_classes_are_like_a_fresh_jvm() {
    let draws = "List<Integer> all = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6)); Scanner in = new Scanner(System.in);
        System.out.printf(\"%s %d? \", new Random().nextInt(), ++count); Collections.shuffle(all); Thread.sleep(9000);
        System.err.println(in.nextLine() + in.next() + Math.random() + all + a[0] + System.nanoTime()); in.close();
        try { System.exit(3); } finally { System.out.println(1L << 40); }";
    let ends = "switch (new Scanner(System.in).nextInt()) {
        case 5: for (int i = 0; i < 99999; i++) System.out.println(Math.random());
        case 6: for (int i = 0; i < 99; i++) try { System.out.print(System.in.read()); } catch (Throwable t) {}
        default: throw new Error(); }";
    let programs = [
        (draws, Some(4)),
        (ends, Some(3)),
        ("Locale.setDefault(Locale.FRANCE);", None),
        ("new Thread().start();", None),
    ];
    let whole = |body| {
        format!(
            "import java.util.*;\nclass P {{ static int count; public static void main(String[] a) throws Exception {{ {body} }} }}"
        )
    };
    holds("P.java", programs.map(|(body, given)| (whole(body), given)));
}
