//! Measures what a process group is using, through `libproc`.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::time::Duration;

use rustix::process::Pid;

use crate::grade::model::confinement::MAX_PROCESSES;
use crate::grade::sandbox::limit_meter::Usage;

/// Asks `proc_listpids` for the members of one process group.
const PROC_PGRP_ONLY: u32 = 2;

unsafe extern "C" {
    /// Fills in the numerator and the denominator that turn the kernel's units of time into nanoseconds.
    fn mach_timebase_info(fraction: *mut [u32; 2]) -> c_int;
}

/// What `group` is using. A page that its processes share counts for each of them.
pub fn usage(group: Pid, _memory_limit: u64) -> Usage {
    let mut usage = Usage::default();
    for task in members(group).into_iter().filter_map(task_of) {
        usage.cpu += duration_of(task.pti_total_user + task.pti_total_system);
        usage.processes += 1;
        usage.threads += task.pti_threadnum as usize;
        usage.memory += task.pti_resident_size;
        usage.awake |= task.pti_numrunning > 0;
    }
    usage
}

/// The processes of a group, or enough of them to show that there are too many.
fn members(group: Pid) -> Vec<libc::pid_t> {
    let mut ids = [0; 4 * MAX_PROCESSES];
    let size = size_of_val(&ids) as c_int;
    // SAFETY: the pointer is to a local of that size.
    unsafe { libc::proc_listpids(PROC_PGRP_ONLY, group.as_raw_pid() as u32, ids.as_mut_ptr().cast(), size) };
    ids.into_iter().filter(|&id| id > 0).collect()
}

/// There is none for a process that has ended.
fn task_of(id: libc::pid_t) -> Option<libc::proc_taskinfo> {
    // SAFETY: the struct holds only numbers.
    let mut task: libc::proc_taskinfo = unsafe { std::mem::zeroed() };
    let size = size_of_val(&task) as c_int;
    // SAFETY: the pointer is to a local of that size.
    let written = unsafe { libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) };
    (written == size).then_some(task)
}

/// On Arm, the kernel's unit of time is not a nanosecond.
fn duration_of(units: u64) -> Duration {
    let mut fraction = [1, 1];
    // SAFETY: the pointer is to a local that is laid out as the C struct is.
    unsafe { mach_timebase_info(&raw mut fraction) };
    Duration::from_nanos(units) * fraction[0] / fraction[1]
}

/// The most memory that the grader itself has held.
pub fn graders_peak_memory() -> u64 {
    // SAFETY: the struct holds only numbers.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a local.
    let status = unsafe { libc::getrusage(libc::RUSAGE_SELF, &raw mut usage) };
    if status == 0 { usage.ru_maxrss as u64 } else { u64::MAX }
}
