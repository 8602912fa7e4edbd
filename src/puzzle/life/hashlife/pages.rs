//! Asks for huge pages. HashLife reads at random all over its tables, and with small pages most of its time
//! goes on translating addresses.

#![allow(unsafe_code)]

/// The size of a huge page.
pub const HUGE: usize = 2 << 20;

/// Advises the kernel about the `bytes` from `start` on. It changes speed only.
pub fn prefer_huge<T>(start: *const T, bytes: usize) {
    #[cfg(target_os = "linux")]
    if bytes >= HUGE {
        // The range is widened to whole pages, so that the allocator's mapping is not split and can still move.
        let slack = start.addr() % rustix::param::page_size();
        let start = start.cast::<u8>().wrapping_sub(slack).cast_mut();
        // SAFETY: this advice never changes what memory holds or whether it is mapped.
        let _ = unsafe { rustix::mm::madvise(start.cast(), bytes + slack, rustix::mm::Advice::LinuxHugepage) };
    }
    let _ = (start, bytes);
}
