//! One program for all tests of this crate, since each program costs a link.

mod read;
