//! Whole counts that are kept nowhere, and the moduli that suit an index.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::counts::Format;
use super::{Agenda, Arithmetic, Index, Journal, Pass, Passes, Schedule, Unit};
use crate::order::Order;
use crate::{Control, Problem, Result, residues, spare};

/// The results of a count's passes.
#[derive(Default)]
struct Found {
    whole: Option<Vec<BigUint>>,
    residues: Vec<(u64, Vec<BigUint>)>,
}

impl Journal for Found {
    fn file(&mut self, unit: Unit, counts: Vec<BigUint>) {
        match unit {
            Unit::Whole => self.whole = Some(counts),
            Unit::Bound => {}
            Unit::Residue(prime) => self.residues.push((prime, counts)),
        }
    }
}

impl Index {
    /// The number of tilings for each value of the tally from 0 up, or the one number if the
    /// problem has no tally. Trailing zeros after the first entry are left out, before reduction.
    pub fn count(&self, modulus: Option<&BigUint>, control: &Control) -> Result<Vec<BigUint>> {
        Ok(self.count_by(Agenda::default(), modulus, control)?.0)
    }

    /// The same, and whether it came from residues, which a spare prime then confirmed.
    pub(crate) fn count_by(
        &self,
        agenda: Agenda,
        modulus: Option<&BigUint>,
        control: &Control,
    ) -> Result<(Vec<BigUint>, bool)> {
        if !self.is_tileable() {
            return Ok((vec![BigUint::ZERO], false));
        }
        let mut found = Found::default();
        let mut passes = Passes::new(self, agenda, &mut found);
        passes.make(modulus, control)?;
        let (bits, has_spare) = (passes.agenda.bits.unwrap_or(0), found.whole.is_none());
        let mut counts = found.whole.map_or_else(|| spare::combine(&found.residues, bits), Ok)?;
        if let Some(modulus) = modulus {
            counts.iter_mut().for_each(|count| *count %= modulus);
        }
        Ok((counts, has_spare))
    }

    /// The arithmetic that gives the count modulo `modulus` in a single pass.
    pub fn arithmetic_for(&self, modulus: Option<&BigUint>) -> Arithmetic {
        let word =
            modulus.and_then(BigUint::to_u64).filter(|&word| word <= self.largest_modulus(8));
        word.map_or(Arithmetic::Exact, Arithmetic::Modulo)
    }

    /// One pass over the whole layers of an index that is tileable.
    pub fn run(&self, arithmetic: Arithmetic, control: &Control) -> Result<Vec<BigUint>> {
        let schedule = Schedule::new(self, arithmetic, control.available());
        schedule.check_memory(control)?;
        Pass::new(self, schedule, control)?.finish()
    }

    /// The greatest modulus whose remainders fit words of 4 or 8 bytes.
    fn largest_modulus(&self, word_bytes: usize) -> u64 {
        (u64::MAX >> (64 - 8 * word_bytes)) / self.plan.most_moves as u64
    }

    /// The primes for residue passes, best first: the largest whose counts fit in `memory` bytes.
    pub fn primes(&self, memory: u64) -> impl Iterator<Item = u64> + use<> {
        residues::primes_below(self.prime_limit(memory))
    }

    pub(super) fn prime_limit(&self, memory: u64) -> u64 {
        let narrowest = Format::new(Arithmetic::UpperBound, self.plan.most_moves).word_bytes;
        let wide = Schedule::new(self, Arithmetic::Modulo(self.largest_modulus(8)), memory);
        // Programs need some memory too.
        let is_roomy = wide.memory <= 0.8 * memory as f64;
        self.largest_modulus(if is_roomy { 8 } else { narrowest })
    }

    /// Those of them that the count is likely to need, with the spare one.
    pub fn expected_primes(&self, memory: u64) -> Vec<u64> {
        spare::more_primes(&[], self.estimated_bits() as u64 + 1, self.primes(memory))
    }
}

/// Counts several boards in one pass: those made of the first cells of `order`, for each number of
/// cells in `prefixes`, which ascend. `found` gets the place in `prefixes` and the count, in turn.
pub fn count_prefixes(
    problem: &Problem,
    order: Order,
    prefixes: &[usize],
    modulus: Option<&BigUint>,
    control: &Control,
    found: &mut dyn FnMut(usize, BigUint) -> Result<()>,
) -> Result<()> {
    // The whole board is always read, so that a lone prefix is not taken for it.
    let all = [prefixes, &[problem.cell_count()]].concat();
    let index = Index::with_prefixes(problem, order, &all, control)?;
    let schedule = Schedule::new(&index, index.arithmetic_for(modulus), control.available());
    let mut pass = Pass::new(&index, schedule, control)?;
    for (place, read_out) in index.read_outs[..prefixes.len()].iter().enumerate() {
        let mut count = BigUint::ZERO;
        if !read_out.states.is_empty() {
            while pass.ahead.layer < read_out.layer && pass.advance()? {}
            count = pass.read(read_out).into_iter().sum();
        }
        modulus.inspect(|&modulus| count %= modulus);
        found(place, count)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn index(board: &str, tiles: &str) -> Index {
        Index::best(&crate::testing::problem(board, tiles), &Control::new(1 << 30)).unwrap()
    }

    impl Index {
        fn count_by_residues(&self, control: &Control) -> Result<Vec<BigUint>> {
            let agenda = Agenda { wants_other_primes: true, ..Default::default() };
            Ok(self.count_by(agenda, None, control)?.0)
        }
    }

    #[test]
    fn the_portable_kernel_agrees_with_the_vector_one() {
        let (index, control) = (index("12x60", "monomino,domino"), Control::new(1 << 30));
        for arithmetic in [Arithmetic::Exact, Arithmetic::Modulo(65_521), Arithmetic::UpperBound] {
            let mut pass =
                Pass::new(&index, Schedule::new(&index, arithmetic, 1 << 30), &control).unwrap();
            pass.stepper.arch = pulp::Arch::Scalar;
            assert_eq!(pass.finish(), index.run(arithmetic, &control));
        }
    }

    #[test]
    fn steps_taken_together_give_what_they_give_one_by_one() {
        let control = Control::new(1 << 30);
        for index in [index("19x19", "monomino,domino"), index("10x14", "tetrominoes")] {
            for arithmetic in [Arithmetic::Exact, Arithmetic::Modulo(65_521)] {
                let [fused, single] = [0, usize::MAX].map(|least| {
                    let schedule = Schedule::new(&index, arithmetic, 1 << 30);
                    let mut pass = Pass::new(&index, schedule, &control).unwrap();
                    pass.stepper.least_fused_bytes = least;
                    (
                        std::iter::from_fn(|| pass.advance().unwrap().then_some(())).count(),
                        pass.finish(),
                    )
                });
                assert!(fused.0 < single.0);
                assert_eq!(fused.1, single.1);
            }
        }
    }

    #[test]
    fn layers_that_overlap_give_what_they_give_apart() {
        for (board, tiles, arithmetic, least_fused_bytes) in [
            ("10x14", "tetrominoes", Arithmetic::Exact, 0),
            ("12x15", "trominoes", Arithmetic::Exact, usize::MAX),
            ("12x15", "trominoes", Arithmetic::Modulo(65_521), 0),
            ("10x10", "tetrominoes", Arithmetic::UpperBound, usize::MAX),
        ] {
            let index = index(board, tiles);
            let mut schedule = Schedule::new(&index, arithmetic, 1 << 30);
            schedule.array = 0.0;
            let [overlapping, apart] = [0, usize::MAX].map(|least| {
                let control = Control::new(1 << 30);
                let mut pass = Pass::new(&index, schedule.clone(), &control).unwrap();
                pass.stepper.least_offset_bytes = least;
                pass.stepper.least_fused_bytes = least_fused_bytes;
                (pass.finish().unwrap(), control.peak())
            });
            assert_eq!(overlapping.0, apart.0, "{board} {tiles} {arithmetic:?}");
            assert!(overlapping.1 < apart.1, "{board} {tiles} {arithmetic:?}");
        }
    }

    #[test]
    fn every_meeting_layer_gives_the_same_count() {
        let (index, control) = (index("4x70", "tetrominoes"), Control::new(1 << 30));
        let expected = index.count_by_residues(&control).unwrap();
        for meet in (1..=index.plan.len()).step_by(31) {
            let mut schedule = Schedule::new(&index, Arithmetic::Exact, 1 << 30);
            schedule.meet = meet;
            assert_eq!(Pass::new(&index, schedule, &control).unwrap().finish().unwrap(), expected);
        }
    }

    #[test]
    fn counts_that_just_fill_a_word_or_just_outgrow_it_are_exact() {
        // Fibonacci's numbers pass 2^63 at 2x92, and 2^64 at 2x93.
        let (mut count, mut next) = (BigUint::from(1u32), BigUint::from(2u32));
        for length in 1..=96 {
            let (index, control) = (index(&format!("2x{length}"), "domino"), Control::new(1 << 30));
            let mut pass =
                Pass::new(&index, Schedule::new(&index, Arithmetic::Exact, 1 << 30), &control)
                    .unwrap();
            while pass.advance().unwrap() {}
            assert_eq!(pass.ahead.words, if length <= 92 { 1 } else { 2 });
            assert_eq!(pass.finish().unwrap(), [count.clone()]);
            (count, next) = (next.clone(), count + next);
        }
    }

    #[test]
    fn a_schedule_that_is_revised_on_the_way_gives_the_same_count() {
        let (index, control) = (index("20x20", "domino"), Control::new(1 << 30));
        let mut pass =
            Pass::new(&index, Schedule::new(&index, Arithmetic::Exact, 1 << 30), &control).unwrap();
        let guessed = pass.schedule.traffic;
        while pass.advance().unwrap() {}
        assert!(pass.schedule.traffic > guessed);
        assert_eq!(pass.finish(), index.count_by_residues(&control));
    }

    #[test]
    fn the_upper_bound_holds_and_is_close() {
        let (index, control) = (index("8x30", "tetrominoes"), Control::new(1 << 30));
        let [exact, bound] = [Arithmetic::Exact, Arithmetic::UpperBound]
            .map(|arithmetic| index.run(arithmetic, &control).unwrap().remove(0));
        assert!(exact <= bound && bound < exact << 8);
    }
}
