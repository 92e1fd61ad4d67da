//! The supported Rust API.
