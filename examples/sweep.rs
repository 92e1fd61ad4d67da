//! Counts the tromino tilings of strips, and proves their generating function.

use tilecount::{Counting, Error, Limits, Parameter, Statement, Sweep, SweepOptions, Term};

fn main() -> Result<(), Error> {
    let mut strips = Statement::default();
    strips.board = "3x{n}".into();
    strips.tiles.tiles = Some("trominoes".into());
    let lengths = [Parameter::new("n", 0..=40)?];
    let (counting, options, limits) =
        (Counting::default(), SweepOptions::default(), Limits::default());

    let mut sweep = Sweep::new(&strips, &lengths, &counting, &options, &limits)?;
    println!("{}", sweep.run(&limits)?);
    for sequence in sweep.sequences(Term::Count, &limits)? {
        println!("{sequence}");
    }
    Ok(())
}
