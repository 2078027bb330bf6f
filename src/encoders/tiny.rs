//! A tiny photo encoder with made-up weights. A GPU has to agree with the CPU on it before it is trusted.

use burn::tensor::Device;

use super::{Config, PhotoEncoder, Vector};
use crate::Result;
use crate::ops::{Ops, QuantizedMatrix};
use crate::pixels::Pixels;

const CONFIG: Config = Config {
    layers: 1,
    width: 128,
    mlp_width: 256,
    heads: 2,
    positions: Pixels::PATCHES,
    epsilon: 1e-6,
    thinning: None,
};

/// Repeatable values, spread evenly over `-size..size`.
pub fn noise(seed: u32, count: usize, size: f32) -> Vec<f32> {
    let mut state = seed.wrapping_mul(0x9e37_79b9);
    let mut next = || {
        state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (state ^ state >> 15).cast_signed() as f32 / i32::MAX as f32 * size
    };
    (0..count).map(|_| next()).collect()
}

/// What the tiny encoder makes of a made-up photo, in the form `O` on `device`.
pub async fn tiny_photo_vector<O: Ops>(device: &Device) -> Result<Vector> {
    let Config { width, mlp_width, positions, .. } = CONFIG;
    let mut weights = CONFIG.to_weights();
    let mut seed = 0;
    let mut values = |count, size| {
        seed += 1;
        noise(seed, count, size)
    };
    let mut layers = vec![("patches".to_owned(), Pixels::PATCH_VALUES, width)];
    for block in ["blocks.0", "pooling"] {
        for norm in ["attention_norm", "mlp_norm"] {
            weights.put_floats(&format!("{block}.{norm}"), values(width, 2.0));
            weights.put_floats(&format!("{block}.{norm}.bias"), values(width, 0.1));
        }
        layers.push((format!("{block}.qkv"), width, 3 * width));
        layers.push((format!("{block}.attention_out"), width, width));
        layers.push((format!("{block}.mlp_in"), width, mlp_width));
        layers.push((format!("{block}.mlp_out"), mlp_width, width));
    }
    for (name, inputs, outputs) in layers {
        let matrix = values(inputs * outputs, 2.0 / (inputs as f32).sqrt());
        weights.put_matrix(&name, &matrix, inputs, Some(QuantizedMatrix::FINEST));
        weights.put_floats(&format!("{name}.bias"), values(outputs, 0.1));
    }
    weights.put_table("positions", &values(positions * width, 0.5), width, None);
    let rgba = values(224 * 224 * 4, 255.0).into_iter().map(|value| value.abs() as u8).collect();
    PhotoEncoder::<O>::load(weights, device)?.encode(&Pixels::from_rgba(224, 224, rgba)?).await
}
