//! Teaching a network to undo random walks (Takano's EfficientCube), in floats that keep to the integers' range.

use std::time::Duration;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16, mask32x16};
use nalgebra::{DMatrixView, DMatrixViewMut, Dyn};

use super::board::Board;
use super::network::{LARGEST, ROW_SCALE, TILE, UNIT_SCALE, WEIGHT_SCALE, Weights, Widths};
use super::phase::{Phase, Readings};
use super::walks::{Lesson, Walks};
use crate::runtime::parallel::*;
use crate::runtime::{Control, Grant, Instant, Random, Stop, threads};

/// The examples that go through the layers together.
const BATCH: usize = 256;
/// More threads than this would make the steps too few.
const MOST_WORKERS: usize = 8;
const BATCHES_PER_UPDATE: usize = 4;
/// The rate of learning for the rows at first, and the share of that for the other weights.
const RATE: f32 = 0.015;
const DENSE_RATE_SHARE: f32 = 0.25;
const SECOND_WIDTH: usize = 64;
const VECTOR: usize = 16;
const LARGEST_UNIT: f32 = LARGEST as f32 / UNIT_SCALE as f32;
/// A step's output is the logarithm of its probability and this, so that it starts near the truth.
pub(super) const PRIOR_BITS: i32 = 4;
/// The last output counts in this many steps.
pub(super) const STEPS_PER_UNIT: i32 = 4;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Floats([f32; VECTOR]);

/// One number for each weight: the rows', then the second layer's and the outputs', each input by input.
#[derive(Clone)]
struct Parameters {
    widths: Widths,
    rows: Vec<Floats>,
    dense: Vec<f32>,
}

/// One thread's examples, and the gradient that they give.
struct Learner<'a> {
    phase: &'a Phase,
    walks: Walks<'a>,
    readings: Readings<'a>,
    lessons: Vec<Lesson>,
    /// For each example, the units of both layers; how the loss changes with them; and its outputs.
    units: Vec<Floats>,
    slopes: Vec<Floats>,
    outputs: Vec<Floats>,
    gradient: Parameters,
    /// The bits that the network has taken to name the right steps, and how many those were.
    surprise: f64,
    right: u64,
}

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

impl Parameters {
    fn zeros(widths: Widths, rows: usize) -> Self {
        let Widths { first, second, outputs } = widths;
        let dense = vec![0.0; first * second + (first + second) * outputs];
        Self { widths, rows: vec![Floats([0.0; VECTOR]); rows * first / VECTOR], dense }
    }

    fn layers(&self) -> (&[f32], &[f32]) {
        self.dense.split_at(self.widths.first * self.widths.second)
    }
}

/// A matrix whose columns start `stride` apart.
fn matrix(numbers: &[f32], rows: usize, columns: usize, stride: usize) -> DMatrixView<'_, f32, Dyn, Dyn> {
    DMatrixView::from_slice_with_strides(numbers, rows, columns, 1, stride)
}

fn transposed(numbers: &[f32], rows: usize, columns: usize, stride: usize) -> DMatrixView<'_, f32, Dyn, Dyn> {
    DMatrixView::from_slice_with_strides(numbers, columns, rows, stride, 1)
}

fn matrix_mut(
    numbers: &mut [f32],
    rows: usize,
    columns: usize,
    stride: usize,
) -> DMatrixViewMut<'_, f32, Dyn, Dyn> {
    DMatrixViewMut::from_slice_with_strides_mut(numbers, rows, columns, 1, stride)
}

fn flat(vectors: &[Floats]) -> &[f32] {
    bytemuck::cast_slice(vectors)
}

fn flat_mut(vectors: &mut [Floats]) -> &mut [f32] {
    bytemuck::cast_slice_mut(vectors)
}

/// Keeps a slope only where its unit was not clipped.
#[inline(always)]
fn gate(units: &[f32], slopes: &mut [f32]) {
    for (&unit, slope) in units.iter().zip(slopes) {
        *slope = if unit > 0.0 && unit < LARGEST_UNIT { *slope } else { 0.0 };
    }
}

impl<'a> Learner<'a> {
    fn new(board: &'a Board, phase: &'a Phase, widths: Widths, random: Random) -> Self {
        let room = |width: usize| vec![Floats([0.0; VECTOR]); BATCH * width / VECTOR];
        Self {
            phase,
            walks: Walks::new(board, phase, BATCH, random),
            readings: Readings::new(phase, BATCH),
            lessons: vec![Lesson::default(); BATCH],
            units: room(widths.first + widths.second),
            slopes: room(widths.first + widths.second),
            outputs: room(widths.outputs),
            gradient: Parameters::zeros(widths, phase.rows()),
            surprise: 0.0,
            right: 0,
        }
    }

    /// Adds the gradient of one batch.
    #[inline(always)]
    fn study<S: Simd>(&mut self, simd: S, weights: &Parameters) {
        let Widths { first, second, outputs } = weights.widths;
        let (both, count) = (first + second, self.phase.inputs());
        let (to_second, to_outputs) = weights.layers();
        for index in 0..BATCH {
            let (position, lesson) = self.walks.advance(index);
            self.readings.begin(index, &position);
            self.lessons[index] = lesson;
        }
        self.readings.finish();
        for (rows, units) in
            self.readings.rows.chunks_exact(count).zip(self.units.chunks_exact_mut(both / VECTOR))
        {
            for (part, units) in units[..first / VECTOR].as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let mut sums = [f32x16::splat(simd, 0.0); 4];
                for &row in rows {
                    let row = &weights.rows[usize::from(row) * (first / VECTOR) + 4 * part..][..4];
                    for lane in 0..4 {
                        sums[lane] += f32x16::from_slice(simd, &row[lane].0);
                    }
                }
                for lane in 0..4 {
                    sums[lane].max(0.0).min(LARGEST_UNIT).store_slice(&mut units[lane].0);
                }
            }
        }
        // The slopes are not needed yet, so the second layer's sums are put there.
        matrix_mut(flat_mut(&mut self.slopes), second, BATCH, second).gemm(
            1.0,
            &matrix(to_second, second, first, second),
            &matrix(flat(&self.units), first, BATCH, both),
            0.0,
        );
        for (sums, units) in
            flat(&self.slopes).chunks_exact(second).zip(flat_mut(&mut self.units).chunks_exact_mut(both))
        {
            for (sum, unit) in sums.iter().zip(&mut units[first..]) {
                *unit = sum.max(0.0).min(LARGEST_UNIT);
            }
        }
        matrix_mut(flat_mut(&mut self.outputs), outputs, BATCH, outputs).gemm(
            1.0,
            &matrix(to_outputs, outputs, both, outputs),
            &matrix(flat(&self.units), both, BATCH, both),
            0.0,
        );
        self.turn_outputs_into_slopes(simd, outputs);

        let (units, errors) = (flat(&self.units), matrix(flat(&self.outputs), outputs, BATCH, outputs));
        let (of_second, of_outputs) = self.gradient.dense.split_at_mut(first * second);
        matrix_mut(of_outputs, outputs, both, outputs).gemm(
            1.0,
            &errors,
            &transposed(units, both, BATCH, both),
            1.0,
        );
        matrix_mut(flat_mut(&mut self.slopes), both, BATCH, both).gemm(
            1.0,
            &transposed(to_outputs, outputs, both, outputs),
            &errors,
            0.0,
        );
        for (units, slopes) in units.chunks_exact(both).zip(flat_mut(&mut self.slopes).chunks_exact_mut(both))
        {
            gate(&units[first..], &mut slopes[first..]);
        }
        let mut slopes = matrix_mut(flat_mut(&mut self.slopes), both, BATCH, both);
        let (mut lower, upper) = slopes.rows_range_pair_mut(..first, first..);
        matrix_mut(of_second, second, first, second).gemm(
            1.0,
            &upper,
            &transposed(units, first, BATCH, both),
            1.0,
        );
        lower.gemm(1.0, &transposed(to_second, second, first, second), &upper, 1.0);
        for (index, slopes) in self.slopes.chunks_exact_mut(both / VECTOR).enumerate() {
            gate(&units[index * both..][..first], flat_mut(slopes));
            for (part, slopes) in slopes[..first / VECTOR].as_chunks::<4>().0.iter().enumerate() {
                for &row in &self.readings.rows[index * count..][..count] {
                    let sums = &mut self.gradient.rows[usize::from(row) * (first / VECTOR) + 4 * part..][..4];
                    for lane in 0..4 {
                        (f32x16::from_slice(simd, &sums[lane].0) + f32x16::from_slice(simd, &slopes[lane].0))
                            .store_slice(&mut sums[lane].0);
                    }
                }
            }
        }
    }

    /// The loss is the cross-entropy of the steps, and a little for the square of the error in the length.
    #[inline(always)]
    fn turn_outputs_into_slopes<S: Simd>(&mut self, simd: S, width: usize) {
        let steps = self.phase.steps.len();
        for (index, (outputs, lesson)) in
            self.outputs.chunks_exact_mut(width / VECTOR).zip(&self.lessons).enumerate()
        {
            for (source, bits) in (steps + 1..).zip(self.readings.slopes(index)) {
                let worth = flat(outputs)[source];
                for (part, vector) in outputs[..2].iter_mut().enumerate() {
                    let numbers = f32x16::from_slice(simd, &vector.0);
                    mask32x16::from_bitmask(simd, (bits >> (part * VECTOR)).into())
                        .select(numbers + worth, numbers)
                        .store_slice(&mut vector.0);
                }
            }
            let guess = flat(outputs)[steps];
            let mut loss = f32x16::splat(simd, 0.0);
            for (part, vector) in outputs.iter_mut().enumerate() {
                let [is_step, is_right] = [(1 << steps) - 1, lesson.outputs]
                    .map(|bits: u64| mask32x16::from_bitmask(simd, bits >> (part * VECTOR)));
                let (none, odds) =
                    (f32x16::splat(simd, 0.0), f32x16::from_slice(simd, &vector.0) - PRIOR_BITS as f32);
                let chance = is_step.select(exp2(odds.max(-40.0).min(1.0)), none);
                loss += chance * std::f32::consts::LOG2_E
                    - is_right.select(odds + std::f32::consts::LOG2_E, none);
                is_right.select(chance - 1.0, chance).store_slice(&mut vector.0);
            }
            self.surprise += f64::from(loss.reduce_sum());
            self.right += u64::from(lesson.outputs.count_ones());
            let slopes = flat_mut(outputs);
            let of_steps = [0, 1].map(|part| f32x16::from_slice(simd, &slopes[part * VECTOR..][..VECTOR]));
            for (source, bits) in (steps + 1..).zip(self.readings.slopes(index)) {
                let [low, high] =
                    [bits, bits >> VECTOR].map(|bits| mask32x16::from_bitmask(simd, bits.into()));
                let none = f32x16::splat(simd, 0.0);
                slopes[source] =
                    (low.select(of_steps[0], none) + high.select(of_steps[1], none)).reduce_sum();
            }
            slopes[steps] = 0.15
                * (guess - (lesson.length as f32 - self.phase.reach as f32 / 2.0) / STEPS_PER_UNIT as f32);
        }
    }
}

/// Good to four digits, from -40 to 0.
#[inline(always)]
fn exp2<S: Simd>(exponent: f32x16<S>) -> f32x16<S> {
    let whole = exponent.round_ties_even();
    let part = exponent - whole;
    let series = part
        .mul_add(0.009_68, 0.055_8)
        .mul_add(part, 0.240_227)
        .mul_add(part, std::f32::consts::LN_2)
        .mul_add(part, 1.0);
    series * ((whole.to_int::<fearless_simd::i32x16<S>>() + 127) << 23).bitcast::<f32x16<S>>()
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
    use super::super::network::{GROUP, Network, ONE};
    use super::super::tests::{setting, shipped_phase};
    use super::*;
    use crate::Puzzle;
    use crate::perm::simd_levels;

    fn float_outputs(weights: &Parameters, rows: &[u16]) -> Vec<f32> {
        let Widths { first, second, outputs } = weights.widths;
        let layer = |weights: &[f32], units: &[f32], width: usize| -> Vec<f32> {
            let sum = |to: usize| units.iter().zip(0..).map(|(unit, from)| unit * weights[from * width + to]).sum();
            (0..width).map(sum).collect()
        };
        let clip = |sum: f32| sum.clamp(0.0, LARGEST_UNIT);
        let sum = |unit: usize| rows.iter().map(|&row| flat(&weights.rows)[usize::from(row) * first + unit]).sum();
        let mut units: Vec<f32> = (0..first).map(sum).map(clip).collect();
        units.extend(layer(weights.layers().0, &units, second).into_iter().map(clip));
        layer(weights.layers().1, &units, outputs)
    }

    #[test]
    fn a_network_learns_and_says_the_same_in_integers() {
        let setting = setting(&Puzzle::new("megaminx").unwrap());
        let (board, phase) = (&*setting.board, shipped_phase(&setting, 1).phase);
        let widths = Widths { first: 128, second: SECOND_WIDTH, outputs: phase.outputs().next_multiple_of(TILE) };
        let mut pupil = Pupil::new(&phase, widths, &Control::default()).unwrap();
        let mut learners = [Learner::new(board, &phase, widths, Random::new(0))];
        for update in 0..1500 {
            (learners[0].surprise, learners[0].right) = (0.0, 0);
            dispatch!(Level::new(), simd => learners[0].study(simd, &pupil.weights));
            pupil.update(&mut learners, RATE * (1.0 - update as f32 / 1500.0));
        }
        let bits = learners[0].surprise / learners[0].right as f64;
        assert!(bits < (phase.steps.len() as f64).log2() - 0.7, "{bits}");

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
            assert!(error < 0.15, "{error}");
        }
    }
}
