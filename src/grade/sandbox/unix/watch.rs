//! Watches a running program until it ends, or must be stopped at a limit.

use std::io;
use std::os::fd::BorrowedFd;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, WaitId, WaitIdOptions};

use super::streams::{Stderr, Streams, pump_both};
use super::system;
use crate::grade::model::interruption::INTERRUPTED;
use crate::grade::sandbox::invocation::{Stopped, Watched};
use crate::grade::sandbox::limit_meter::LimitMeter;

/// The run of `group` has ended once `end_signal` can be read. Where there is no such file, the kernel is asked after
/// the group's first process.
pub fn watch(
    group: Pid,
    meter: &mut LimitMeter<'_>,
    streams: &mut impl Streams,
    stderr: &mut Stderr,
    end_signal: Option<BorrowedFd<'_>>,
) -> io::Result<Watched> {
    let mut is_signalled = false;
    loop {
        pump_both(streams, stderr);
        if let Some(watched) = Watched::of_output(streams.printed(), meter.limits) {
            return Ok(watched);
        }
        if is_signalled || (end_signal.is_none() && has_exited(group)?) {
            return Ok(Watched::Ended);
        }
        if INTERRUPTED.load(Ordering::Relaxed) {
            return Err(io::ErrorKind::Interrupted.into());
        }

        let attended = Instant::now();
        let Some(next_attention) = streams.attend(group, stderr)? else {
            return Ok(Watched::Stopped(Stopped::ByKeyboard));
        };
        meter.leave_out(attended.elapsed());
        if meter.time_to_next_reading().is_zero()
            && let Some(ending) = meter.measure(&system::usage(group, meter.limits.memory))?
        {
            return Ok(Watched::OverLimit(ending));
        }

        let mut files = streams.ends();
        files.extend(stderr.end());
        files.extend(end_signal.iter().map(|file| PollFd::new(file, PollFlags::IN)));
        wait_for_any(&mut files, next_attention.min(meter.time_to_next_reading()));
        is_signalled = end_signal.is_some() && files.last().is_some_and(|file| !file.revents().is_empty());
    }
}

/// It leaves the process unreaped.
fn has_exited(process: Pid) -> io::Result<bool> {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    Ok(rustix::process::waitid(WaitId::Pid(process), peek)?.is_some())
}

/// Whether one of `files` is ready `within` this time, which must be under a second.
pub fn wait_for_any(files: &mut [PollFd<'_>], within: Duration) -> bool {
    let timeout = Timespec { tv_sec: 0, tv_nsec: within.subsec_nanos().into() };
    poll(files, Some(&timeout)).is_ok_and(|ready| ready > 0)
}
