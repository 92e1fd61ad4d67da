//! Any text as a graph or a DLX file.

#![no_main]

use tilecount_formats::cover::{self, Form};
use tilecount_search::Control;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for form in [Form::Graph6, Form::Dimacs, Form::Edges, Form::Dlx] {
        let _ = cover::parse(text, form, None, &Control::new(64 << 20));
    }
});
