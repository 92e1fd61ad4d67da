//! Memory that the process holds and no engine claims: the program, and freed blocks.

use crate::{Control, Reservation, Result};

/// What the program's code and stacks keep resident, and the allocator's small change.
const PROGRAM_BYTES: u64 = 10 << 20;

/// Makes the budget of `control` hold for a whole process. Keep the
/// reservation while it does.
pub fn claim_overhead(control: &Control) -> Result<Reservation> {
    return_freed_blocks(control.budget());
    // A budget hardly larger than the program could never hold, and is left to the engine.
    let program = PROGRAM_BYTES.min(control.budget().saturating_sub(2 * PROGRAM_BYTES) / 2);
    control.reserve(program)
}

/// glibc keeps freed blocks of up to 32 MiB for each thread, which put peaks as much as 40% over
/// a small budget. Reusing them is faster, so only blocks that matter to this budget go back.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn return_freed_blocks(budget: u64) {
    use std::ffi::c_int;
    const M_MMAP_THRESHOLD: c_int = -3;
    // SAFETY: this is glibc's signature, and the function takes no pointer and locks the heap.
    unsafe extern "C" {
        safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
    let threshold = (budget / 512).max(128 << 10);
    if threshold < 8 << 20 {
        mallopt(M_MMAP_THRESHOLD, threshold as c_int);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn return_freed_blocks(_budget: u64) {}
