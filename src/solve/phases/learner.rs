//! One thread's part in training: a batch of walks goes through the network in floats, and its errors come back.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16, mask32x16};
use nalgebra::{DMatrixView, DMatrixViewMut, Dyn};

use super::board::Board;
use super::network::{LARGEST, PRIOR_BITS, STEPS_PER_UNIT, UNIT_SCALE, Widths};
use super::phase::{Phase, Readings};
use super::walks::{Lesson, Walks};
use crate::runtime::Random;

/// The examples that go through the layers together.
pub(super) const BATCH: usize = 256;
pub(super) const VECTOR: usize = 16;
pub(super) const LARGEST_UNIT: f32 = LARGEST as f32 / UNIT_SCALE as f32;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Floats(pub [f32; VECTOR]);

/// One number for each weight: the rows', then the second layer's and the outputs', each input by input.
#[derive(Clone)]
pub(super) struct Parameters {
    pub widths: Widths,
    pub rows: Vec<Floats>,
    pub dense: Vec<f32>,
}

/// One thread's examples, and the gradient that they give.
pub(super) struct Learner<'a> {
    phase: &'a Phase,
    walks: Walks<'a>,
    pub readings: Readings<'a>,
    lessons: Vec<Lesson>,
    /// For each example, the units of both layers; how the loss changes with them; and its outputs.
    units: Vec<Floats>,
    slopes: Vec<Floats>,
    outputs: Vec<Floats>,
    pub gradient: Parameters,
    /// The bits that the network has taken to name the right steps, and how many those were.
    pub surprise: f64,
    pub right: u64,
}

impl Parameters {
    pub(super) fn zeros(widths: Widths, rows: usize) -> Self {
        let Widths { first, second, outputs } = widths;
        let dense = vec![0.0; first * second + (first + second) * outputs];
        Self { widths, rows: vec![Floats([0.0; VECTOR]); rows * first / VECTOR], dense }
    }

    pub(super) fn layers(&self) -> (&[f32], &[f32]) {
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

pub(super) fn flat(vectors: &[Floats]) -> &[f32] {
    bytemuck::cast_slice(vectors)
}

pub(super) fn flat_mut(vectors: &mut [Floats]) -> &mut [f32] {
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
    pub(super) fn new(board: &'a Board, phase: &'a Phase, widths: Widths, random: Random) -> Self {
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
    pub(super) fn study<S: Simd>(&mut self, simd: S, weights: &Parameters) {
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
                *unit = sum.clamp(0.0, LARGEST_UNIT);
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
