//! The seccomp filter. It is assembled here because it needs three different answers (refuse, pretend, "no such
//! call") and the child's own id, and the filter crates give one answer a filter.

use libc::c_long;

use super::bpf::{self, Code, Test, answer, jump, load};
use crate::grade::model::confinement::{Protection, Protections};

#[cfg(target_arch = "x86_64")]
const ARCH: Option<u32> = Some(0xC000_003E);
#[cfg(target_arch = "aarch64")]
const ARCH: Option<u32> = Some(0xC000_00B7);
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCH: Option<u32> = None;

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
/// Report success and do nothing, where a refusal would fail a harmless program.
const PRETEND: u32 = libc::SECCOMP_RET_ERRNO;
const REFUSE: u32 = libc::SECCOMP_RET_ERRNO | libc::EPERM as u32;
/// Libraries answer this one by falling back to an older call.
const ABSENT: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
const NOT_A_TERMINAL: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOTTY as u32;

/// Calls from this number on (`cachestat`, Linux 6.5) are absent, so that a new kernel opens no new door.
const FIRST_UNKNOWN: u32 = 451;
/// The C libraries have no name for this call.
const SYS_MEMFD_SECRET: c_long = 447;
/// These stand for the child's id and its negation, until [`Filter::for_process`].
const OWN_ID: u32 = 0x7FFF_FFF0;
const OWN_GROUP: u32 = 0x7FFF_FFF1;

/// Landlock does not cover modes, owners and times. Compilers set them on their own output.
const METADATA: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// Calls that need no root power, yet reach other processes or leave something behind.
#[rustfmt::skip]
const REACHING: &[c_long] = &[
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev, libc::SYS_pidfd_getfd,
    libc::SYS_unshare, libc::SYS_setns, libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd,
    libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl, libc::SYS_syslog, libc::SYS_fanotify_init,
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop,
    libc::SYS_semctl, libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl,
    libc::SYS_mq_open, libc::SYS_mq_unlink, libc::SYS_ioprio_set, libc::SYS_inotify_add_watch,
];

/// Calls whose first argument is a process, where 0 means the caller.
const CALLER_ONLY: [c_long; 5] = [
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setattr,
];

/// The requests that runtimes make of their standard streams. None can type on a terminal, or take one.
#[rustfmt::skip]
const STREAM_REQUESTS: [libc::Ioctl; 14] = [
    libc::TCGETS, libc::TCSETS, libc::TCSETSW, libc::TCSETSF,
    libc::TCGETS2, libc::TCSETS2, libc::TCSETSW2, libc::TCSETSF2,
    libc::TCFLSH, libc::TIOCGWINSZ, libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX,
];

/// What Landlock already stops, so that the filter need not.
#[derive(Clone, Copy, Default)]
pub struct LandlockCover {
    /// Signals to processes outside the sandbox.
    pub signals: bool,
    /// The emptying of a file by one who may not write to it.
    pub truncating: bool,
}

/// The code that answers each call which is not simply allowed.
#[derive(Default)]
struct Rules(Vec<(c_long, Code)>);

impl Rules {
    fn add(&mut self, calls: &[c_long], code: &Code) {
        self.0.extend(calls.iter().map(|&call| (call, code.clone())));
    }

    fn always(&mut self, calls: &[c_long], action: u32) {
        self.add(calls, &vec![answer(action)]);
    }

    /// Allows `calls` if the `argument` of this number is one of `values`.
    fn allow_only(&mut self, calls: &[c_long], argument: u32, values: &[u32], otherwise: u32) {
        let choice = bpf::answer_by_value(Test::Equals, values, ALLOW, otherwise);
        self.add(calls, &[vec![bpf::load_argument(argument)], choice].concat());
    }

    /// Refuses `call` if the `argument` of this number passes `test` against any of `values`.
    fn refuse_if(&mut self, call: c_long, argument: u32, test: Test, values: &[u32]) {
        let choice = bpf::answer_by_value(test, values, REFUSE, ALLOW);
        self.add(&[call], &[vec![bpf::load_argument(argument)], choice].concat());
    }

    fn stop_network(&mut self) {
        self.always(&[libc::SYS_socket], REFUSE);
        // A datagram pair (2) could still send to a named socket. Streams (1) and sequenced packets (5) cannot.
        self.refuse_if(libc::SYS_socketpair, 1, Test::HasAnyBitOf, &[libc::SOCK_DGRAM as u32]);
        self.always(&[libc::SYS_io_uring_setup], ABSENT);
    }

    fn stop_signals(&mut self) {
        /// These commands of `fcntl` aim SIGIO at any process.
        const F_SETOWN: u32 = 8;
        const F_SETOWN_EX: u32 = 15;
        let sending = [libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];
        self.allow_only(&[libc::SYS_kill], 0, &[0, OWN_ID, OWN_GROUP], REFUSE);
        self.allow_only(&sending, 0, &[OWN_ID], REFUSE);
        self.always(&[libc::SYS_pidfd_send_signal], ABSENT);
        self.refuse_if(libc::SYS_fcntl, 1, Test::Equals, &[F_SETOWN, F_SETOWN_EX]);
    }

    fn stop_truncating(&mut self) {
        self.always(&[libc::SYS_truncate], REFUSE);
        self.always(&[libc::SYS_openat2], ABSENT);
        self.truncate_only_to_write(libc::SYS_openat, 2);
        #[cfg(target_arch = "x86_64")]
        self.truncate_only_to_write(libc::SYS_open, 1);
    }

    /// Refuses an `open` whose flags empty the file without asking to write, which Landlock would see.
    fn truncate_only_to_write(&mut self, call: c_long, flags_argument: u32) {
        let truncate = libc::O_TRUNC as u32;
        // Both bits of the mode together ask for neither reading nor writing.
        let mode_bits = libc::O_ACCMODE as u32 & 3;
        let mut code = vec![bpf::load_argument(flags_argument), bpf::mask(truncate | mode_bits)];
        code.extend(bpf::answer_by_value(Test::Equals, &[truncate, truncate | mode_bits], REFUSE, ALLOW));
        self.add(&[call], &code);
    }

    fn stop_system_changes(&mut self) {
        self.always(METADATA, PRETEND);
        self.always(&[libc::SYS_setpriority], PRETEND);
        self.always(REACHING, REFUSE);
        self.allow_only(&CALLER_ONLY, 0, &[0, OWN_ID], REFUSE);
        // These take memory or disk space that the meters would not see.
        self.always(&[libc::SYS_memfd_create, SYS_MEMFD_SECRET, libc::SYS_fallocate], ABSENT);
        // The flags of `clone3` are behind a pointer, where the filter could not see them.
        self.always(&[libc::SYS_clone3], ABSENT);
        self.refuse_if(libc::SYS_clone, 0, Test::HasAnyBitOf, &[libc::CLONE_NEWUSER as u32]);
        self.allow_only(&[libc::SYS_ioctl], 1, &STREAM_REQUESTS.map(|request| request as u32), NOT_A_TERMINAL);
    }
}

/// A filter program. It is empty if there is nothing to stop, or the architecture is unknown.
#[derive(Clone)]
pub struct Filter(Code);

impl Filter {
    pub fn new(protections: &Protections, landlock: LandlockCover) -> Self {
        let mut rules = Rules::default();
        for protection in protections {
            match protection {
                Protection::Files if !landlock.truncating => rules.stop_truncating(),
                Protection::Signals if !landlock.signals => rules.stop_signals(),
                Protection::Files | Protection::Signals => {}
                Protection::Network => rules.stop_network(),
                Protection::Detach => rules.always(&[libc::SYS_setsid, libc::SYS_setpgid], PRETEND),
                Protection::System => rules.stop_system_changes(),
            }
        }
        let Rules(mut rules) = rules;
        let (Some(architecture), false) = (ARCH, rules.is_empty()) else { return Self(Code::new()) };
        rules.sort_by_key(|(call, _)| *call);
        // The calls of another architecture, and those that are too new, are absent.
        let mut code = vec![
            load(bpf::ARCHITECTURE_OFFSET),
            jump(Test::Equals, architecture, 0, 2),
            load(bpf::CALL_OFFSET),
            jump(Test::AtLeast, FIRST_UNKNOWN, 0, 1),
            answer(ABSENT),
        ];
        code.extend(bpf::dispatch(&rules, ALLOW));
        Self(code)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Fills in the id of the process that is about to be filtered. It does not allocate.
    pub fn for_process(&mut self, id: i32) {
        for comparison in self.0.iter_mut().filter(|instruction| instruction.code == Test::Equals.opcode()) {
            match comparison.k {
                OWN_ID => comparison.k = id as u32,
                OWN_GROUP => comparison.k = -id as u32,
                _ => {}
            }
        }
    }

    /// Applies it to the calling thread, for good, and says whether that worked. It does not allocate.
    #[allow(unsafe_code)]
    pub fn install(&self) -> bool {
        let program = libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_ptr().cast_mut() };
        // SAFETY: the kernel only reads `program` and the instructions behind it, and both outlive the call.
        unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &raw const program) >= 0 }
    }

    /// Whether the kernel accepts it. It is tried on a thread that then ends.
    pub fn can_be_installed(&self) -> bool {
        std::thread::scope(|scope| {
            let attempt = scope.spawn(|| rustix::thread::set_no_new_privs(true).is_ok() && self.install());
            attempt.join().unwrap_or(false)
        })
    }
}

#[cfg(test)]
mod tests {
    use libc::{BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_RET, sock_filter};

    use super::*;

    /// What the kernel would answer to a call whose arguments are all `argument`.
    fn run(filter: &Filter, call: u32, argument: u32) -> u32 {
        let mut at = 0;
        let mut loaded = 0;
        loop {
            let sock_filter { code, k, jt, jf } = filter.0[at];
            let is_taken = match u32::from(code) {
                code if code == BPF_RET | BPF_K => return k,
                code if code == BPF_JMP | BPF_JEQ | BPF_K => loaded == k,
                code if code == BPF_JMP | BPF_JGE | BPF_K => loaded >= k,
                code if code == BPF_JMP | BPF_JSET | BPF_K => loaded & k != 0,
                _ => {
                    loaded = match k {
                        bpf::CALL_OFFSET => call,
                        bpf::ARCHITECTURE_OFFSET => ARCH.unwrap(),
                        _ => argument,
                    };
                    false
                }
            };
            at += 1 + usize::from(if is_taken { jt } else { jf });
        }
    }

    #[test]
    fn every_call_reaches_its_own_answer() {
        let filter = Filter::new(&Protection::ALL.into(), LandlockCover { signals: false, truncating: true });
        let sending =
            [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];
        let absent = [
            libc::SYS_io_uring_setup,
            libc::SYS_pidfd_send_signal,
            libc::SYS_memfd_create,
            447,
            libc::SYS_fallocate,
            libc::SYS_clone3,
        ];
        let answers = [
            ([REACHING, &CALLER_ONLY, &sending, &[libc::SYS_socket]].concat(), REFUSE),
            ([METADATA, &[libc::SYS_setsid, libc::SYS_setpgid, libc::SYS_setpriority]].concat(), PRETEND),
            (absent.into_iter().chain(451..600).collect(), ABSENT),
            (vec![libc::SYS_ioctl], libc::SECCOMP_RET_ERRNO | libc::ENOTTY as u32),
        ];
        for call in 0..600 {
            let wanted = answers.iter().find(|(calls, _)| calls.contains(&call)).map_or(ALLOW, |(_, answer)| *answer);
            assert_eq!(run(&filter, call as u32, 1), wanted, "call {call}");
        }
        assert_eq!(run(&filter, libc::SYS_ioctl as u32, libc::TCGETS as u32), ALLOW);
        assert_ne!(run(&filter, libc::SYS_ioctl as u32, libc::TIOCSTI as u32), ALLOW);
    }
}
