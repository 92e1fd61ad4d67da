//! `tilecount profile`.
