//! Makes one run in a job of its own, and says how it ended.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation as codes;

use super::job::Job;
use super::streams::{Stderr, Stdin, Stdout};
use crate::grade::model::confinement::{Limits, Protections};
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::model::run::{Ending, Move, Printed, RunOutput};
use crate::grade::sandbox::access::Access;
use crate::grade::sandbox::command::Command;
use crate::grade::sandbox::invocation::{Input, Ran, Stopped, Timing, Watched};
use crate::grade::sandbox::keyboard_session::{END_OF_INPUT, KeyboardSession, typable};
use crate::grade::sandbox::limit_meter::LimitMeter;
use crate::grade::sandbox::unprivileged_user::UnprivilegedUser;

/// The output of a job that has ended closes within this time.
const TIME_TO_CLOSE: Duration = Duration::from_secs(5);
/// Stderr takes room on the disk here, so it cannot be endless.
const LONGEST_STDERR: u64 = 256 << 20;

/// What every run of one sandbox shares.
pub struct Runner {
    /// The sandbox's own folder.
    home: PathBuf,
    /// The folders whose contents count towards the disk limit.
    writable_folders: Vec<PathBuf>,
    has_run: AtomicBool,
}

/// Who attends to a program's stdin and stdout.
enum Partner<'a> {
    /// It is given its whole input at once, and its output is collected.
    FixedInput(Printed),
    /// Its stdin is closed once the input has ended for good.
    Keyboard(KeyboardSession<'a>, Option<Stdin>),
    /// Someone else has both, and sets the flag to stop it.
    Linked(Printed, &'a AtomicBool),
}

/// Our side of a run that is under way.
struct Run<'i, 'a> {
    partner: Partner<'i>,
    stdout: Stdout,
    stderr: Stderr,
    meter: LimitMeter<'a>,
}

impl Runner {
    pub fn new(home: &Path, access: &Access, _protections: &Protections) -> io::Result<Self> {
        let writable_folders = access.write.iter().filter(|path| path.is_dir()).cloned().collect();
        Ok(Self { home: home.to_owned(), writable_folders, has_run: AtomicBool::new(false) })
    }

    pub fn running_as(self, _user: Option<UnprivilegedUser>) -> Self {
        self
    }

    pub fn run(&self, command: &Command, input: Input<'_>, limits: &Limits) -> io::Result<Ran> {
        let (stdout, programs_stdout) = Stdout::open()?;
        let (stderr, programs_stderr) = Stderr::open(&self.home.join("stderr"))?;
        let mut process = self.process_for(command);
        process.stdout(programs_stdout.try_clone()?).stderr(programs_stderr);
        let partner = connect(input, command, !self.has_run.swap(true, Ordering::Relaxed), &mut process)?;
        if matches!(&partner, Partner::Keyboard(session, _) if session.is_watched()) {
            process.stderr(programs_stdout);
        } else {
            drop(programs_stdout);
        }
        let mut job = Job::start(process, limits)?;

        let mut run = Run { partner, stdout, stderr, meter: LimitMeter::new(&self.writable_folders, limits) };
        let watched = run.watch(&mut job)?;
        let status = job.exit_status(Duration::ZERO)?;
        let totals = job.totals()?;
        drop(job);
        run.read_the_rest()?;

        let own_ending = || run.meter.passed_limit(&totals).map_or_else(|| ending_of(status, command), Ok);
        let (ending, stopped) = watched.conclude(run.partner.printed(), &mut run.stderr.kept, limits, own_ending)?;
        let output = RunOutput {
            ending,
            stdout: run.partner.printed().take(limits.output),
            stderr: String::from_utf8_lossy(&run.stderr.kept).into_owned(),
            time: totals.cpu + run.meter.asleep,
        };
        let timing = if let Partner::Keyboard(session, _) = run.partner { session.timing } else { Timing::default() };
        Ok(Ran::new(output, stopped, timing))
    }

    fn process_for(&self, command: &Command) -> std::process::Command {
        let folder = command.folder.as_ref().unwrap_or(&self.home);
        let mut process = std::process::Command::new(folder.join(&command.words[0]));
        process.args(&command.words[1..]).env_clear().envs(command.env.iter().cloned()).current_dir(folder);
        process
    }
}

/// Gives `process` its stdin, and its stdout too if that is someone else's to read.
fn connect<'a>(
    input: Input<'a>,
    command: &Command,
    is_first_run: bool,
    process: &mut std::process::Command,
) -> io::Result<Partner<'a>> {
    Ok(match input {
        Input::Piped(text) => {
            let (stdin, programs_stdin) = Stdin::open()?;
            stdin.write(text.to_vec());
            process.stdin(programs_stdin);
            Partner::FixedInput(Printed::new(usize::MAX))
        }
        Input::Terminal(keyboard, most_lines) => {
            let (stdin, programs_stdin) = Stdin::open()?;
            process.stdin(programs_stdin);
            let session = KeyboardSession::new(keyboard, most_lines, command.announces_reads);
            Partner::Keyboard(session.with_first_start(is_first_run), Some(stdin))
        }
        Input::Linked(reader, writer, stop) => {
            process.stdin(reader).stdout(writer);
            Partner::Linked(Printed::new(usize::MAX), stop)
        }
    })
}

/// A crash is given as the signal that it would be on any other system.
fn ending_of(status: Option<ExitStatus>, command: &Command) -> io::Result<Ending> {
    const ILLEGAL_INSTRUCTION: i32 = 4;
    const ABORT: i32 = 6;
    const ARITHMETIC_FAULT: i32 = 8;
    const SEGMENTATION_FAULT: i32 = 11;
    let code = status.and_then(|status| status.code()).ok_or_else(|| io::Error::other("the program has not ended"))?;
    Ok(match code {
        codes::STATUS_ACCESS_VIOLATION | codes::STATUS_STACK_OVERFLOW => Ending::Signal(SEGMENTATION_FAULT),
        codes::STATUS_INTEGER_DIVIDE_BY_ZERO | codes::STATUS_INTEGER_OVERFLOW => Ending::Signal(ARITHMETIC_FAULT),
        codes::STATUS_ILLEGAL_INSTRUCTION => Ending::Signal(ILLEGAL_INSTRUCTION),
        codes::STATUS_STACK_BUFFER_OVERRUN | codes::STATUS_HEAP_CORRUPTION => Ending::Signal(ABORT),
        codes::STATUS_DLL_NOT_FOUND | codes::STATUS_ENTRYPOINT_NOT_FOUND | codes::STATUS_DLL_INIT_FAILED => {
            let program = command.words[0].display();
            return Err(io::Error::other(format!(
                "cannot start {program}: Windows cannot load a library that it needs"
            )));
        }
        _ => Ending::Exit(code),
    })
}

impl Partner<'_> {
    fn printed(&mut self) -> &mut Printed {
        match self {
            Self::FixedInput(printed) | Self::Linked(printed, _) => printed,
            Self::Keyboard(session, _) => &mut session.printed,
        }
    }

    fn add_output(&mut self, bytes: &[u8]) {
        match self {
            Self::Keyboard(session, _) => session.add_output(bytes),
            _ => self.printed().add(bytes),
        }
    }
}

impl Run<'_, '_> {
    /// Returns once the first process of `job` has ended, or the run must be ended.
    fn watch(&mut self, job: &mut Job) -> io::Result<Watched> {
        loop {
            let patience = self.meter.time_to_next_reading();
            let has_ended = match self.stdout.next_piece(patience) {
                Ok(piece) => {
                    self.partner.add_output(&piece);
                    false
                }
                Err(RecvTimeoutError::Timeout) => false,
                Err(RecvTimeoutError::Disconnected) => job.exit_status(patience)?.is_some(),
            };
            if let Some(watched) = Watched::of_output(self.partner.printed(), self.meter.limits) {
                return Ok(watched);
            } else if has_ended {
                return Ok(Watched::Ended);
            } else if INTERRUPTED.load(Ordering::Relaxed) {
                return Err(io::ErrorKind::Interrupted.into());
            }

            let mut is_awake = None;
            if self.meter.time_to_next_reading().is_zero() {
                let usage = job.usage()?;
                // A child may hold the output open after the program has ended.
                if job.exit_status(Duration::ZERO)?.is_some() {
                    return Ok(Watched::Ended);
                }
                self.stderr.catch_up()?;
                let too_many_errors = (self.stderr.total > LONGEST_STDERR).then_some(Ending::Output);
                if let Some(ending) = self.meter.measure(&usage)?.or(too_many_errors) {
                    return Ok(Watched::OverLimit(ending));
                }
                is_awake = Some(usage.awake);
            }
            let attended = Instant::now();
            if !self.attend(is_awake)? {
                return Ok(Watched::Stopped(Stopped::ByKeyboard));
            }
            self.meter.leave_out(attended.elapsed());
        }
    }

    /// Replies to the program, if it waits. `is_awake` is known just after a reading. It returns whether the program
    /// may go on.
    fn attend(&mut self, is_awake: Option<bool>) -> io::Result<bool> {
        let (session, stdin) = match &mut self.partner {
            Partner::FixedInput(_) => return Ok(true),
            Partner::Linked(_, stop) => return Ok(!stop.load(Ordering::SeqCst)),
            Partner::Keyboard(session, stdin) => (session, stdin),
        };
        if !session.show_progress() {
            return Ok(false);
        }
        let announced = session.has_announced_read();
        let Some(open_stdin) = stdin else { return Ok(true) };
        let seems_to_wait =
            || is_awake.is_some_and(|is_awake| session.seems_to_wait(is_awake, open_stdin.has_unread()));
        if !announced.unwrap_or_else(seems_to_wait) {
            return Ok(true);
        }
        self.stderr.catch_up()?;
        match session.reply(&mut self.stderr.kept) {
            Move::Line(line) => open_stdin.write(format!("{}\n", typable(&line)).into_bytes()),
            // A hook turns this into the end of one read, after which the program may read again, as at a terminal.
            Move::EndOfInput if announced.is_some() => open_stdin.write(END_OF_INPUT.to_vec()),
            Move::EndOfInput => *stdin = None,
            Move::Stop => return Ok(false),
        }
        Ok(true)
    }

    /// Reads what an ended run has left.
    fn read_the_rest(&mut self) -> io::Result<()> {
        while let Ok(piece) = self.stdout.next_piece(TIME_TO_CLOSE) {
            self.partner.add_output(&piece);
        }
        if let Partner::Keyboard(session, _) = &mut self.partner {
            session.end_output();
        }
        self.stderr.catch_up()
    }
}
