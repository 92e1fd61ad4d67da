//! What the program asks of the C library. The rest of the crate leaves the process alone.
#![allow(unsafe_code)]

use std::ffi::c_int;

use signal_hook::consts::{SIGINT, SIGTERM};

/// glibc keeps freed blocks of up to 32 MiB for each thread, which put peaks as much as 40% over
/// a small budget. Reusing them is faster, so only blocks that matter to this budget go back.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn return_freed_blocks(budget: u64) {
    let threshold = (budget / 512).max(128 << 10);
    if threshold < 8 << 20 {
        // SAFETY: the function takes no pointer, and locks the heap.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, threshold as c_int) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn return_freed_blocks(_budget: u64) {}

/// Gives the system the free pages of every thread's heap. What one thread frees there is of no
/// use to the others, so a memo that evicts leaves more of them the more threads it has.
pub fn return_free_pages() {
    // SAFETY: the function takes no pointer, and locks each heap.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// The limit on address space that `ulimit -v` sets, past which an allocation aborts.
#[cfg(unix)]
pub fn address_space() -> Option<u64> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only fills in `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    (limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur as _)
}

#[cfg(not(unix))]
pub fn address_space() -> Option<u64> {
    None
}

/// The signals that ask a run to stop. A hang-up is not one if it is ignored, as under `nohup`.
#[cfg(unix)]
pub fn stop_signals() -> Vec<c_int> {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    let on_hang_up = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    let hang_up = (on_hang_up != libc::SIG_IGN).then_some(libc::SIGHUP);
    hang_up.into_iter().chain([SIGINT, SIGTERM]).collect()
}

#[cfg(not(unix))]
pub fn stop_signals() -> Vec<c_int> {
    vec![SIGINT, SIGTERM]
}
