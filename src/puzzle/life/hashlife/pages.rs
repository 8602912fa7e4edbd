//! Asks for huge pages. HashLife reads at random all over its tables, and with small pages most of its time
//! goes on translating addresses.

#![allow(unsafe_code)]

/// Advises the kernel about a large vector's whole allocation. It changes speed only.
pub fn prefer_huge<T>(vector: &Vec<T>) {
    let bytes = vector.capacity() * size_of::<T>();
    #[cfg(target_os = "linux")]
    if bytes >= 8 << 20 {
        // The range is widened to whole pages, so that the allocator's mapping is not split and can still move.
        let slack = vector.as_ptr().addr() % rustix::param::page_size();
        let start = vector.as_ptr().cast::<u8>().wrapping_sub(slack).cast_mut();
        // SAFETY: this advice never changes what memory holds or whether it is mapped.
        let _ = unsafe { rustix::mm::madvise(start.cast(), bytes + slack, rustix::mm::Advice::LinuxHugepage) };
    }
    let _ = bytes;
}
