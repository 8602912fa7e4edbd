//! Starts a confined process.
//!
//! `std::process` would have to `fork` to run code before `exec`, and a fork costs more the more results the
//! grader holds. This shares the grader's memory instead, as `posix_spawn` does.

#![allow(unsafe_code)]

use std::ffi::{CString, OsStr, c_char, c_int, c_long, c_void};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;

use rustix::io::fcntl_dupfd_cloexec;
use rustix::process::{Pid, Resource};

use super::confinement::Confinement;
use super::filter::Filter;
use crate::grade::model::confinement::Limits;
use crate::grade::sandbox::command::{Command, SANITIZER_OPTIONS};
use crate::grade::sandbox::switches::has_linux_facilities;
use crate::grade::sandbox::unix::plain_spawn::{self, kernel_limits, set_limit};
use crate::grade::sandbox::unix::reaping::reap_process;
use crate::grade::sandbox::{steady, unprivileged_user};

/// The size of the stack on which the child runs until it execs.
const CHILD_STACK_BYTES: usize = 64 << 10;
/// Root keeps only CAP_DAC_OVERRIDE, to read toolchains in any home. Landlock still decides which files.
const KEPT_CAPABILITIES: u32 = 1 << 1;

/// The name of the step that has failed in the child.
type FailedStep = &'static str;

/// Starts `command` as the leader of a new process group, with `streams` as its files from 0 on.
pub fn start(
    confinement: &Confinement,
    command: &Command,
    streams: &[BorrowedFd<'_>],
    limits: &Limits,
) -> io::Result<Pid> {
    if !has_linux_facilities() {
        return plain_spawn::start(&[], command, streams, limits);
    }
    let words = command.words.iter().map(|word| CString::new(word.as_bytes())).collect::<Result<Vec<_>, _>>()?;
    let mut env = Vec::new();
    for (name, value) in &command.env {
        env.push(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?);
    }
    let folder = command.folder.as_deref().map_or(OsStr::new("/"), |folder| folder.as_os_str());

    // The child puts its streams at the lowest numbers, so nothing that it still needs may lie there.
    let first_safe = streams.len() as RawFd;
    let ruleset = confinement.ruleset.as_ref().map(|file| fcntl_dupfd_cloexec(file.as_fd(), first_safe)).transpose()?;
    let streams = streams.iter().map(|file| fcntl_dupfd_cloexec(file, first_safe)).collect::<Result<Vec<_>, _>>()?;
    if let Some(user) = confinement.user {
        // A program may open its streams again by name, as `/dev/stdin`.
        for stream in &streams {
            std::os::unix::fs::fchown(stream, Some(user.id), None)?;
        }
    }

    let is_sanitized = command.env.iter().any(|(name, _)| *name == SANITIZER_OPTIONS);
    let is_steadied = command.env.iter().any(|(name, _)| *name == steady::VARIABLE);
    let mut plan = Plan {
        words: null_terminated(&words),
        env: null_terminated(&env),
        folder: CString::new(folder.as_bytes())?,
        streams: streams.iter().map(AsRawFd::as_raw_fd).collect(),
        limits: kernel_limits(limits),
        ruleset: ruleset.as_ref().map(AsRawFd::as_raw_fd),
        filter: confinement.filter.clone(),
        drops_capabilities: confinement.drops_capabilities,
        user: confinement.user.map(|user| user.id),
        // Older sanitizers cannot start at some of the addresses that newer kernels choose.
        fixes_addresses: is_steadied || is_sanitized,
        sees_itself: is_sanitized,
        failure: None,
    };
    let id = clone_and_exec(&mut plan)?;
    let Some((step, code)) = plan.failure else { return Ok(id) };
    reap_process(id);
    let program = command.words[0].display();
    Err(io::Error::other(format!("cannot start {program} ({step}): {}", io::Error::from_raw_os_error(code))))
}

fn null_terminated(texts: &[CString]) -> Vec<*const c_char> {
    texts.iter().map(|text| text.as_ptr()).chain([std::ptr::null()]).collect()
}

/// Returns once the child has execed, or has left its failure in `plan`.
fn clone_and_exec(plan: &mut Plan) -> io::Result<Pid> {
    const FLAGS: c_int = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // Its items give the stack the alignment that it needs.
    let stack_length = CHILD_STACK_BYTES / size_of::<u128>();
    let mut stack = Vec::<u128>::with_capacity(stack_length);
    // SAFETY: the child runs on its own stack while this thread is suspended (CLONE_VFORK), so nothing else
    // touches the plan. Signals are blocked, so that no handler of ours runs in the child.
    unsafe {
        let mut all_signals = std::mem::zeroed();
        let mut earlier_mask = std::mem::zeroed();
        libc::sigfillset(&raw mut all_signals);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const all_signals, &raw mut earlier_mask);
        let stack_top = stack.as_mut_ptr().add(stack_length);
        let id = libc::clone(child_main, stack_top.cast(), FLAGS, std::ptr::from_mut(plan).cast());
        let error = io::Error::last_os_error();
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const earlier_mask, std::ptr::null_mut());
        Pid::from_raw(id.max(0)).ok_or(error)
    }
}

extern "C" fn child_main(plan: *mut c_void) -> c_int {
    // SAFETY: `clone_and_exec` passes its own plan, and is suspended until this process execs or ends.
    let plan = unsafe { &mut *plan.cast::<Plan>() };
    let step = plan.confine_and_exec().err().unwrap_or_default();
    plan.failure = Some((step, io::Error::last_os_error().raw_os_error().unwrap_or(0)));
    127
}

/// All that the child needs, made ready beforehand. Its methods run in the child, so they neither allocate nor lock.
struct Plan {
    words: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    /// Its files, from 0 on.
    streams: Vec<RawFd>,
    limits: [(Resource, u64); 5],
    ruleset: Option<RawFd>,
    filter: Filter,
    drops_capabilities: bool,
    /// The user to become.
    user: Option<u32>,
    fixes_addresses: bool,
    /// Whether it may read its own folder in `/proc`.
    sees_itself: bool,
    /// The child sets it to the step that failed, and the error's number.
    failure: Option<(FailedStep, i32)>,
}

fn check(step: FailedStep, result: impl Into<c_long>) -> Result<(), FailedStep> {
    if result.into() < 0 { Err(step) } else { Ok(()) }
}

impl Plan {
    /// It returns only if a step fails.
    fn confine_and_exec(&mut self) -> Result<(), FailedStep> {
        self.set_limits()?;
        rustix::thread::set_no_new_privs(true).map_err(|_| "no_new_privs")?;
        // This comes before the new session, since it would undo PR_SET_PDEATHSIG.
        if let Some(user) = self.user {
            unprivileged_user::become_user(user).map_err(|_| "setuid")?;
        }
        start_session()?;
        if self.fixes_addresses {
            self.fix_addresses();
        }
        self.set_files()?;
        if self.drops_capabilities {
            drop_capabilities()?;
        }
        if let Some(ruleset) = self.ruleset {
            if self.sees_itself {
                allow_proc_self(ruleset);
            }
            // SAFETY: the call takes plain numbers.
            check("landlock", unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) })?;
        }
        if !self.filter.is_empty() {
            self.filter.for_process(rustix::process::getpid().as_raw_pid());
            if !self.filter.install() {
                return Err("seccomp");
            }
        }
        reset_signals();
        // SAFETY: `words` and `env` end in a null pointer, and the suspended parent keeps their strings alive.
        unsafe { libc::execve(self.words[0], self.words.as_ptr(), self.env.as_ptr()) };
        Err("exec")
    }

    fn set_limits(&self) -> Result<(), FailedStep> {
        for (resource, wanted) in self.limits {
            set_limit(resource, wanted).map_err(|_| "setrlimit")?;
        }
        Ok(())
    }

    /// Some containers refuse this. Then only a program that depends on addresses varies.
    fn fix_addresses(&self) {
        // SAFETY: the call takes a plain number.
        unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
        if !self.drops_capabilities {
            return;
        }
        // It is undone by an exec that could regain capabilities, so root gives up even the chance of them.
        for capability in (0..64).filter(|capability| u64::from(KEPT_CAPABILITIES) >> capability & 1 == 0) {
            // SAFETY: the call takes plain numbers.
            unsafe { libc::prctl(libc::PR_CAPBSET_DROP, capability as libc::c_ulong) };
        }
    }

    fn set_files(&self) -> Result<(), FailedStep> {
        // SAFETY: the calls take plain numbers, and a string of the plan's.
        unsafe {
            for (target, &source) in (0..).zip(&self.streams) {
                check("dup2", libc::dup2(source, target))?;
            }
            // Whatever the grader itself inherited must not pass on.
            libc::syscall(libc::SYS_close_range, self.streams.len(), u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
            check("chdir", libc::chdir(self.folder.as_ptr()))
        }
    }
}

/// Gives the child a process group of its own, and makes it end with the grader.
fn start_session() -> Result<(), FailedStep> {
    // SAFETY: the calls take plain numbers.
    unsafe {
        check("setsid", libc::setsid())?;
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        libc::umask(0o022);
        // The meters must get their turn on a processor, however many processes this one starts.
        libc::nice(5);
    }
    Ok(())
}

fn drop_capabilities() -> Result<(), FailedStep> {
    const VERSION_3: u32 = 0x2008_0522;
    let header = [VERSION_3, 0];
    // The effective, permitted and inheritable sets of the first 32 capabilities, and then of the rest.
    let mut sets = [0_u32; 6];
    // SAFETY: both pointers are to locals of the sizes that this version has.
    unsafe {
        check("capget", libc::syscall(libc::SYS_capget, header.as_ptr(), sets.as_mut_ptr()))?;
        sets = [sets[0] & KEPT_CAPABILITIES, sets[1] & KEPT_CAPABILITIES, 0, 0, 0, 0];
        check("capset", libc::syscall(libc::SYS_capset, header.as_ptr(), sets.as_ptr()))
    }
}

/// Adds the child's own folder in `/proc` to the `ruleset`, which only the child can name.
fn allow_proc_self(ruleset: RawFd) {
    const RULE_PATH_BENEATH: c_int = 1;
    const READ_FILES_AND_FOLDERS: u64 = 0b1100;
    // SAFETY: the path is a constant.
    let folder = unsafe { libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC) };
    // The kernel's rule is packed: the rights, and then the folder.
    let mut rule = [0_u8; 12];
    rule[..8].copy_from_slice(&READ_FILES_AND_FOLDERS.to_ne_bytes());
    rule[8..].copy_from_slice(&folder.to_ne_bytes());
    // SAFETY: the pointer is to a local of the size that the kernel reads.
    unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset, RULE_PATH_BENEATH, rule.as_ptr(), 0) };
}

/// The program must not inherit the signals that the grader ignores or blocks.
fn reset_signals() {
    // SAFETY: no handler is set, and all zeros is an empty set of signals.
    unsafe {
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grade::model::confinement::Protection;
    use crate::grade::model::settings::Settings;
    use crate::grade::sandbox::access::Access;
    use crate::grade::sandbox::unix::reaping::reap_group;

    #[test]
    fn streams_may_take_the_numbers_of_the_ruleset_and_of_each_other() {
        let null = std::fs::File::open("/dev/null").unwrap();
        let confinement = Confinement::new(&Access::system(Vec::new()), &Protection::available()).unwrap();
        let command = Command { words: vec!["/bin/true".into()], ..Command::default() };
        let group = start(&confinement, &command, &[null.as_fd(); 200], &Settings::default().limits(0)).unwrap();
        let end = reap_group(group);
        assert_eq!((end.signal(), end.exit_code()), (None, 0));
        assert!(end.peak_memory > 0, "nothing was reaped");
    }
}
