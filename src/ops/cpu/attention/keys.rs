//! From queries and keys to each token's share of the attention.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::{AttentionHead, WEIGHT_TOP, depth, in_tiles};
use crate::ops::cpu::rows::{LANES, Rounded, TOP, exp2, lanes, larger, load, round, round_row, store_levels};
use crate::ops::cpu::tile::{Activation, Tile, Weight};
use crate::ops::matrix::ZERO;

pub struct Keys {
    /// A row of weights for each token.
    levels: Vec<[Weight; 4]>,
    /// They also turn the scores into powers of two.
    scales: Vec<f32>,
    /// The rest is working memory for a tile's queries.
    queries: Vec<Activation>,
    rounded: Vec<Rounded>,
    sums: Vec<[i32; LANES]>,
    scores: Vec<f32>,
    shares: Vec<Activation>,
}

impl Keys {
    pub fn new(length: usize, head_width: usize) -> Self {
        let tile = Tile::fastest();
        Self {
            levels: vec![[0; 4]; in_tiles(length) * head_width / 4],
            scales: vec![0.0; depth(length)],
            queries: vec![0; tile.rows * head_width],
            rounded: vec![Rounded::default(); tile.rows],
            sums: tile.sums(tile.rows),
            scores: vec![0.0; tile.rows * depth(length)],
            shares: vec![0; tile.rows * depth(length)],
        }
    }

    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, head: AttentionHead) {
        let temperature = std::f32::consts::LOG2_E / (head.head_width as f32).sqrt();
        let key = &mut self.queries[..head.head_width];
        for token in 0..head.length {
            self.scales[token] =
                temperature * round_row(simd, head.part(token, AttentionHead::KEY), WEIGHT_TOP, key).scale;
            key.iter_mut().for_each(|level| *level += ZERO as Activation);
            let panel = self.levels[token / LANES * LANES * head.head_width / 4..].as_chunks_mut::<LANES>().0;
            for (words, quad) in panel.iter_mut().zip(bytemuck::cast_slice(key)) {
                words[token % LANES] = *quad;
            }
        }
    }

    /// For a tile's queries from `first` on, a row of shares, and how it was rounded.
    #[inline(always)]
    pub fn shares<S: Simd>(&mut self, simd: S, head: AttentionHead, first: usize) -> (&[Activation], &[Rounded]) {
        let (tile, depth) = (Tile::fastest(), depth(head.length));
        let rounded = &mut self.rounded[..tile.rows.min(head.length - first)];
        for ((token, rounded), query) in (first..).zip(&mut *rounded).zip(self.queries.chunks_mut(head.head_width)) {
            *rounded = round_row(simd, head.part(token, AttentionHead::QUERY), TOP, query);
        }
        for (strip, keys) in self.levels.as_flattened().chunks_exact(tile.panels * LANES * head.head_width).enumerate()
        {
            tile.multiply(&self.queries, rounded.len(), keys, &mut self.sums);
            for (offset, panel) in (strip * tile.panels..depth / LANES).take(tile.panels).enumerate() {
                let scales = load(simd, &lanes(&self.scales)[panel]);
                for (row, rounded) in rounded.iter().enumerate() {
                    let sums = i32x16::load_array_ref(simd, &self.sums[row * tile.panels + offset]);
                    (rounded.restore(sums) * scales)
                        .store_slice(&mut self.scores[row * depth + panel * LANES..][..LANES]);
                }
            }
        }
        let rows = self.scores.chunks_mut(depth).zip(self.shares.chunks_mut(depth));
        for (rounded, (scores, shares)) in rounded.iter_mut().zip(rows) {
            scores[head.length..].fill(f32::MIN);
            *rounded = softmax(simd, scores, shares);
        }
        (&self.shares, rounded)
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
