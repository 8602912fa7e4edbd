//! Measures processes from the system's list of them. Only that list says whether a thread waits for a processor, and
//! so keeps a busy machine from looking like a sleeping program.

#![allow(unsafe_code)]

use std::io;
use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{NtQuerySystemInformation, SystemProcessInformation};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION};

use crate::grade::sandbox::limit_meter::Usage;

/// Windows counts time in these units.
pub const NANOSECONDS_A_UNIT: u64 = 100;
/// Ready, running, standby, in transition, and deferred ready.
const AWAKE_STATES: [u32; 5] = [1, 2, 3, 6, 7];
const USUAL_LIST_BYTES: usize = 1 << 20;

pub fn duration_of(units: i64) -> Duration {
    Duration::from_nanos(units as u64 * NANOSECONDS_A_UNIT)
}

/// What the processes with these `ids` are using.
pub fn usage_of(ids: &[usize]) -> io::Result<Usage> {
    let list = read_list()?;
    let mut usage = Usage::default();
    let mut start = 0;
    loop {
        let process: SYSTEM_PROCESS_INFORMATION = record_at(&list, start);
        if ids.contains(&(process.UniqueProcessId as usize)) {
            usage.processes += 1;
            usage.threads += process.NumberOfThreads as usize;
            usage.memory += process.WorkingSetSize as u64;
            // The records of its threads follow its own.
            for number in 0..process.NumberOfThreads as usize {
                let at = start + size_of_val(&process) + number * size_of::<SYSTEM_THREAD_INFORMATION>();
                let thread: SYSTEM_THREAD_INFORMATION = record_at(&list, at);
                let [kernel_time, user_time, _created] = thread.Reserved1;
                usage.cpu += duration_of(kernel_time + user_time);
                usage.awake |= AWAKE_STATES.contains(&thread.ThreadState);
            }
        }
        if process.NextEntryOffset == 0 {
            return Ok(usage);
        }
        start += process.NextEntryOffset as usize;
    }
}

/// The list. Its items are words, so that it has the alignment that the system asks for.
fn read_list() -> io::Result<Vec<u64>> {
    let mut size = USUAL_LIST_BYTES;
    loop {
        let mut list = vec![0_u64; size / size_of::<u64>()];
        // SAFETY: the pointer is to a buffer of that size, and the length that it needs is not asked for.
        let status = unsafe {
            NtQuerySystemInformation(
                SystemProcessInformation,
                list.as_mut_ptr().cast(),
                size as u32,
                std::ptr::null_mut(),
            )
        };
        match status {
            0.. => return Ok(list),
            STATUS_INFO_LENGTH_MISMATCH => size *= 2,
            _ => return Err(io::Error::other(format!("Windows does not list its processes (status {status:#x})"))),
        }
    }
}

/// A record of the list, in which any bytes make a valid value.
trait Record: Copy {}
impl Record for SYSTEM_PROCESS_INFORMATION {}
impl Record for SYSTEM_THREAD_INFORMATION {}

fn record_at<T: Record>(list: &[u64], byte: usize) -> T {
    assert!(byte + size_of::<T>() <= size_of_val(list), "a record lies outside the list of processes");
    // SAFETY: the bytes lie inside the list, and any bytes make a `Record`.
    unsafe { list.as_ptr().byte_add(byte).cast::<T>().read_unaligned() }
}
