//! A phase's network, in integers: it gives the same numbers on every machine.
//!
//! The rows of a position's features are summed and clipped. A second layer reads those units, and the outputs read
//! both layers: one for each step, and a last one for the number of steps that are left.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, i8x64, i16x32, i32x16, u8x64, u32x16};

use super::features::Row;
use crate::perm::{Block, LANES};

/// A row's weights count in this fraction of 1, the units in that, and the other weights in the third.
pub(super) const ROW_SCALE: i32 = 32;
pub(super) const UNIT_SCALE: i32 = 16;
pub(super) const WEIGHT_SCALE: i32 = 64;
/// Weights lie within this either way, and units between 0 and this.
pub(super) const LARGEST: i32 = 127;
/// The outputs count in this fraction of a bit or a step.
pub(super) const ONE: i32 = 64;
/// A step's output is the logarithm of its probability and this, so that it starts near the truth.
pub(super) const PRIOR_BITS: i32 = 4;
/// The last output counts in this many steps.
pub(super) const STEPS_PER_UNIT: i32 = 4;
/// Positions are evaluated this many at a time, so that each weight is loaded once for them all.
pub(super) const GROUP: usize = 4;
/// Layers have a multiple of this many outputs.
pub(super) const TILE: usize = 32;
/// The units of the first layer that are summed together: as many as fit in the registers of AVX2.
const BAND: usize = 2 * LANES;
/// Added to the weight in a lane's low byte, so that it never borrows from the high one.
const LOW_BIAS: usize = 128;

/// The sizes of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) struct Widths {
    /// A multiple of [`BAND`].
    pub first: usize,
    pub second: usize,
    pub outputs: usize,
}

/// A network as it is stored: each layer's weights, input by input.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) struct Weights {
    pub widths: Widths,
    pub rows: Vec<i8>,
    pub second: Vec<i8>,
    pub outputs: Vec<i8>,
}

#[derive(Debug)]
pub(super) struct Network {
    pub widths: Widths,
    /// Each row in bands, [`paired`].
    rows: Vec<[Block; 2]>,
    second: DenseLayer,
    outputs: DenseLayer,
}

/// For each tile of outputs and each four inputs, two blocks with four weights for each output.
#[derive(Debug)]
struct DenseLayer {
    quads: usize,
    blocks: Vec<[Block; 2]>,
}

/// Room for the units of a group of positions.
pub(super) struct Units(Vec<u32>);

impl DenseLayer {
    fn new(weights: &[i8], outputs: usize) -> Self {
        let quads = weights.len() / outputs / 4;
        let block = |quad: usize, first: usize| {
            Block(std::array::from_fn(|lane| {
                weights[(4 * quad + lane % 4) * outputs + first + lane / 4] as u8
            }))
        };
        let tile =
            |first: usize| (0..quads).map(move |quad| [block(quad, first), block(quad, first + TILE / 2)]);
        Self { quads, blocks: (0..outputs).step_by(TILE).flat_map(tile).collect() }
    }

    /// One tile of outputs for each position of a group. Their units are `stride` quads apart.
    #[inline(always)]
    fn tile<S: Simd>(&self, simd: S, tile: usize, units: &[u32], stride: usize) -> [[i32x16<S>; 2]; GROUP] {
        let blocks = &self.blocks[tile * self.quads..][..self.quads];
        let units: [&[u32]; GROUP] = std::array::from_fn(|member| &units[member * stride..][..self.quads]);
        let mut sums = [[i32x16::splat(simd, 0); 2]; GROUP];
        // The sums of a whole tile keep the widest registers busy, and do not fit in narrower ones.
        if size_of::<S::u8s>() >= LANES {
            for (quad, [low, high]) in blocks.iter().enumerate() {
                let (low, high) = (low.load(simd).bitcast(), high.load(simd).bitcast());
                for member in 0..GROUP {
                    let inputs = u32x16::splat(simd, units[member][quad]).bitcast();
                    sums[member][0] = add_products(simd, sums[member][0], inputs, low);
                    sums[member][1] = add_products(simd, sums[member][1], inputs, high);
                }
            }
        } else {
            for half in 0..2 {
                let mut halves = [i32x16::splat(simd, 0); GROUP];
                for (quad, pair) in blocks.iter().enumerate() {
                    let weights = pair[half].load(simd).bitcast();
                    for member in 0..GROUP {
                        let inputs = u32x16::splat(simd, units[member][quad]).bitcast();
                        halves[member] = add_products(simd, halves[member], inputs, weights);
                    }
                }
                for member in 0..GROUP {
                    sums[member][half] = halves[member];
                }
            }
        }
        sums
    }
}

/// Adds to each sum the products of four units, which are at most 127, and four weights.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn add_products<S: Simd>(simd: S, sums: i32x16<S>, units: u8x64<S>, weights: i8x64<S>) -> i32x16<S> {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;
        fearless_simd::kernel!(
            #[inline(always)]
            fn fused(_token: Avx512, sums: __m512i, units: __m512i, weights: __m512i) -> __m512i {
                _mm512_dpbusd_epi32(sums, units, weights)
            }
        );
        fearless_simd::kernel!(
            #[inline(always)]
            fn products(_token: Avx2, units: __m256i, weights: __m256i) -> __m256i {
                _mm256_madd_epi16(_mm256_maddubs_epi16(units, weights), _mm256_set1_epi16(1))
            }
        );
        if let Some(token) = simd.level().as_avx512() {
            return fused(token, sums.into(), units.into(), weights.into()).simd_into(simd);
        }
        if let Some(token) = simd.level().as_avx2() {
            let (units, weights) = (units.split(), weights.split());
            let low: fearless_simd::i32x8<S> =
                products(token, units.0.into(), weights.0.into()).simd_into(simd);
            return sums + low.combine(products(token, units.1.into(), weights.1.into()));
        }
    }
    let (units, weights): (i16x32<S>, i16x32<S>) = (units.bitcast(), weights.bitcast());
    sums + (units & 255).pairwise_dot_product(weights << 8 >> 8)
        + (units >> 8).pairwise_dot_product(weights >> 8)
}

impl Weights {
    /// Says whether they are those of a whole network with this many rows and more than this many outputs.
    pub(super) fn fit(&self, rows: usize, steps: usize) -> bool {
        let Widths { first, second, outputs } = self.widths;
        let are_tiled = first % BAND == 0 && second % LANES == 0 && outputs % TILE == 0;
        are_tiled
            && (steps..=LANES).contains(&outputs)
            && [self.rows.len(), self.second.len(), self.outputs.len()]
                == [rows * first, first * second, (first + second) * outputs]
    }
}

impl Network {
    pub(super) fn new(weights: &Weights) -> Self {
        let widths = weights.widths;
        Self {
            widths,
            rows: weights
                .rows
                .as_chunks()
                .0
                .as_chunks()
                .0
                .iter()
                .map(|[low, high]| [paired(low), paired(high)])
                .collect(),
            second: DenseLayer::new(&weights.second, widths.second),
            outputs: DenseLayer::new(&weights.outputs, widths.outputs),
        }
    }

    pub(super) fn units(&self) -> Units {
        Units(vec![0; GROUP * (self.widths.first + self.widths.second) / 4])
    }

    /// Writes the outputs of a group of positions, given their rows, one position after another.
    #[inline(always)] // Must inline into the dispatched caller to get its CPU features.
    pub(super) fn evaluate<S: Simd>(
        &self,
        simd: S,
        rows: &[Row],
        Units(units): &mut Units,
        outputs: &mut [i16],
    ) {
        let Widths { first, second, outputs: width } = self.widths;
        let stride = (first + second) / 4;
        for (rows, units) in rows.chunks_exact(rows.len() / GROUP).zip(units.chunks_exact_mut(stride)) {
            for band in 0..first / BAND {
                self.sum_rows(simd, band, rows, &mut units[band * BAND / 4..]);
            }
        }
        for block in 0..second / LANES {
            let low = self.second.tile(simd, 2 * block, units, stride);
            let high = self.second.tile(simd, 2 * block + 1, units, stride);
            for member in 0..GROUP {
                let sums = [scaled(low[member], WEIGHT_SCALE), scaled(high[member], WEIGHT_SCALE)];
                clipped(sums)
                    .store_slice(&mut units[member * stride + (first + block * LANES) / 4..][..LANES / 4]);
            }
        }
        for tile in 0..width / TILE {
            let sums = self.outputs.tile(simd, tile, units, stride);
            for member in 0..GROUP {
                scaled(sums[member], UNIT_SCALE * WEIGHT_SCALE / ONE)
                    .store_slice(&mut outputs[member * width + tile * TILE..][..TILE]);
            }
        }
    }

    /// Writes the first layer's units from one band of each row.
    #[inline(always)]
    fn sum_rows<S: Simd>(&self, simd: S, band: usize, rows: &[Row], units: &mut [u32]) {
        let (bands, zero) = (self.widths.first / BAND, i16x32::splat(simd, 0));
        let (mut wholes, mut highs) = ([zero; 2], [zero; 2]);
        for &row in rows {
            let blocks = &self.rows[usize::from(row) * bands + band];
            for block in 0..2 {
                let pairs: i16x32<S> = blocks[block].load(simd).bitcast();
                wholes[block] += pairs;
                highs[block] += pairs >> 8;
            }
        }
        let divisor = (ROW_SCALE / UNIT_SCALE) as i16;
        for block in 0..2 {
            let lows = wholes[block] - (highs[block] << 8) - (LOW_BIAS * rows.len()) as i16;
            let (lows, highs) = (lows + divisor / 2, highs[block] + divisor / 2);
            clipped([lows >> divisor.ilog2(), highs >> divisor.ilog2()])
                .store_slice(&mut units[block * LANES / 4..][..LANES / 4]);
        }
    }
}

/// Puts weights 32 apart in one 16-bit lane. Summing lanes and their high bytes is quicker than widening bytes.
fn paired(weights: &[i8; LANES]) -> Block {
    Block(std::array::from_fn(|lane| match lane % 2 {
        0 => (weights[lane / 2] as u8).wrapping_add(LOW_BIAS as u8),
        _ => weights[LANES / 2 + lane / 2] as u8,
    }))
}

/// Divides by a power of two, to the nearest.
#[inline(always)]
fn scaled<S: Simd>([low, high]: [i32x16<S>; 2], divisor: i32) -> i16x32<S> {
    ((low + divisor / 2) >> divisor.ilog2()).saturating_narrow((high + divisor / 2) >> divisor.ilog2())
}

#[inline(always)]
fn clipped<S: Simd>([low, high]: [i16x32<S>; 2]) -> u32x16<S> {
    low.saturating_narrow(high).max(0).bitcast()
}
