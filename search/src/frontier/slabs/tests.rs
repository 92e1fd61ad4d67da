//! Small problems get as many slabs as large ones, so here each has only a few states.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;

use super::bins::{Pages, Paging};
use super::key::{Key, Measured};
use super::{Layout, Room, SlabPass, serve};
use crate::frontier::program::Program;
use crate::frontier::step::Direction;
use crate::frontier::{Arithmetic, Index};
use crate::order::{Order, Scan};
use crate::ranks::threads;
use crate::testing::problem;
use crate::{Control, Error, Result};

fn control() -> Control {
    Control::new(1 << 30)
}

/// Runs `lead` on so many ranks, whose messages are far shorter than their pieces.
fn on_ranks<T>(count: usize, scratch: &Path, lead: impl FnOnce(Control) -> T) -> T {
    let spread = |ranks| control().spread(Some(scratch.into()), Some(ranks));
    let follow = |ranks: crate::ranks::Ranks| serve(&ranks, &spread(ranks.clone()));
    threads::run(count, 700, |ranks| lead(spread(ranks)), follow)
}

/// Makes a pass with its pieces on disk, though they would fit in memory.
fn pass_on_disk(
    index: &Index,
    arithmetic: Arithmetic,
    control: &Control,
    meddle: impl FnOnce(&mut File),
) -> Result<Vec<num_bigint::BigUint>> {
    let mut layout = Layout::for_ranks(index, 0, arithmetic, control)?;
    layout.is_on_disk = true;
    let mut pass = SlabPass::new(index, &layout, arithmetic, None, false, control)?;
    for _ in 0..layout.stretches.len() / 2 {
        pass.advance()?;
    }
    pass.worker.store.pages.with_file(meddle);
    pass.finish()
}

fn index(board: &str, tiles: &str, scan: Scan) -> Index {
    let problem = problem(board, tiles);
    Index::new(&problem, Order::by(&problem, scan, &control()).unwrap(), &control()).unwrap()
}

#[test]
fn passes_on_disk_give_what_whole_layers_give_and_leave_the_folder_alone() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine"), "kept").unwrap();
    for (index, ranks) in [
        (index("8x9", "monomino,domino", Scan::Columns), 1),
        (index("6x6", "trominoes", Scan::Diagonals), 2),
    ] {
        let exact = index.run(Arithmetic::Exact, &control()).unwrap().remove(0);
        let pass = |arithmetic| {
            let lead = |control| pass_on_disk(&index, arithmetic, &control, |_| {});
            on_ranks(ranks, folder.path(), lead).unwrap().remove(0)
        };
        for modulus in [65_521, (1 << 55) - 55] {
            assert_eq!(pass(Arithmetic::Modulo(modulus)), &exact % modulus);
        }
        let bound = pass(Arithmetic::UpperBound);
        assert!(exact <= bound && bound < exact << 1);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(std::fs::read(folder.path().join("mine")).unwrap(), b"kept");
}

#[test]
fn a_damaged_or_failing_disk_stops_every_rank_and_gives_no_count() {
    let (folder, index) = (tempfile::tempdir().unwrap(), index("8x8", "domino", Scan::Rows));
    let failure = |meddle: fn(&mut File)| {
        let lead = |control| pass_on_disk(&index, Arithmetic::Modulo(101), &control, meddle);
        on_ranks(2, folder.path(), lead).unwrap_err()
    };
    let damaged = failure(|file| {
        let len = file.metadata().unwrap().len();
        file.rewind().unwrap();
        file.write_all(&vec![1; len as usize]).unwrap();
    });
    assert!(
        matches!(damaged, Error::Check(why) if why.contains("on rank 0, counts came back damaged"))
    );
    let cut_short = failure(|file| file.set_len(0).unwrap());
    assert!(cut_short.to_string().contains("cannot read from the scratch folder"), "{cut_short}");
}

#[test]
fn a_folder_with_too_little_room_is_refused_with_the_size_needed() {
    let (folder, paging) = (tempfile::tempdir().unwrap(), Paging::for_slabs_of(1 << 20));
    let refusal = Pages::on_disk(paging, folder.path(), 3 << 60, &control()).err().unwrap();
    assert!(refusal.to_string().starts_with("this needs 3.0 EiB in the scratch folder"));
}

#[test]
fn a_rank_that_refuses_ends_the_count_with_its_reason() {
    let (folder, index) = (tempfile::tempdir().unwrap(), index("8x8", "domino", Scan::Rows));
    let failure = |second: Control| {
        let lead = |ranks| {
            let control = control().spread(Some(folder.path().into()), Some(ranks));
            pass_on_disk(&index, Arithmetic::Modulo(101), &control, |_| {})
        };
        threads::run(2, 1 << 20, lead, |ranks| serve(&ranks, &second)).unwrap_err()
    };
    let short = failure(Control::new(1000));
    assert!(matches!(short, Error::Memory { budget, .. } if budget.0 == 1000), "{short}");
    let lost = failure(control().spread(Some(folder.path().join("missing")), None));
    assert!(lost.to_string().starts_with("on rank 1, cannot use the scratch folder"), "{lost}");
}

#[test]
fn slabs_and_their_runs_may_have_more_than_2_to_the_32_states() {
    let index = index("36x36", "monomino,domino", Scan::Rows);
    let step = 18 * 36 + 30;
    let (old, new) = (index.layer(step), index.layer(step + 1));
    let key = Key::balanced(&Measured::new(old), 0..8, 4);
    assert_eq!(key.sizes(&Measured::new(old)), [1 << 34; 4]);
    let runs = key.runs(&Measured::new(old), old.root);
    assert_eq!(runs, [0, 1, 2, 3].map(|slab| (slab, 1 << 34)));
    let ([old, new], step) =
        ([old, new].map(|layer| key.restrict(layer, 0, 3)), index.plan.step(step));
    let program = Program::between([&old, &new], step, &step.moves, Direction::Forward, &control());
    assert_eq!(program.unwrap().len, 1 << 34);
}

#[test]
fn layers_past_exact_doubles_are_refused_whatever_the_memory() {
    let index = index("54x54", "monomino,domino", Scan::Rows);
    let room = Room { budget: u64::MAX, available: u64::MAX, ..Room::here(&control()) };
    let layout = Layout::choose(&index, 0, Arithmetic::UpperBound, room, &control());
    assert!(matches!(layout, Err(Error::Declined(why)) if why.contains("too large")));
}
