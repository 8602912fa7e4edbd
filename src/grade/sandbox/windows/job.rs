//! A job object: the processes of one run, which are measured together and ended together.

#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode};
use windows_sys::Win32::System::JobObjects::{
    JOB_OBJECT_LIMIT_ACTIVE_PROCESS, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_JOB_MEMORY,
    JOB_OBJECT_LIMIT_JOB_TIME, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED, WaitForSingleObject};

use super::process_list;
use crate::grade::model::confinement::{Limits, MAX_PROCESSES};
use crate::grade::sandbox::limit_meter::{SPARE_CPU, Usage};

/// A job's own limit counts memory that is promised but not yet used, so it lies well beyond the program's.
const SPARE_MEMORY: u64 = 1 << 30;
/// How long ended processes may take to go, and so to let go of their files.
const TIME_TO_GO: Duration = Duration::from_secs(5);

#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// When it is dropped, its processes are ended.
pub struct Job {
    job: win32job::Job,
    first_process: Child,
    /// The CPU time at the last reading.
    cpu: Duration,
}

impl Job {
    /// Starts `command` suspended, so that it can do nothing before it is in the job.
    pub fn start(mut command: Command, limits: &Limits) -> io::Result<Self> {
        // SAFETY: the call takes a plain number. Programs inherit the mode, and so open no dialog box when they fail.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
        let job = win32job::Job::create()?;
        set_backstops(&job, limits)?;
        let first_process = command
            .creation_flags(CREATE_SUSPENDED | CREATE_NO_WINDOW)
            .spawn()
            .map_err(|error| io::Error::other(format!("cannot start {}: {error}", command.get_program().display())))?;
        let started = Self { job, first_process, cpu: Duration::ZERO };
        let process = started.first_process.as_raw_handle();
        started.job.assign_process(process as isize)?;
        // SAFETY: the handle is open for as long as `started` lives.
        if unsafe { NtResumeProcess(process) } < 0 {
            return Err(io::Error::other(format!("cannot let {} run", command.get_program().display())));
        }
        Ok(started)
    }

    /// How the first process has ended, if it does so within `patience`.
    pub fn exit_status(&mut self, patience: Duration) -> io::Result<Option<ExitStatus>> {
        // SAFETY: the handle is open for as long as `self` lives.
        unsafe { WaitForSingleObject(self.first_process.as_raw_handle(), patience.as_millis() as u32) };
        self.first_process.try_wait()
    }

    pub fn usage(&mut self) -> io::Result<Usage> {
        let mut usage = process_list::usage_of(&self.job.query_process_id_list()?)?;
        // Only the job knows of processes that have ended, and under Wine only the list knows of any.
        usage.cpu = usage.cpu.max(self.accounted_cpu()?);
        usage.awake |= usage.cpu > self.cpu;
        self.cpu = self.cpu.max(usage.cpu);
        Ok(usage)
    }

    /// The CPU time of the whole run, and the most memory that its first process held.
    pub fn totals(&self) -> io::Result<Usage> {
        let counters = win32job::utils::get_process_memory_info(self.first_process.as_raw_handle() as isize);
        let memory = counters.map_or(0, |counters| counters.peak_working_set_size as u64);
        Ok(Usage { cpu: self.cpu.max(self.accounted_cpu()?), memory, ..Usage::default() })
    }

    /// The CPU time of all processes that have been in the job.
    fn accounted_cpu(&self) -> io::Result<Duration> {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let size = size_of_val(&account) as u32;
        let job = self.job.handle() as HANDLE;
        // SAFETY: the handle is open, and the pointer is to a local of that kind and size.
        check(unsafe {
            QueryInformationJobObject(
                job,
                JobObjectBasicAccountingInformation,
                (&raw mut account).cast(),
                size,
                null_mut(),
            )
        })?;
        Ok(process_list::duration_of(account.TotalUserTime + account.TotalKernelTime))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        // SAFETY: the handle is open for as long as `self` lives.
        unsafe { TerminateJobObject(self.job.handle() as HANDLE, 1) };
        // It may have failed to enter the job.
        let _ = self.first_process.kill().and_then(|()| self.first_process.wait());
        let ended = Instant::now();
        while self.job.query_process_id_list().is_ok_and(|ids| !ids.is_empty()) && ended.elapsed() < TIME_TO_GO {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// The meter enforces `limits`. The job's own lie beyond them. It also keeps a crash from opening a dialog box.
fn set_backstops(job: &win32job::Job, limits: &Limits) -> io::Result<()> {
    let mut backstops = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    backstops.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_JOB_TIME
        | JOB_OBJECT_LIMIT_JOB_MEMORY
        | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
    backstops.BasicLimitInformation.PerJobUserTimeLimit =
        ((limits.cpu + SPARE_CPU).as_nanos() / u128::from(process_list::NANOSECONDS_A_UNIT)) as i64;
    backstops.BasicLimitInformation.ActiveProcessLimit = 2 * MAX_PROCESSES as u32;
    backstops.JobMemoryLimit = limits.memory.saturating_mul(2).saturating_add(SPARE_MEMORY) as usize;
    let size = size_of_val(&backstops) as u32;
    // SAFETY: the handle is open, and the pointer is to a local of that kind and size.
    check(unsafe {
        SetInformationJobObject(
            job.handle() as HANDLE,
            JobObjectExtendedLimitInformation,
            (&raw const backstops).cast(),
            size,
        )
    })
}

fn check(has_succeeded: i32) -> io::Result<()> {
    if has_succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
