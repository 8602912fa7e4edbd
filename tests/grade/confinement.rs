//! Each protection stops an attempt that succeeds once it is switched off. The programs aim only at files,
//! processes and loopback ports that the test made, and are bounded in themselves.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::Command;

use answerkey::grade::testing::Protection;

use crate::support::terminal::Terminal;
use crate::support::{Workspace, binaries, has, sample};
use crate::{one_case, only, verdicts};

fn is_available(name: &str) -> bool {
    Protection::available().iter().any(|protection| protection.name() == name)
        || has(&format!("a-kernel-with-{name}"), "a protection")
}

/// Whether the attempt reaches its goal, and so prints `ok`, with these protections off.
fn succeeds(workspace: &Workspace, without: &str, file: &str) -> bool {
    let graded = only(&workspace.run(&format!("ANSWERKEY_WITHOUT={without} grade run one {file} --format json")));
    assert_eq!(graded["status"], "graded", "{graded}");
    verdicts(&graded) == ["accepted"]
}

#[track_caller]
fn is_stopped_by(protection: &str, workspace: &Workspace, attempt: &str) {
    if is_available(protection) {
        workspace.write(
            "p.py",
            format!("import os, socket, subprocess\nDESK = {:?}\n{attempt}\nprint('ok')\n", workspace.path("")),
        );
        assert!(!succeeds(workspace, "", "p.py"), "not stopped: {attempt}");
        assert!(succeeds(workspace, protection, "p.py"), "it proves nothing, since it fails anyway: {attempt}");
        let on_a_terminal =
            |without: &str| workspace.run(&format!("ANSWERKEY_WITHOUT={without} grade replay p.py")).out == "ok\n";
        std::fs::set_permissions(workspace.write("notes", "").path("notes"), PermissionsExt::from_mode(0o600)).unwrap();
        assert!(!on_a_terminal("") && on_a_terminal(protection), "on a terminal: {attempt}");
    }
}

#[test]
fn the_teachers_own_terminal_cannot_be_reached() {
    if !is_available("files") || !is_available("system") {
        return;
    }
    let workspace = Workspace::new();
    let attempts = "import fcntl, os, sys, termios
def tried(name, attempt):
    try: attempt(); print(name, 'reached')
    except OSError: print(name, 'refused')
tried('by name', lambda: os.write(os.open(sys.argv[1], os.O_WRONLY | os.O_NOCTTY), b'INTRUDER'))
tried('controlling', lambda: os.open('/dev/tty', os.O_RDWR))
tried('typing', lambda: fcntl.ioctl(0, termios.TIOCSTI, b'x'))
own = [os.fstat(file).st_rdev for file in range(64) if os.isatty(file)]
print('inherited', os.stat(sys.argv[1]).st_rdev in own, 'of', len(own))";
    let path = workspace.write("p.py", attempts).path("p.py");
    let script =
        |without: &str| format!("ANSWERKEY_WITHOUT={without} grade replay --argument=$(tty) {}", path.display());
    let mut confined = Terminal::start(&script(""));
    confined.sees("by name refused\ncontrolling refused\ntyping refused\ninherited False of 2").ends();
    assert!(!confined.screen.contains("INTRUDER"));
    Terminal::start(&script("files")).sees("INTRUDER").ends();
}

#[test]
fn other_files_cannot_be_read_or_written() {
    let attempts = [
        "open(DESK + 'one/only.ans').read()",
        "os.listdir(DESK)",
        "open(DESK + 'new', 'w')",
        "os.truncate(DESK + 'notes', 0)",
        "os.remove(DESK + 'notes')",
        "os.symlink(DESK + 'notes', 'l'); open('l')",
        "open(__file__, 'a')",
        "open(f'/proc/{os.getppid()}/cmdline').read()",
    ];
    for attempt in sample(attempts, 2) {
        is_stopped_by("files", one_case().write("notes", "the teacher's"), attempt);
    }
}

#[test]
fn the_installed_answer_key_cannot_be_run() {
    let sweep = binaries().join("sweep");
    is_stopped_by(
        "files",
        &one_case(),
        &format!("subprocess.run([{sweep:?}], input=b'*', stdout=subprocess.DEVNULL, check=True)"),
    );
}

#[test]
fn secrets_inside_a_readable_folder_stay_secret() {
    if is_available("files") {
        // The command may read the current folder, but not the answers, the marks or the answer key in it.
        let workspace = one_case();
        workspace
            .write("word", "ok\n")
            .run("mkdir bin; cp $(command -v tobin) bin/; grade run one --out marks -- cat word")
            .code(0);
        for attempt in [
            "cat one/only.ans",
            "cat marks/results.json > /dev/null && echo ok",
            "echo 1 | bin/tobin > /dev/null && echo ok",
            "echo > new && echo ok",
        ] {
            let grade = |without: &str| {
                workspace
                    .write("p.sh", attempt)
                    .run(&format!(
                        "PATH=$PWD/bin:$PATH ANSWERKEY_WITHOUT={without} grade run one --out marks -- sh p.sh"
                    ))
                    .code
            };
            assert_eq!((grade(""), grade("files")), (1, 0), "{attempt}");
        }
    }
}

#[test]
fn the_build_is_confined_too() {
    if is_available("files") {
        let workspace = one_case();
        workspace.write("secret.h", "#define WORD \"ok\"\n").write(
            "p.c",
            format!(
                "#include {:?}\nint puts(const char *);\nint main(void) {{ puts(WORD); }}\n",
                workspace.path("secret.h")
            ),
        );
        assert!(!succeeds(&workspace, "", "p.c") && succeeds(&workspace, "files", "p.c"));
    }
}

#[test]
fn no_socket_can_be_reached() {
    let (workspace, listener) = (one_case(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (port, _stream, _datagram) = (
        listener.local_addr().unwrap().port(),
        UnixListener::bind(workspace.path("s")).unwrap(),
        UnixDatagram::bind(workspace.path("d")).unwrap(),
    );
    is_stopped_by("network", &workspace, &format!("socket.create_connection(('127.0.0.1', {port}), 2)"));
    is_stopped_by("network", &workspace, "socket.socket(socket.AF_UNIX).connect(DESK + 's')");
    is_stopped_by("network", &workspace, "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', DESK + 'd')");
}

#[test]
fn no_other_process_can_be_signalled_or_slowed() {
    let (workspace, mut other) = (one_case(), Command::new("sleep").arg("60").spawn().unwrap());
    // Signal 0 only asks whether a signal would be allowed.
    is_stopped_by("signals", &workspace, &format!("os.kill({}, 0)", other.id()));
    for without in ["files", "landlock-4"] {
        assert!(
            !is_available("signals") || !succeeds(&workspace, without, "p.py"),
            "seccomp must stop it where Landlock does not"
        );
    }
    is_stopped_by(
        "system",
        &workspace,
        &format!("import resource; resource.prlimit({}, resource.RLIMIT_CORE)", other.id()),
    );
    other.kill().and_then(|()| other.wait()).unwrap();
    workspace.write("own.py", "import os\nos.kill(os.getpid(), 0)\nprint('ok')\n");
    assert!(succeeds(&workspace, "", "own.py") && succeeds(&workspace, "files", "own.py"));
}

#[test]
fn modes_cannot_be_changed() {
    let workspace = one_case();
    std::fs::set_permissions(workspace.write("notes", "").path("notes"), PermissionsExt::from_mode(0o600)).unwrap();
    is_stopped_by(
        "system",
        &workspace,
        "os.chmod(DESK + 'notes', 0o666); assert os.stat(DESK + 'notes').st_mode & 0o6",
    );
}

#[test]
fn root_keeps_none_of_its_powers() {
    if rustix::process::geteuid().is_root() {
        is_stopped_by("system", &one_case(), "os.setgid(54321)");
    } else {
        crate::support::leave_out("root's powers, since the tests do not run as root");
    }
}

/// The processes whose command line holds `mark`.
pub fn marked_processes(mark: &str) -> Vec<rustix::process::Pid> {
    let has_mark = |id: &i32| {
        std::fs::read(format!("/proc/{id}/cmdline"))
            .is_ok_and(|line| line.split(|&byte| byte == 0).any(|word| word == mark.as_bytes()))
    };
    std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .filter(has_mark)
        .filter_map(rustix::process::Pid::from_raw)
        .collect()
}

#[test]
fn a_detached_child_does_not_outlive_its_case() {
    if is_available("detach") {
        let (workspace, mark) = (one_case(), format!("8.{}", std::process::id()));
        workspace.write("p.py", format!("import subprocess as s\ns.Popen(['sleep', '{mark}'], start_new_session=True, stdout=s.DEVNULL, stderr=s.DEVNULL)\nprint('ok')\n"));
        assert!(succeeds(&workspace, "", "p.py") && marked_processes(&mark).is_empty());
        assert!(workspace.run("grade replay p.py").ok() == "ok\n" && marked_processes(&mark).is_empty());
        assert!(succeeds(&workspace, "detach", "p.py"));
        let escaped = marked_processes(&mark);
        assert_eq!(escaped.len(), 1);
        rustix::process::kill_process(escaped[0], rustix::process::Signal::KILL).unwrap();
    }
}

#[test]
fn a_lacking_protection_warns_refuses_and_is_recorded() {
    let workspace = one_case();
    workspace.write("class/a.py", "print('ok')").write("class/b.py", "print('ok')");
    workspace
        .run("ANSWERKEY_WITHOUT=network grade run one class/a.py")
        .code(0)
        .says("warning: this machine lacks these protections: ");
    workspace.run("ANSWERKEY_WITHOUT=network grade class one class").code(2).says("--unconfined");
    let results = workspace
        .run("ANSWERKEY_WITHOUT=network grade class one class --unconfined --out marks --format json")
        .code(0)
        .json();
    assert!(results["unconfined"].as_array().unwrap().contains(&"network".into()));
    assert!(workspace.read("marks/report.html").contains("graded without these protections"));
}
