//! Long runs, summed so that each count is written once.
//!
//! Adding one run after another reads and writes the target for each. Reading all the sources of a
//! stretch together takes a quarter less time from memory, and [`stream`] another quarter.

use pulp::{Simd, WithSimd};

use super::stream;
use super::word::Word;

/// Neighbouring words of the old layer, to be added to as many of the new.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub from: usize,
    pub to: usize,
    pub len: usize,
}

/// Overwrites `sums` with the sum of `runs`, and gives a bound on its words.
pub(super) struct SumOfRuns<'a, W> {
    pub runs: &'a mut [Run],
    pub old: &'a [W],
    pub sums: &'a mut [W],
    /// Whether to write past the cache.
    pub streams: bool,
}

impl<W: Word> WithSimd for SumOfRuns<'_, W> {
    type Output = u64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> u64 {
        let Self { runs, old, sums, streams } = self;
        runs.sort_unstable_by_key(|run| run.to);
        // `runs[ended..begun]` are those that cover `at`.
        let (mut at, mut ended, mut begun, mut bound) = (0, 0, 0, W::zeroed());
        while at < sums.len() {
            while runs.get(begun).is_some_and(|run| run.to == at) {
                begun += 1;
            }
            let next = runs.get(begun).map_or(sums.len(), |run| run.to);
            let covering = &runs[ended..begun];
            let end = covering.iter().map(|run| run.to + run.len).fold(next, usize::min);
            let (out, from) = (&mut sums[at..end], |run: &Run| &old[run.from + (at - run.to)..]);
            bound = bound.bound(match covering {
                [] => write([], out, streams),
                [a] => write([from(a)], out, streams),
                [a, b] => write([from(a), from(b)], out, streams),
                [a, b, c] => write([from(a), from(b), from(c)], out, streams),
                [a, b, c, d] => write([from(a), from(b), from(c), from(d)], out, streams),
                [a, b, c, d, rest @ ..] => {
                    write([from(a), from(b), from(c), from(d)], out, false);
                    for run in rest {
                        add(&from(run)[..out.len()], out);
                    }
                    out.iter().fold(W::zeroed(), |bound, &sum| bound.bound(sum))
                }
            });
            let covering = ended..begun;
            for run in covering {
                if runs[run].to + runs[run].len == end {
                    runs.swap(run, ended);
                    ended += 1;
                }
            }
            at = end;
        }
        bound.value()
    }
}

#[inline(always)]
fn write<W: Word, const K: usize>(sources: [&[W]; K], out: &mut [W], streams: bool) -> W {
    if streams { stream::sum(sources, out) } else { stream::through_cache(sources, 0, out) }
}

#[inline(always)]
pub(super) fn add<W: Word>(counts: &[W], sums: &mut [W]) {
    for (sum, &count) in sums[..counts.len()].iter_mut().zip(counts) {
        *sum = *sum + count;
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    fn agrees_with_one_run_after_another<W: Word>(random: &mut ChaCha8Rng) {
        let old: Vec<W> = (0..300).map(|_| W::narrow(random.random_range(0..1 << 20))).collect();
        let (len, count) = (random.random_range(1..200), random.random_range(0..9));
        let run = |_| {
            let to = random.random_range(0..len);
            Run { from: random.random_range(0..100), to, len: random.random_range(1..=len - to) }
        };
        let mut runs: Vec<Run> = (0..count).map(run).collect();
        let mut expected = vec![0; len];
        for run in &runs {
            (0..run.len).for_each(|at| expected[run.to + at] += old[run.from + at].value());
        }
        for streams in [false, true] {
            // The start falls anywhere in a cache line.
            let sums = &mut vec![W::narrow(7); 16 + len][random.random_range(0..16)..][..len];
            let bound =
                pulp::Arch::new().dispatch(SumOfRuns { runs: &mut runs, old: &old, sums, streams });
            assert_eq!(Vec::from_iter(sums.iter().map(|sum| sum.value())), expected);
            let most = expected.iter().copied().fold(0, u64::max);
            assert!((most..=2 * most).contains(&bound));
        }
    }

    #[test]
    fn runs_add_up_the_same_together_and_past_the_cache() {
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        for _ in 0..300 {
            agrees_with_one_run_after_another::<u32>(random);
            agrees_with_one_run_after_another::<u64>(random);
            agrees_with_one_run_after_another::<std::num::Saturating<u64>>(random);
        }
    }
}
