//! The HTTP server. It listens on the loopback address, and answers only requests that come from our own page and
//! hold the secret in the printed address.
//!
//! The secret is part of every path. It is no cookie, since those are sent to every port of a host.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rand::TryRng;
use tiny_http::{Method, Request, StatusCode};

use super::threads::is_closing;
use crate::grade::fingerprint;

/// The largest request, which a gradebook of any size fits in.
const MOST_BYTES: usize = 32 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// Enough that a slow call, such as a download, holds up no other.
const WORKERS: usize = 4;
/// Nothing but our own files may run or load, and no other page may frame ours or learn its address.
const SECURITY_HEADERS: &str = "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
    Cross-Origin-Resource-Policy: same-origin\r\nCross-Origin-Opener-Policy: same-origin\r\n\
    Referrer-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\n";

pub struct Server {
    inner: tiny_http::Server,
    /// The address and the port.
    host: String,
    token: String,
}

/// A request that has been let in.
pub struct Call<'r> {
    pub is_post: bool,
    /// What follows the token.
    pub path: &'r str,
    pub body: Vec<u8>,
}

pub struct Reply {
    pub status: u16,
    pub content_type: &'static str,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn ok(content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, content_type, body: body.into() }
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::ok("application/json", value.to_string())
    }

    pub fn refusal(status: u16, cause: &str) -> Self {
        Self { status, content_type: "text/plain; charset=utf-8", body: format!("{cause}\n").into_bytes() }
    }

    /// The library's own responses keep a connection open. Each then holds a thread of its pool, and when a
    /// browser opens several at once, one can be left waiting for a thread for ever.
    fn send(&self, request: Request) -> std::io::Result<()> {
        let Self { status, content_type, body } = self;
        let head = format!(
            "HTTP/1.1 {status} {}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\nConnection: close\r\n{SECURITY_HEADERS}\r\n",
            StatusCode(*status).default_reason_phrase(),
            body.len()
        );
        let mut out = request.into_writer();
        out.write_all(&[head.as_bytes(), body].concat())?;
        out.flush()
    }
}

impl Server {
    /// Listens on a free port.
    pub fn bind() -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen on 127.0.0.1")?;
        let host = listener.local_addr()?.to_string();
        let mut secret = [0; 32];
        rand::rngs::SysRng.try_fill_bytes(&mut secret).map_err(|error| anyhow!("cannot make a secret: {error}"))?;
        let inner =
            tiny_http::Server::from_listener(listener, None).map_err(|error| anyhow!("cannot serve: {error}"))?;
        Ok(Self { inner, host, token: fingerprint([secret])[..32].to_owned() })
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    /// The path that `request` may have, or why it is refused.
    fn admit<'u>(&self, request: &Request, url: &'u str) -> Result<&'u str, &'static str> {
        // A page of another site can have its own name lead here, but cannot then send ours.
        if header_values(request, "Host") != [self.host.as_str()] {
            return Err("This is not the address that `grade review` printed.");
        }
        let (token, path) = url.trim_start_matches('/').split_once('/').unwrap_or_default();
        // A link may lead to the page from anywhere, but only the page may ask for more.
        let is_from_elsewhere =
            header_values(request, "Sec-Fetch-Site").iter().any(|site| !["same-origin", "none"].contains(site));
        let has_foreign_origin =
            header_values(request, "Origin").iter().any(|origin| origin.strip_prefix("http://") != Some(&self.host));
        if has_foreign_origin || (is_from_elsewhere && !path.is_empty()) {
            return Err("Another page may not use this one.");
        }
        // Hashes are compared, so that the time taken tells nothing of the token.
        if fingerprint([token]) != fingerprint([&self.token]) {
            return Err("Open the whole address that `grade review` printed.");
        }
        Ok(path)
    }

    fn reply(&self, request: &mut Request, answer: &impl Fn(Call<'_>) -> Reply) -> Reply {
        let url = request.url().to_owned();
        let path = match self.admit(request, &url) {
            Ok(path) => path,
            Err(cause) => return Reply::refusal(403, cause),
        };
        let is_post = *request.method() == Method::Post;
        if !is_post && *request.method() != Method::Get {
            return Reply::refusal(405, "Only GET and POST are served.");
        }
        let mut body = Vec::new();
        match request.as_reader().take(MOST_BYTES as u64 + 1).read_to_end(&mut body) {
            Ok(size) if size > MOST_BYTES => Reply::refusal(413, "That is too large."),
            Ok(_) => answer(Call { is_post, path, body }),
            Err(error) => Reply::refusal(400, &format!("The request broke off: {error}.")),
        }
    }

    /// Answers requests until the review closes.
    pub fn run(&self, answer: impl Fn(Call<'_>) -> Reply + Sync) {
        std::thread::scope(|scope| {
            for _ in 0..WORKERS {
                scope.spawn(|| {
                    while !is_closing() {
                        if let Ok(Some(request)) = self.inner.recv_timeout(POLL_INTERVAL) {
                            self.handle(request, &answer);
                        }
                    }
                });
            }
        });
    }

    fn handle(&self, mut request: Request, answer: &impl Fn(Call<'_>) -> Reply) {
        // When a request is dropped, the library drains its unread body into one buffer of the stated length. A
        // buffer of this size could not be had.
        if request.body_length().is_some_and(|length| length > 32 * MOST_BYTES) {
            std::mem::forget(request);
            return;
        }
        let reply = catch_unwind(AssertUnwindSafe(|| self.reply(&mut request, answer)))
            .unwrap_or_else(|_| Reply::refusal(500, "answerkey has a bug; please report it"));
        if reply.status == 200 {
            // A browser that has gone away needs no reply.
            let _ = reply.send(request);
        } else {
            // The body may be unread. Draining it waits for the sender, who must hold up nobody else.
            std::thread::spawn(move || reply.send(request));
        }
    }
}

fn header_values<'r>(request: &'r Request, name: &'static str) -> Vec<&'r str> {
    let headers = request.headers().iter().filter(|header| header.field.equiv(name));
    headers.map(|header| header.value.as_str()).collect()
}
