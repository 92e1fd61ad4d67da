//! Any text as an expression.

#![no_main]

use tilecount_formats::expression::Expression;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parse = |text: &str| Expression::parse(text, &["r", "c"]);
    let Ok(plain) = parse(text) else { return };
    // The brackets may take it past the limit on depth or length.
    let Ok(bracketed) = parse(&format!("({text})")) else { return };
    for values in [[0, 0], [3, -7], [i64::MAX, i64::MIN]] {
        assert_eq!(plain.evaluate(&values).ok(), bracketed.evaluate(&values).ok());
    }
});
