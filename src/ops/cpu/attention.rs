//! Attention in 8 bits, on the same [`Tile`] as the linear layer: keys and values take the place of its weights.
//!
//! It goes a head at a time and a few queries at a time, so that scores never leave the cache.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16};

use super::rows::{LANES, Rounded, TOP, exp2, lanes, larger, load, round, round_row, store_levels};
use super::tile::{Activation, Tile, Weight, as_weights};
use crate::ops::Attention;
use crate::ops::matrix::ZERO;
use crate::parallel;

/// The largest level of a key or a value, from [`ZERO`].
const WEIGHT_TOP: f32 = (ZERO - 1) as f32;

pub fn attend(qkv: &[f32], width: usize, shape: Attention) -> Vec<f32> {
    let (head_width, queries) = (width / shape.heads, shape.queries());
    let sequence_size = shape.length * 3 * width;
    // `[sequence][head][query][head_width]` first, because each head then has a slice of its own to write.
    let mut by_head = vec![0.0; qkv.len() / sequence_size * queries * width];
    let heads_per_task = (8192 / (queries * shape.length)).max(2);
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
    /// The length, in whole vectors.
    depth: usize,
    head_width: usize,
    width: usize,
    /// A row of weights for each token.
    keys: Vec<[Weight; 4]>,
    key_scales: Vec<f32>,
    /// A row of weights for each channel, as words.
    values: Vec<[i32; LANES]>,
    widened_values: Vec<Weight>,
    /// For each 16 channels, their scales and the sums of their levels.
    channels: Vec<([f32; LANES], [i32; LANES])>,
    /// These hold a tile's rows.
    queries: Vec<Activation>,
    rounded: Vec<Rounded>,
    sums: Vec<[i32; LANES]>,
    scores: Vec<f32>,
    shares: Vec<Activation>,
}

impl Head {
    fn new(length: usize, head_width: usize, width: usize) -> Self {
        let (tile, depth) = (Tile::fastest(), length.next_multiple_of(LANES));
        let in_tiles = |count: usize| count.next_multiple_of(tile.panels * LANES);
        Self {
            length,
            depth,
            head_width,
            width,
            keys: vec![[0; 4]; in_tiles(length) * head_width / 4],
            key_scales: vec![0.0; depth],
            values: vec![[0; LANES]; in_tiles(head_width) / LANES * depth / 4],
            widened_values: Vec::new(),
            channels: vec![Default::default(); head_width / LANES],
            queries: vec![0; tile.rows * head_width],
            rounded: vec![Rounded::default(); tile.rows],
            sums: tile.sums(tile.rows),
            scores: vec![0.0; tile.rows * depth],
            shares: vec![0; tile.rows * depth],
        }
    }

    /// `tokens` starts at this head's share of the first query. `output` has room for the last few queries, or all.
    #[inline(always)]
    fn attend<S: Simd>(&mut self, simd: S, tokens: &[f32], output: &mut [f32]) {
        let (tile, &mut Self { length, depth, head_width, width, .. }) = (Tile::fastest(), &mut *self);
        let part = |token: usize, part: usize| &tokens[(3 * token + part) * width..][..head_width];
        self.round_keys(simd, |token| part(token, 1));
        self.round_values(simd, |token| part(token, 2));
        let values = as_weights(bytemuck::cast_slice(&self.values), &mut self.widened_values);
        let (first_query, sums) = (length - output.len() / head_width, &mut self.sums);
        for (band, output) in output.chunks_mut(tile.rows * head_width).enumerate() {
            let rounded = &mut self.rounded[..output.len() / head_width];
            for (row, (rounded, levels)) in rounded.iter_mut().zip(self.queries.chunks_mut(head_width)).enumerate() {
                *rounded = round_row(simd, part(first_query + band * tile.rows + row, 0), TOP, levels);
            }
            for (strip, keys) in self.keys.as_flattened().chunks_exact(tile.panels * LANES * head_width).enumerate() {
                tile.multiply(&self.queries, rounded.len(), keys, sums);
                for (offset, panel) in (strip * tile.panels..depth / LANES).take(tile.panels).enumerate() {
                    let scales = load(simd, &lanes(&self.key_scales)[panel]);
                    for (row, rounded) in rounded.iter().enumerate() {
                        let products = i32x16::load_array_ref(simd, &sums[row * tile.panels + offset]);
                        let scores = &mut self.scores[row * depth + panel * LANES..][..LANES];
                        (rounded.restore(products) * scales).store_slice(scores);
                    }
                }
            }
            let rows = self.scores.chunks_mut(depth).zip(self.shares.chunks_mut(depth));
            for (rounded, (scores, shares)) in rounded.iter_mut().zip(rows) {
                scores[length..].fill(f32::MIN);
                *rounded = softmax(simd, scores, shares);
            }
            for (strip, values) in values.chunks_exact(tile.panels * LANES * depth).enumerate() {
                tile.multiply(&self.shares, rounded.len(), values, sums);
                for (offset, panel) in (strip * tile.panels..head_width / LANES).take(tile.panels).enumerate() {
                    let (scales, level_sums) = &self.channels[panel];
                    let lowered = i32x16::load_array_ref(simd, level_sums) * TOP as i32;
                    for (row, rounded) in rounded.iter().enumerate() {
                        let products = i32x16::load_array_ref(simd, &sums[row * tile.panels + offset]) + lowered;
                        let output = &mut output[row * head_width + panel * LANES..][..LANES];
                        (rounded.restore(products) * load(simd, scales)).store_slice(output);
                    }
                }
            }
        }
    }

    /// Each token has a scale of its own, which also turns its scores into powers of two.
    #[inline(always)]
    fn round_keys<'a, S: Simd>(&mut self, simd: S, key: impl Fn(usize) -> &'a [f32]) {
        let temperature = std::f32::consts::LOG2_E / (self.head_width as f32).sqrt();
        let levels = &mut self.queries[..self.head_width];
        for token in 0..self.length {
            self.key_scales[token] = temperature * round_row(simd, key(token), WEIGHT_TOP, levels).scale;
            levels.iter_mut().for_each(|level| *level += ZERO as Activation);
            let panel = self.keys[token / LANES * LANES * self.head_width / 4..].as_chunks_mut::<LANES>().0;
            for (words, quad) in panel.iter_mut().zip(bytemuck::cast_slice(levels)) {
                words[token % LANES] = *quad;
            }
        }
    }

    /// Each channel has a scale of its own.
    #[inline(always)]
    fn round_values<'a, S: Simd>(&mut self, simd: S, value: impl Fn(usize) -> &'a [f32]) {
        let panels = self.values.chunks_exact_mut(self.depth / 4).zip(&mut self.channels);
        for (panel, (words, channels)) in panels.enumerate() {
            let mut largest = f32x16::splat(simd, 1e-20);
            for token in 0..self.length {
                largest = larger(largest, load(simd, &lanes(value(token))[panel]).abs());
            }
            let (inverse, mut sums) = (f32x16::splat(simd, WEIGHT_TOP) / largest, i32x16::splat(simd, 0));
            for (quad, words) in words.iter_mut().enumerate() {
                let mut word = i32x16::splat(simd, i32::from_le_bytes([ZERO as u8; 4]));
                for token in 4 * quad..self.length.min(4 * quad + 4) {
                    let levels = round(load(simd, &lanes(value(token))[panel]) * inverse);
                    sums += levels;
                    word += levels << (token as u32 % 4 * 8);
                }
                word.store_array(words);
            }
            *channels = ((largest / WEIGHT_TOP).to_array(), sums.to_array());
        }
    }
}

/// Turns base-2 scores into shares. No share is negative, so they are lowered by [`TOP`] to use all the levels.
#[inline(always)]
fn softmax<S: Simd>(simd: S, scores: &[f32], shares: &mut [Activation]) -> Rounded {
    let mut highest = f32x16::splat(simd, f32::MIN);
    for scores in lanes(scores) {
        highest = larger(highest, load(simd, scores));
    }
    let (highest, mut sums) = (highest.reduce_max(), i32x16::splat(simd, 0));
    for (scores, shares) in lanes(scores).iter().zip(shares.as_chunks_mut().0) {
        let levels = round(exp2(load(simd, scores) - highest) * (2.0 * TOP)) - TOP as i32;
        sums += levels;
        store_levels(levels, shares);
    }
    let sum = sums.reduce_sum();
    Rounded { scale: (sum as f32 + TOP * scores.len() as f32).recip(), sum }
}
