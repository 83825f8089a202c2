//! Puts the memory of a new Z3 context on huge pages.
//!
//! A context fills tables of about 16 MB. Faulting those in by 4 KiB pages, and freeing them at the
//! end, takes a third of a small run's time. All of this is advice: nothing breaks where the
//! allocator or the kernel ignores it.

/// Just under the largest block that glibc can be told to take from an arena.
const WARM_BYTES: usize = 31 << 20;

/// Marks the memory that this thread will be given next.
pub(crate) fn prepare() {
    // SAFETY: the block is never read or written, and is freed once. The advice covers only pages
    // that the block is on, and does not change their contents.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
        let block = libc::malloc(WARM_BYTES);
        if !block.is_null() {
            let page_size = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let first_page = block.map_addr(|address| address - address % page_size);
            libc::madvise(first_page, WARM_BYTES, libc::MADV_HUGEPAGE);
            libc::free(block);
        }
    }
}

/// Returns freed memory to the system. A thread's arena would keep it from the other threads.
pub(crate) fn give_back() {
    // SAFETY: it has no preconditions.
    unsafe { libc::malloc_trim(0) };
}
