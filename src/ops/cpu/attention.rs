//! Attention in `f32`, a head at a time and a few queries at a time, so that scores never leave the cache.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::rows::{LANES, Lanes, exp2, lanes, lanes_mut, larger, load};
use crate::ops::Attention;
use crate::parallel;

/// Queries worked on together. With more, V8 runs out of registers.
const BAND: usize = if cfg!(target_family = "wasm") { 2 } else { 6 };

pub fn attend(qkv: &[f32], width: usize, shape: Attention) -> Vec<f32> {
    let (head_width, queries) = (width / shape.heads, shape.queries());
    let sequence_size = shape.length * 3 * width;
    // `[sequence][head][query][head_width]` first, because each head then has a slice of its own to write.
    let mut by_head = vec![0.0; qkv.len() / sequence_size * queries * width];
    let heads_per_task = (4096 / (queries * shape.length)).max(1);
    parallel::for_each_chunk(&mut by_head, heads_per_task * queries * head_width, |task, outputs| {
        let mut head = Head::new(shape.length, head_width, width);
        for (offset, output) in outputs.chunks_exact_mut(queries * head_width).enumerate() {
            let index = task * heads_per_task + offset;
            let tokens = &qkv[index / shape.heads * sequence_size + index % shape.heads * head_width..];
            dispatch!(Level::new(), simd => head.attend(simd, tokens, output));
        }
    });
    let mut by_query = Vec::with_capacity(by_head.len());
    for sequence in by_head.chunks_exact(queries * width) {
        for query in 0..queries {
            for head in sequence.chunks_exact(queries * head_width) {
                by_query.extend_from_slice(&head[query * head_width..][..head_width]);
            }
        }
    }
    by_query
}

/// Working memory for one head of one sequence.
struct Head {
    length: usize,
    head_width: usize,
    width: usize,
    /// `[length / 16][head_width]`, with 16 tokens side by side.
    keys: Vec<Lanes>,
    /// `[head_width / 16][length]`, with 16 channels side by side.
    values: Vec<Lanes>,
    scores: [Vec<f32>; BAND],
}

impl Head {
    fn new(length: usize, head_width: usize, width: usize) -> Self {
        Self {
            length,
            head_width,
            width,
            keys: vec![[0.0; LANES]; length.div_ceil(LANES) * head_width],
            values: vec![[0.0; LANES]; head_width / LANES * length],
            scores: std::array::from_fn(|_| vec![0.0; length.next_multiple_of(LANES)]),
        }
    }

    /// `tokens` starts at this head's share of the first query. `output` has room for the last few queries, or all.
    #[inline(always)]
    fn attend<S: Simd>(&mut self, simd: S, tokens: &[f32], output: &mut [f32]) {
        let Self { length, head_width, width, .. } = *self;
        let part = |token: usize, part: usize| &tokens[(3 * token + part) * width..][..head_width];
        for token in 0..length {
            for (packed, key) in self.keys[token / LANES * head_width..].iter_mut().zip(part(token, 1)) {
                packed[token % LANES] = *key;
            }
            for (panel, values) in lanes(part(token, 2)).iter().enumerate() {
                self.values[panel * length + token] = *values;
            }
        }
        let temperature = std::f32::consts::LOG2_E / (head_width as f32).sqrt();
        let first_query = length - output.len() / head_width;
        for (band, output) in output.chunks_mut(BAND * head_width).enumerate() {
            let queries = std::array::from_fn(|row| part((first_query + band * BAND + row).min(length - 1), 0));
            for (panel, keys) in self.keys.chunks_exact(head_width).enumerate() {
                for (scores, sums) in self.scores.iter_mut().zip(multiply(simd, queries, keys)) {
                    (sums * temperature).store_array(&mut lanes_mut(scores)[panel]);
                }
            }
            let mut inverse_totals = [0.0; BAND];
            for (scores, inverse) in self.scores.iter_mut().zip(&mut inverse_totals) {
                scores[length..].fill(f32::MIN);
                *inverse = exponentiate(simd, scores).recip();
            }
            let weights = self.scores.each_ref().map(Vec::as_slice);
            for (panel, values) in self.values.chunks_exact(length).enumerate() {
                let rows = output.chunks_exact_mut(head_width).zip(inverse_totals);
                for ((output, inverse), sums) in rows.zip(multiply(simd, weights, values)) {
                    (sums * inverse).store_array(&mut lanes_mut(output)[panel]);
                }
            }
        }
    }
}

/// A band of rows times a panel of 16 columns.
#[inline(always)]
fn multiply<S: Simd>(simd: S, mut rows: [&[f32]; BAND], panel: &[Lanes]) -> [f32x16<S>; BAND] {
    for row in &mut rows {
        *row = &row[..panel.len()];
    }
    let mut sums = [f32x16::splat(simd, 0.0); BAND];
    for (depth, columns) in panel.iter().enumerate() {
        let columns = load(simd, columns);
        for (sums, row) in sums.iter_mut().zip(rows) {
            *sums += columns * row[depth];
        }
    }
    sums
}

/// Turns base-2 scores into softmax's numerators, and returns their total.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [f32]) -> f32 {
    let mut highest = f32x16::splat(simd, f32::MIN);
    for scores in lanes(scores) {
        highest = larger(highest, load(simd, scores));
    }
    let highest = highest.reduce_max();
    let mut totals = f32x16::splat(simd, 0.0);
    for scores in lanes_mut(scores) {
        let weights = exp2(load(simd, scores) - highest);
        totals += weights;
        weights.store_array(scores);
    }
    totals.reduce_sum()
}
