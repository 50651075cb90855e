//! Teaching a network to undo random walks (Takano's EfficientCube), in floats that keep to the integers' range.

use std::time::Duration;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};

use super::board::Board;
use super::learner::{BATCH, Floats, Learner, Parameters, VECTOR, flat, flat_mut};
use super::network::{LARGEST, ROW_SCALE, TILE, WEIGHT_SCALE, Weights, Widths};
use super::phase::Phase;
use crate::runtime::parallel::*;
use crate::runtime::{Control, Grant, Instant, Random, Stop, threads};

/// More threads than this would make the steps too few.
const MOST_WORKERS: usize = 8;
const BATCHES_PER_UPDATE: usize = 4;
/// The rate of learning for the rows at first, and the share of that for the other weights.
const RATE: f32 = 0.015;
const DENSE_RATE_SHARE: f32 = 0.25;
const SECOND_WIDTH: usize = 64;

/// How a network is to be trained.
#[derive(Clone, Copy)]
pub(super) struct Lessons {
    pub time: Duration,
    pub workers: usize,
    /// A small network learns more in little time.
    pub is_brief: bool,
}

/// A network in training.
struct Pupil {
    weights: Parameters,
    /// The running mean square of each row's gradient.
    row_squares: Vec<f32>,
    /// The running mean of each dense weight's gradient, and of its square (Adam).
    moments: Vec<[f32; 2]>,
    updates: i32,
    _grant: Grant,
}

/// A phase's network, and the bits that it has learnt of a walk. `tick` is called now and then, and may stop it.
pub(super) fn train(
    board: &Board,
    phase: &Phase,
    lessons: Lessons,
    control: &Control,
    tick: &dyn Fn() -> Result<(), Stop>,
) -> Result<(Weights, f64), Stop> {
    // A wide first layer pays while its rows stay in the processor's cache, and few are summed.
    let is_wide = !lessons.is_brief && phase.rows() <= 1000 && phase.inputs() <= 48;
    let widths = Widths {
        first: if is_wide { 256 } else { 128 },
        second: SECOND_WIDTH,
        outputs: phase.outputs().next_multiple_of(TILE),
    };
    let mut pupil = Pupil::new(phase, widths, control)?;
    let surprise = pupil.learn(board, phase, lessons, tick)?;
    Ok((pupil.weights(), ((phase.steps.len() as f64).log2() - surprise) * phase.reach as f64))
}

impl Pupil {
    fn new(phase: &Phase, widths: Widths, control: &Control) -> Result<Self, Stop> {
        let (rows, mut random) = (phase.rows(), Random::new(0));
        let _grant = control.grant(
            (2 + threads().min(MOST_WORKERS)) * (rows + 4 * BATCH) * widths.first * size_of::<f32>(),
        )?;
        let mut weights = Parameters::zeros(widths, rows);
        let mut scatter = |numbers: &mut [f32], spread: f32| {
            numbers.fill_with(|| (random.bits() as f32 / u32::MAX as f32 - 0.5) * 12f32.sqrt() * spread)
        };
        let (second, outputs) = weights.dense.split_at_mut(widths.first * widths.second);
        scatter(flat_mut(&mut weights.rows), 0.5 / (phase.inputs() as f32).sqrt());
        scatter(second, 0.7 / (widths.first as f32).sqrt());
        scatter(outputs, 0.02);
        let moments = vec![[0.0; 2]; weights.dense.len()];
        Ok(Self { weights, row_squares: vec![0.0; rows], moments, updates: 0, _grant })
    }

    /// Trains at a rate that falls to nothing. Returns the bits that it then takes to name a step back.
    fn learn(
        &mut self,
        board: &Board,
        phase: &Phase,
        Lessons { time, workers, .. }: Lessons,
        tick: &dyn Fn() -> Result<(), Stop>,
    ) -> Result<f64, Stop> {
        let (began, widths, level) = (Instant::now(), self.weights.widths, Level::new());
        let learner = |index: usize| Learner::new(board, phase, widths, Random::new(index as u64));
        let mut learners: Vec<Learner<'_>> = (0..workers.min(MOST_WORKERS)).map(learner).collect();
        for update in 1.. {
            let spent = began.elapsed().as_secs_f32() / time.as_secs_f32();
            if spent >= 1.0 && update > 1 {
                break;
            }
            tick()?;
            learners.par_iter_mut().for_each(|learner| {
                if spent < 0.9 {
                    (learner.surprise, learner.right) = (0.0, 0);
                }
                dispatch!(level, simd => for _ in 0..BATCHES_PER_UPDATE { learner.study(simd, &self.weights) });
            });
            self.update(&mut learners, RATE * (update as f32 / 50.0).min(1.0) * (1.0 - spent).max(0.0));
        }
        let examples: u64 = learners.iter().map(|learner| learner.right).sum();
        Ok(learners.iter().map(|learner| learner.surprise).sum::<f64>() / examples as f64)
    }

    /// Moves the weights against the learners' gradients, which it clears.
    fn update(&mut self, learners: &mut [Learner<'_>], rate: f32) {
        self.updates += 1;
        let (width, level) = (self.weights.widths.first / VECTOR, Level::new());
        let warmth = |decay: f32| 1.0 - decay.powi(self.updates);
        let (row_warmth, dense_warmth) = (warmth(0.99), warmth(0.995));
        let share = self.row_squares.len().div_ceil(learners.len());
        let mut gradients: Vec<_> =
            learners.iter_mut().map(|learner| learner.gradient.rows.chunks_mut(share * width)).collect();
        let parts = self.weights.rows.chunks_mut(share * width).zip(self.row_squares.chunks_mut(share));
        let parts: Vec<_> = parts
            .map(|part| (part, gradients.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>()))
            .collect();
        parts.into_par_iter().for_each(|((rows, squares), mut gradients)| {
            dispatch!(level, simd => update_rows(simd, rows, squares, &mut gradients, rate, row_warmth))
        });
        let dense_rate = rate * DENSE_RATE_SHARE;
        let limit = LARGEST as f32 / WEIGHT_SCALE as f32;
        let (total, others) = learners.split_first_mut().expect("there is a thread");
        dispatch!(level, _ => {
            for other in others.iter_mut() {
                total.gradient.dense.iter_mut().zip(&mut other.gradient.dense).for_each(|(sum, part)| *sum += std::mem::take(part));
            }
            for ((weight, [mean, square]), slope) in self.weights.dense.iter_mut().zip(&mut self.moments).zip(&mut total.gradient.dense) {
                let slope = std::mem::take(slope);
                *mean = 0.9 * *mean + 0.1 * slope + 1e-20;
                *square = 0.995 * *square + 0.005 * slope * slope + 1e-20;
                *weight = (*weight - dense_rate * *mean / (*square / dense_warmth + 1e-6).sqrt()).max(-limit).min(limit);
            }
        });
    }

    fn weights(&self) -> Weights {
        let rounded = |numbers: &[f32], scale: i32| {
            numbers.iter().map(|number| (number * scale as f32).round() as i8).collect()
        };
        let (second, outputs) = self.weights.layers();
        Weights {
            widths: self.weights.widths,
            rows: rounded(flat(&self.weights.rows), ROW_SCALE),
            second: rounded(second, WEIGHT_SCALE),
            outputs: rounded(outputs, WEIGHT_SCALE),
        }
    }
}

/// Rows have no momentum, and one running square each, so that an update touches little memory.
#[inline(always)]
fn update_rows<S: Simd>(
    simd: S,
    rows: &mut [Floats],
    squares: &mut [f32],
    gradients: &mut [&mut [Floats]],
    rate: f32,
    warmth: f32,
) {
    let (width, limit) = (rows.len() / squares.len(), LARGEST as f32 / ROW_SCALE as f32);
    let mut slopes = vec![f32x16::splat(simd, 0.0); width];
    for (index, (row, square)) in rows.chunks_exact_mut(width).zip(squares).enumerate() {
        let mut sum = f32x16::splat(simd, 0.0);
        for (part, slope) in slopes.iter_mut().enumerate() {
            *slope = f32x16::splat(simd, 0.0);
            for gradient in gradients.iter_mut() {
                *slope += f32x16::from_slice(simd, &std::mem::take(&mut gradient[index * width + part].0));
            }
            sum = slope.mul_add(*slope, sum);
        }
        *square = 0.99 * *square + 0.01 * sum.reduce_sum() / (width * VECTOR) as f32 + 1e-12;
        let size = rate / (*square / warmth + 1e-8).sqrt();
        for (weights, &slope) in row.iter_mut().zip(&slopes) {
            (f32x16::from_slice(simd, &weights.0) - slope * size)
                .max(-limit)
                .min(limit)
                .store_slice(&mut weights.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::learner::LARGEST_UNIT;
    use super::super::network::{GROUP, Network, ONE};
    use super::super::tests::{setting, shipped_phase};
    use super::*;
    use crate::Puzzle;
    use crate::perm::simd_levels;

    fn float_outputs(weights: &Parameters, rows: &[u16]) -> Vec<f32> {
        let Widths { first, second, outputs } = weights.widths;
        let layer = |weights: &[f32], units: &[f32], width: usize| -> Vec<f32> {
            let sum =
                |to: usize| units.iter().zip(0..).map(|(unit, from)| unit * weights[from * width + to]).sum();
            (0..width).map(sum).collect()
        };
        let clip = |sum: f32| sum.clamp(0.0, LARGEST_UNIT);
        let sum =
            |unit: usize| rows.iter().map(|&row| flat(&weights.rows)[usize::from(row) * first + unit]).sum();
        let mut units: Vec<f32> = (0..first).map(sum).map(clip).collect();
        units.extend(layer(weights.layers().0, &units, second).into_iter().map(clip));
        layer(weights.layers().1, &units, outputs)
    }

    #[test]
    fn a_network_learns_and_says_the_same_in_integers() {
        let setting = setting(&Puzzle::new("megaminx").unwrap());
        let (board, phase) = (&*setting.board, shipped_phase(&setting, 1).phase);
        let widths =
            Widths { first: 128, second: SECOND_WIDTH, outputs: phase.outputs().next_multiple_of(TILE) };
        let mut pupil = Pupil::new(&phase, widths, &Control::default()).unwrap();
        let mut learners = [Learner::new(board, &phase, widths, Random::new(0))];
        for update in 0..800 {
            (learners[0].surprise, learners[0].right) = (0.0, 0);
            dispatch!(Level::new(), simd => learners[0].study(simd, &pupil.weights));
            pupil.update(&mut learners, RATE * (1.0 - update as f32 / 800.0));
        }
        let bits = learners[0].surprise / learners[0].right as f64;
        assert!(bits < (phase.steps.len() as f64).log2() - 0.5, "{bits}");

        let network = Network::new(&pupil.weights());
        for rows in learners[0].readings.rows.chunks_exact(GROUP * phase.inputs()) {
            let floats = rows.chunks(phase.inputs()).flat_map(|rows| float_outputs(&pupil.weights, rows));
            let evaluate = |level: Level| {
                let mut outputs = vec![0; GROUP * widths.outputs];
                dispatch!(level, simd => network.evaluate(simd, rows, &mut network.units(), &mut outputs));
                outputs
            };
            let integers = evaluate(Level::new());
            assert!(simd_levels().into_iter().all(|level| evaluate(level) == integers));
            let error = |(float, &integer): (f32, &i16)| (float - f32::from(integer) / ONE as f32).abs();
            let error = floats.zip(&integers).map(error).sum::<f32>() / integers.len() as f32;
            assert!(error < 0.25, "{error}");
        }
    }
}
