//! Starts a confined process, and reaps it.
//!
//! `std::process` would have to `fork` to run code before `exec`, and a fork costs more the more results the
//! grader holds. This shares the grader's memory instead, as `posix_spawn` does.

#![allow(unsafe_code)]

use std::ffi::{CString, OsStr, c_char, c_int, c_long, c_void};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use rustix::process::Pid;

use super::Runner;
use super::filter::Filter;
use crate::grade::model::confinement::Limits;
use crate::grade::sandbox::{Command, SANITIZER_OPTIONS, steady, unprivileged_user};

const STACK: usize = 64 << 10;
/// Root keeps only CAP_DAC_OVERRIDE, to read toolchains in any home. Landlock still decides which files.
const KEPT_POWERS: u32 = 1 << 1;

/// All that the child needs, made ready beforehand since it may not allocate.
struct Plan {
    words: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    /// Its files, from 0 on.
    streams: Vec<RawFd>,
    limits: [(rustix::process::Resource, u64); 5],
    ruleset: Option<RawFd>,
    filter: Filter,
    drop_powers: bool,
    /// The user to become.
    user: Option<u32>,
    fixes_addresses: bool,
    /// Whether it may read its own folder in `/proc`.
    sees_itself: bool,
    /// Set by the child: the step that failed, and why.
    failure: Option<(&'static str, i32)>,
}

fn check(step: &'static str, result: impl Into<c_long>) -> Result<(), &'static str> {
    if result.into() < 0 { Err(step) } else { Ok(()) }
}

/// Applies `filter` to the calling thread, for good.
fn install(filter: &Filter) -> Result<(), &'static str> {
    let program = libc::sock_fprog { len: filter.0.len() as u16, filter: filter.0.as_ptr().cast_mut() };
    // SAFETY: the kernel only reads `program` and the instructions behind it, and both outlive the call.
    check("seccomp", unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &raw const program) })
}

fn forbid_new_powers() -> Result<(), &'static str> {
    rustix::thread::set_no_new_privs(true).map_err(|_| "no_new_privs")
}

/// Whether the kernel accepts `filter`, tried on a thread that then ends.
pub fn can_filter(filter: &Filter) -> bool {
    let attempt = || forbid_new_powers().and_then(|()| install(filter)).is_ok();
    std::thread::scope(|scope| scope.spawn(attempt).join().unwrap_or(false))
}

impl Plan {
    /// Runs in the child. It returns only if a step fails.
    fn enter(&mut self) -> Result<(), &'static str> {
        for (resource, wanted) in self.limits {
            let limit = Some(rustix::process::getrlimit(resource).maximum.map_or(wanted, |most| most.min(wanted)));
            let both = rustix::process::Rlimit { current: limit, maximum: limit };
            rustix::process::setrlimit(resource, both).map_err(|_| "setrlimit")?;
        }
        forbid_new_powers()?;
        // This comes first, since it would undo PR_SET_PDEATHSIG.
        self.user.map_or(Ok(()), unprivileged_user::become_user).map_err(|_| "setuid")?;
        // SAFETY: these are plain system calls that neither allocate nor lock. Every pointer is to a local or
        // into the plan, which the suspended parent keeps alive; `words` and `env` end in a null pointer.
        unsafe {
            check("setsid", libc::setsid())?;
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            libc::umask(0o022);
            if self.fixes_addresses {
                // Some containers refuse this. Then only a program that depends on addresses varies.
                libc::personality(libc::ADDR_NO_RANDOMIZE as _);
                // It is undone by an exec that could regain powers, so root gives up even the chance of them.
                for power in (0..64).filter(|power| self.drop_powers && u64::from(KEPT_POWERS) >> power & 1 == 0) {
                    libc::prctl(libc::PR_CAPBSET_DROP, power as libc::c_ulong);
                }
            }
            // The meters must get their turn on a processor, however many processes this one starts.
            libc::nice(5);
            for (target, &source) in (0..).zip(&self.streams) {
                check("dup2", libc::dup2(source, target))?;
            }
            // Whatever the grader itself inherited must not pass on.
            libc::syscall(libc::SYS_close_range, self.streams.len(), u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
            check("chdir", libc::chdir(self.folder.as_ptr()))?;
            if self.drop_powers {
                let (header, mut sets) = ([0x2008_0522_u32, 0], [0_u32; 6]);
                check("capget", libc::syscall(libc::SYS_capget, header.as_ptr(), sets.as_mut_ptr()))?;
                sets = [sets[0] & KEPT_POWERS, sets[1] & KEPT_POWERS, 0, 0, 0, 0];
                check("capset", libc::syscall(libc::SYS_capset, header.as_ptr(), sets.as_ptr()))?;
            }
            if let Some(ruleset) = self.ruleset {
                if self.sees_itself {
                    // The kernel's packed rule: the rights to read files and folders, then the folder.
                    let own = libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC);
                    let mut rule = [0_u8; 12];
                    rule[..8].copy_from_slice(&0b1100_u64.to_ne_bytes());
                    rule[8..].copy_from_slice(&own.to_ne_bytes());
                    libc::syscall(libc::SYS_landlock_add_rule, ruleset, 1, rule.as_ptr(), 0);
                }
                check("landlock", libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0))?;
            }
            if !self.filter.0.is_empty() {
                self.filter.for_process(rustix::process::getpid().as_raw_pid());
                install(&self.filter)?;
            }
            for signal in 1..32 {
                libc::signal(signal, libc::SIG_DFL);
            }
            libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
            libc::execve(self.words[0], self.words.as_ptr(), self.env.as_ptr());
        }
        Err("exec")
    }
}

extern "C" fn child(plan: *mut c_void) -> c_int {
    // SAFETY: `start` passes its own plan, and is suspended until this process execs or ends.
    let plan = unsafe { &mut *plan.cast::<Plan>() };
    let step = plan.enter().err().unwrap_or_default();
    plan.failure = Some((step, io::Error::last_os_error().raw_os_error().unwrap_or(0)));
    127
}

/// Starts `command` as the leader of a new process group.
pub fn start(runner: &Runner, command: &Command, streams: &[BorrowedFd<'_>], limits: &Limits) -> io::Result<Pid> {
    use rustix::process::Resource;
    let text = |text: &OsStr| CString::new(text.as_bytes());
    let pointers = |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect();
    let words = command.words.iter().map(|word| text(word)).collect::<Result<Vec<_>, _>>()?;
    let env = command.env.iter().map(|(name, value)| CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()));
    let env = env.collect::<Result<Vec<_>, _>>()?;
    // The child puts its streams at the lowest numbers, so nothing that it still needs may lie there.
    let out_of_the_way = |file: BorrowedFd<'_>| rustix::io::fcntl_dupfd_cloexec(file, streams.len() as RawFd);
    let ruleset = runner.ruleset.as_ref().map(|ruleset| out_of_the_way(ruleset.as_fd())).transpose()?;
    let streams = streams.iter().copied().map(out_of_the_way).collect::<Result<Vec<_>, _>>()?;
    let mut plan = Plan {
        words: pointers(&words),
        env: pointers(&env),
        folder: text(command.folder.as_deref().map_or(OsStr::new("/"), |folder| folder.as_os_str()))?,
        streams: streams.iter().map(AsRawFd::as_raw_fd).collect(),
        limits: [
            (Resource::Cpu, limits.cpu.as_secs() + 3),
            (Resource::Fsize, limits.disk + 1),
            (Resource::Core, 0),
            (Resource::Nofile, 512),
            (Resource::Stack, 64 << 20),
        ],
        ruleset: ruleset.as_ref().map(AsRawFd::as_raw_fd),
        filter: runner.filter.clone(),
        drop_powers: runner.drop_powers,
        user: runner.unprivileged_user.map(|unprivileged_user| unprivileged_user.id),
        // Older sanitizers cannot start at some of the addresses that newer kernels choose.
        fixes_addresses: command.env.iter().any(|(name, _)| [steady::VARIABLE, SANITIZER_OPTIONS].contains(name)),
        sees_itself: command.env.iter().any(|(name, _)| *name == SANITIZER_OPTIONS),
        failure: None,
    };
    // A program may open its streams again by name, as `/dev/stdin`.
    plan.user.iter().try_for_each(|&user| {
        streams.iter().try_for_each(|stream| std::os::unix::fs::fchown(stream, Some(user), None))
    })?;
    let mut stack = Vec::<u128>::with_capacity(STACK / 16);
    // SAFETY: the child runs on its own stack while this thread is suspended (CLONE_VFORK), so nothing else
    // touches the plan. Signals are blocked, so that no handler of ours runs in the child.
    let (id, error) = unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&raw mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const all, &raw mut before);
        let (top, flags) = (stack.as_mut_ptr().add(STACK / 16), libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD);
        let started = (libc::clone(child, top.cast(), flags, (&raw mut plan).cast()), io::Error::last_os_error());
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const before, std::ptr::null_mut());
        started
    };
    let id = Pid::from_raw(id.max(0)).ok_or(error)?;
    let Some((step, code)) = plan.failure else { return Ok(id) };
    wait(id.as_raw_pid());
    let program = command.words[0].display();
    Err(io::Error::other(format!("cannot start {program} ({step}): {}", io::Error::from_raw_os_error(code))))
}

/// What a process that has ended used, its own children included.
pub struct Reaped {
    pub id: i32,
    pub status: c_int,
    pub cpu: Duration,
    pub peak_memory: u64,
}

/// Waits for process `id`, or for any of group `-id`. It gives `None` when there is none left.
pub fn wait(id: i32) -> Option<Reaped> {
    loop {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both pointers are to locals.
        let (id, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(id, &raw mut status, libc::__WALL, &raw mut usage), usage)
        };
        let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        if id > 0 {
            let (cpu, peak_memory) = (time(usage.ru_utime) + time(usage.ru_stime), usage.ru_maxrss as u64 * 1024);
            return Some(Reaped { id, status, cpu, peak_memory });
        } else if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return None;
        }
    }
}

/// The process group of `id`: 0 for a kernel thread, which rustix's `getpgid` does not allow for; -1 if it is gone.
pub fn group_of(id: i32) -> i32 {
    // SAFETY: the call takes and gives plain numbers.
    unsafe { libc::getpgid(id) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grade::sandbox::{Access, Protection};

    #[test]
    fn streams_may_take_the_numbers_of_the_ruleset_and_of_each_other() {
        let (home, null) = (tempfile::tempdir().unwrap(), std::fs::File::open("/dev/null").unwrap());
        let runner = Runner::new(home.path(), &Access::system(Vec::new()), &Protection::available()).unwrap();
        let command = Command { words: vec!["/bin/true".into()], ..Command::default() };
        let limits = crate::grade::model::settings::Settings::default().limits(0);
        let id = start(&runner, &command, &[null.as_fd(); 200], &limits).unwrap();
        assert_eq!(wait(id.as_raw_pid()).unwrap().status, 0);
    }
}
