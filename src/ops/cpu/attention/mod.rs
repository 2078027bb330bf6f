//! Attention in 8 bits, on the same tile as the linear layer: keys and values take the place of its weights.
//!
//! It goes a head at a time and a tile's queries at a time, so that scores never leave the cache.

mod keys;
mod values;

use fearless_simd::{Level, dispatch};

use super::rows::{LANES, TOP};
use super::tile::Tile;
use crate::ops::Attention;
use crate::ops::matrix::ZERO;
use crate::parallel;
use keys::Keys;
use values::Values;

/// The largest level of a key or a value, from [`ZERO`].
const WEIGHT_TOP: f32 = (ZERO - 1) as f32;

pub fn attend(qkv: &[f32], width: usize, shape: Attention) -> Vec<f32> {
    let (head_width, queries, band) = (width / shape.heads, shape.queries(), Tile::fastest().rows);
    let by_head = for_each_head(qkv, width, shape, queries * head_width, |head, keys, values, output| {
        dispatch!(Level::new(), simd => {
            keys.read(simd, head);
            values.read(simd, head);
            for (first, output) in (shape.length - queries..).step_by(band).zip(output.chunks_mut(band * head_width)) {
                let (shares, rounded) = keys.shares(simd, head, first);
                values.weigh(simd, shares, rounded, output);
            }
        });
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

/// For each sequence, how much attention each token gets from all heads and queries.
pub fn received(qkv: &[f32], width: usize, shape: Attention) -> Vec<f32> {
    let Attention { heads, length, .. } = shape;
    let by_head = for_each_head(qkv, width, shape, length, |head, keys, _, totals| {
        dispatch!(Level::new(), simd => {
            keys.read(simd, head);
            for first in (0..length).step_by(Tile::fastest().rows) {
                let (shares, rounded) = keys.shares(simd, head, first);
                for (shares, rounded) in shares.chunks(depth(length)).zip(rounded) {
                    for (total, &share) in totals.iter_mut().zip(shares) {
                        *total += (f32::from(share) + TOP) * rounded.scale;
                    }
                }
            }
        });
    });
    let sequences = by_head.chunks(heads * length);
    sequences
        .flat_map(|heads| (0..length).map(move |token| heads[token..].iter().step_by(length).sum::<f32>()))
        .collect()
}

/// `[sequence][head][size]`, so that each head has a slice of its own to write.
fn for_each_head(
    qkv: &[f32],
    width: usize,
    shape: Attention,
    size: usize,
    work: impl Fn(AttentionHead, &mut Keys, &mut Values, &mut [f32]) + Sync,
) -> Vec<f32> {
    let Attention { heads, length, .. } = shape;
    let (head_width, sequence_size) = (width / heads, length * 3 * width);
    let mut by_head = vec![0.0; qkv.len() / sequence_size * heads * size];
    let heads_per_task = (8192 / (shape.queries() * length)).max(2);
    parallel::for_each_chunk(&mut by_head, heads_per_task * size, |task, outputs| {
        let (mut keys, mut values) = (Keys::new(length, head_width), Values::new(length, head_width));
        for (index, output) in (task * heads_per_task..).zip(outputs.chunks_exact_mut(size)) {
            let tokens = &qkv[index / heads * sequence_size + index % heads * head_width..];
            work(AttentionHead { tokens, length, head_width, width }, &mut keys, &mut values, output);
        }
    });
    by_head
}

/// One head's share of one sequence.
#[derive(Clone, Copy)]
struct AttentionHead<'a> {
    /// From its share of the first query on.
    tokens: &'a [f32],
    length: usize,
    head_width: usize,
    width: usize,
}

impl<'a> AttentionHead<'a> {
    const QUERY: usize = 0;
    const KEY: usize = 1;
    const VALUE: usize = 2;

    #[inline(always)]
    fn part(self, token: usize, part: usize) -> &'a [f32] {
        &self.tokens[(3 * token + part) * self.width..][..self.head_width]
    }
}

/// A sequence's length, in whole vectors.
fn depth(length: usize) -> usize {
    length.next_multiple_of(LANES)
}

/// Rows of weights, padded to whole tiles.
fn in_tiles(rows: usize) -> usize {
    rows.next_multiple_of(Tile::fastest().panels * LANES)
}
