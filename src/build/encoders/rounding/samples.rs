//! Inputs of our own, so that quantizing needs no data set.

use rayon::prelude::*;

use crate::Result;
use crate::encoders::noise;
use crate::pixels::Pixels;

const PHOTOS: u32 = 32;

/// Model-written. They are kept apart from the built-in taxonomy, so that the encoders do not change with it.
pub fn titles() -> Vec<&'static str> {
    include_str!("titles.txt").lines().collect()
}

pub fn photos() -> Result<Vec<Pixels>> {
    (0..PHOTOS).into_par_iter().map(made_up_photo).collect()
}

/// Ever smaller shapes on top of one another, which have edges and textures much like a photo's.
fn made_up_photo(seed: u32) -> Result<Pixels> {
    let (side, saturation) = (Pixels::SIDE, (seed % 4) as f32 / 8.0);
    let (grain, mut bytes) = (noise(PHOTOS + seed, side * side, 1.0), vec![(seed * 8) as u8; side * side * 3]);
    for (index, shape) in noise(seed, 12 * (4 << (seed / 4)), 1.0).as_chunks().0.iter().enumerate() {
        let [left, top, across, down, long, wide, grey, red, green, blue, shade, rough] = *shape;
        let shrink = ((1 + index) as f32 / (across * across + down * down)).sqrt();
        for (pixel, colour) in bytes.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            let [x, y] =
                [(pixel % side, left), (pixel / side, top)].map(|(at, mid)| 2.0 * at as f32 / side as f32 - 1.0 - mid);
            let p = (x * across + y * down) * shrink / (0.66 + 0.6 * long);
            let q = (y * across - x * down) * shrink / (0.66 + 0.6 * wide);
            let reach = if index % 2 == 0 { p.abs().max(q.abs()) } else { p * p + q * q };
            if reach < 1.0 {
                let light = 1.0 + grey + 0.3 * shade * p + 0.15 * rough * rough * grain[pixel];
                *colour = [red, green, blue].map(|tint| (127.5 * (light + 2.0 * saturation * tint)) as u8);
            }
        }
    }
    Pixels::from_bytes(bytes)
}
