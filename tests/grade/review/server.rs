//! The server without a browser: whom it lets in, and what it has kept when it is killed.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{GRADE, HALF, RIGHT, course, scores};
use crate::support::Workspace;

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone)]
struct Address {
    host: String,
    token: String,
}

struct Server {
    child: Child,
    address: Address,
}

impl Server {
    fn start(workspace: &Workspace, command: &str) -> Self {
        let mut child = workspace.command(command).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (out, (sender, receiver)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || sender.send(BufReader::new(out).lines().next()));
        let mut server = Self { child, address: Address { host: String::new(), token: String::new() } };
        let line = receiver.recv_timeout(PATIENCE).unwrap().unwrap().unwrap();
        let (host, token) = line.strip_prefix("http://").unwrap().trim_end_matches('/').split_once('/').unwrap();
        server.address = Address { host: host.to_owned(), token: token.to_owned() };
        server
    }

    fn of(workspace: &Workspace) -> Self {
        Self::start(workspace, "exec grade review marks --no-open")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Address {
    /// The status and the body of the reply, unless the server is gone.
    fn send(&self, head: &str, body: &str) -> Option<(u16, String)> {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).ok()?, String::new());
        stream.set_read_timeout(Some(PATIENCE)).ok()?;
        write!(stream, "{head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len()).ok()?;
        stream.read_to_string(&mut reply).ok()?;
        Some((reply.split(' ').nth(1)?.parse().ok()?, reply.split_once("\r\n\r\n")?.1.to_owned()))
    }

    fn call(&self, name: &str, body: &Value) -> Option<(u16, String)> {
        self.send(&format!("POST /{}/api/{name} HTTP/1.1\r\nHost: {}", self.token, self.host), &body.to_string())
    }

    fn ask(&self, name: &str, body: &Value) -> Value {
        let (status, reply) = self.call(name, body).unwrap();
        assert_eq!(status, 200, "{reply}");
        serde_json::from_str(&reply).unwrap()
    }
}

fn mark(name: &str, points: f64) -> Value {
    json!({ "students": [{ "name": name }], "edits": [{ "set": { "kind": "total", "points": points } }] })
}

fn wait_until(is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn graded() -> Workspace {
    let workspace = course("");
    workspace.write("class/a.py", HALF).write("class/b.pdf", "").run(GRADE).code(0);
    workspace
}

#[test]
fn a_request_needs_the_token_the_host_and_no_other_origin() {
    let workspace = graded();
    let (server, other) = (Server::of(&workspace), Server::of(&workspace));
    let Address { host, token } = &server.address;
    assert!(host.starts_with("127.0.0.1:") && token.len() == 32 && *token != other.address.token);
    let (path, ours) = (format!("/{token}/api/decide"), format!("Host: {host}"));
    let send = |method: &str, path: &str, headers: &str| {
        server.address.send(&format!("{method} {path} HTTP/1.1\r\n{headers}"), &mark("a", 7.0).to_string()).unwrap()
    };
    for (path, headers) in [
        ("/", ours.clone()),
        ("/api/decide", ours.clone()),
        ("//api/decide", ours.clone()),
        (&format!("/{}/api/decide", &token[..31]), ours.clone()),
        (&format!("/{}/api/decide", other.address.token), ours.clone()),
        (&path, "Accept: */*".to_owned()),
        (&path, format!("Host: {}", host.replace("127.0.0.1", "example.test"))),
        (&path, format!("{ours}\r\nOrigin: http://{}", other.address.host)),
        (&path, format!("{ours}\r\nOrigin: null")),
        (&path, format!("{ours}\r\nSec-Fetch-Site: same-site")),
    ] {
        assert_eq!(send("POST", path, &headers).0, 403, "{path} {headers}");
    }
    assert_eq!((send("GET", &path, &ours).0, send("PUT", &path, &ours).0), (404, 405));
    assert_eq!(send("GET", &format!("/{token}/../marks/results.json"), &ours).0, 404);
    assert_eq!(server.address.call("decide", &json!({ "students": 1 })).unwrap().0, 422);
    assert_eq!(scores(&workspace), [Some(50.0), None]);
    assert_eq!(send("POST", &path, &format!("{ours}\r\nOrigin: http://{host}")).0, 200);
    assert_eq!(scores(&workspace), [Some(7.0), None]);
}

#[test]
fn the_browser_is_given_the_address_that_was_printed() {
    let workspace = graded();
    let launcher =
        format!("#!/bin/sh\necho \"$1\" > '{0}.part'; mv '{0}.part' '{0}'\n", workspace.path("opened").display());
    workspace.write("bin/xdg-open", &launcher).write("bin/open", &launcher).run("chmod +x bin/*").code(0);
    let server = Server::start(&workspace, "PATH=$PWD/bin:$PATH exec grade review marks");
    wait_until(|| workspace.path("opened").exists());
    assert_eq!(workspace.read("opened"), format!("http://{}/{}/\n", server.address.host, server.address.token));
}

#[test]
fn killed_at_any_moment_it_has_lost_no_decision_that_it_confirmed() {
    let workspace = graded();
    // The later rounds last long enough to be killed while the reports are being written.
    for (round, (pause, life)) in [(0, 3), (0, 11), (1, 40), (152, 156), (153, 310), (160, 480)].into_iter().enumerate()
    {
        let (server, (sender, receiver)) = (Server::of(&workspace), mpsc::channel());
        let address = server.address.clone();
        let points = move |step: usize| (1000 * round + step) as f64 / 100.0;
        let teacher = std::thread::spawn(move || {
            for step in
                (0..999).take_while(|&step| matches!(address.call("decide", &mark("b", points(step))), Some((200, _))))
            {
                sender.send(step).unwrap();
                std::thread::sleep(Duration::from_millis(pause));
            }
        });
        let first = receiver.recv_timeout(PATIENCE).unwrap();
        std::thread::sleep(Duration::from_millis(life));
        drop(server);
        teacher.join().unwrap();
        let (last, kept) = (receiver.try_iter().last().unwrap_or(first), scores(&workspace)[1].unwrap());
        assert!([points(last), points(last + 1)].contains(&kept), "{kept} after {}", points(last));
    }
    // Half a line was never confirmed. The next review passes over it, and brings the reports up to date.
    let kept = scores(&workspace)[1].unwrap();
    workspace.run("printf '{\"number\":99999,\"wh' >> marks/decisions.jsonl; rm marks/marks.csv").code(0);
    let server = Server::of(&workspace);
    wait_until(|| workspace.path("marks/marks.csv").exists());
    assert!(workspace.read("marks/marks.csv").contains(&format!("b,graded,{kept},")));
    server.address.ask("decide", &mark("a", 1.0));
    assert_eq!(scores(&workspace), [Some(1.0), Some(kept)]);
}

#[test]
fn a_regrade_that_was_cut_short_is_carried_on() {
    let workspace = course("");
    workspace.write("class/z.pdf", "");
    workspace.write("class/a/new.py", RIGHT).write("class/a/old.py", format!("input()\n{HALF}")).run(GRADE).code(0);
    // While the folder is held, the choice is confirmed but its regrade cannot start.
    let (held, server) =
        (answerkey::grade::testing::Store::open(&workspace.path("marks")).unwrap(), Server::of(&workspace));
    let choice = json!({ "students": [{ "name": "a" }], "edits": [{ "set": { "kind": "file", "path": "new.py" } }] });
    server.address.ask("decide", &choice);
    drop((server, held));
    assert_eq!(scores(&workspace), [None, None]);
    let _server = Server::of(&workspace);
    wait_until(|| workspace.read("marks/marks.csv").contains("a,graded,100,"));
}

#[test]
fn the_page_and_the_command_line_see_each_others_work() {
    let workspace = graded();
    let server = Server::of(&workspace);
    let entry = || server.address.ask("student", &json!({ "name": "a" }))["entry"].clone();
    let refuses = |seen: Value| {
        let mut order = mark("a", 1.0);
        order["students"][0]["version"] = seen["version"].clone();
        assert_eq!(server.address.call("decide", &order).unwrap().0, 409);
    };
    let seen = entry();
    workspace.run("grade mark marks a --bonus 5").code(0);
    refuses(seen);
    let seen = entry();
    workspace.write("class/a.py", RIGHT).run(GRADE).code(0);
    refuses(seen);
    assert_eq!(entry()["score"], 105.0);
    // A mark that is taken away does not come back from results that were written while it stood.
    server.address.ask("decide", &json!({ "students": [{ "name": "a" }], "edits": ["clear"] }));
    workspace.run("grade mark marks b 3").code(0);
    assert_eq!(scores(&workspace), [Some(100.0), Some(3.0)]);

    let teach = |reply: &str| {
        let seen = server.address.ask("class", &json!({}))["lessons_version"].clone();
        json!({ "learn": [{ "kind": "answer", "prompt": "colour", "reply": reply }], "version": seen })
    };
    let (first, second) = (teach("blue"), teach("red"));
    server.address.ask("teach", &first);
    assert_eq!(server.address.call("teach", &second).unwrap().0, 409);
}

#[test]
fn a_gradebook_is_handed_over_only_as_it_was_previewed() {
    let workspace = graded();
    let server = Server::of(&workspace);
    let mut upload = json!({ "bytes": b"Student,ID,Own (1)\nPoints Possible,,10\na,1,\n".to_vec() });
    upload["digest"] = server.address.ask("gradebook", &upload)["digest"].clone();
    assert!(server.address.call("gradebook", &upload).unwrap().1.ends_with("a,1,5\n"));
    server.address.ask("decide", &mark("a", 70.0));
    assert_eq!(server.address.call("gradebook", &upload).unwrap().0, 409);
}

/// What the page is shown of the run of `case`, as JSON text.
fn stored_run(server: &Server, name: &str, case: &str) -> String {
    server.address.ask("run", &json!({ "name": name, "case": case })).to_string()
}

#[test]
fn the_runs_that_passed_are_listed_after_the_failures_and_can_be_shown() {
    let workspace = course("");
    workspace.write("class/a.py", "import sys\nprint(1)\nprint('thinking of', input(), file=sys.stderr)\n");
    workspace.run(GRADE).code(0);
    let server = Server::of(&workspace);
    let student = server.address.ask("student", &json!({ "name": "a" }));
    let listed: Vec<&Value> = student["runs"].as_array().unwrap().iter().map(|run| &run["name"]).collect();
    assert_eq!(listed, ["The smallest failing run", "c2", "c1"]);
    assert!(stored_run(&server, "a", "c1").contains("thinking of 1"));
    assert_eq!(stored_run(&server, "a", "c3"), "null");
    workspace.run("rm -r marks/.finished/runs").code(0);
    assert_eq!(stored_run(&server, "a", "c1"), "null");
}

#[test]
fn merged_shards_keep_their_runs() {
    let workspace = course("");
    for name in ["a", "b", "c", "d"] {
        workspace
            .write(&format!("class/{name}.py"), format!("import sys\n{RIGHT}print('from {name}', file=sys.stderr)\n"));
    }
    workspace.run("for i in 1 2; do grade class own class --shard $i/2 --out shard$i || exit; done").code(0);
    workspace.run("grade report shard1 shard2 --out marks && rm -r shard1 shard2").code(0);
    let server = Server::of(&workspace);
    for name in ["a", "b", "c", "d"] {
        assert!(stored_run(&server, name, "c2").contains(&format!("from {name}")));
    }
}

#[test]
fn each_attempt_has_one_file_of_runs_for_as_long_as_its_result_stands() {
    let workspace = course("");
    let files_after = |script: &str| {
        workspace.run(script).code(0);
        workspace.run("ls marks/.finished/runs").ok().lines().count()
    };
    workspace.write("class/a/hw.py", HALF).write("class/b/hw.py", HALF);
    assert_eq!(files_after(GRADE), 2);
    workspace.write("class/a/hw.py", RIGHT);
    assert_eq!(files_after(GRADE), 3);
    assert_eq!(files_after(&format!("rm -r class/b; {GRADE}")), 3);
    assert_eq!(files_after(&format!("{GRADE} --prune")), 2);
    assert_ne!(stored_run(&Server::of(&workspace), "a", "c2"), "null");
}
