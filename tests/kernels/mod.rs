//! Each kernel against plain burn, on any device. `native` runs this on the CPU, and `web.rs` in a browser.

use aislewise::internal::encoders::{
    Attention, Fused, LayerNorm, Matrix, Ops, Plain, QuantizedMatrix, Tuned, dot, most_attended, noise, read_back,
    tensor, tiny_photo_vector,
};
use burn::tensor::{Device, Tensor};

/// Rounding activations to 8 bits costs about 0.7% on average, and this bounds the worst row.
const QUANTIZED: f32 = 0.025;
/// The CPU rounds queries, keys, values and shares, and sharp attention magnifies the scores' errors.
const SHARP_ATTENTION: f32 = 0.08;
const FLOAT: f32 = 0.001;

/// A line for each case in which the tuned form on `device` differs from the plain form.
pub async fn failures(device: &Device) -> Vec<String> {
    let cpu = Device::flex();
    let mut cases: Vec<(String, f32, Tensor<2>, Tensor<2>)> = Vec::new();
    for (rows, inputs, outputs) in [(1, 128, 64), (7, 384, 192), (33, 3072, 64), (197, 256, 128), (301, 128, 64)] {
        for steps in [(false, false, 0), (true, false, 0), (true, true, 1), (false, true, 3)] {
            let (name, shape) = (format!("linear {rows}x{inputs}x{outputs} {steps:?}"), [rows, inputs, outputs]);
            cases.push((name, QUANTIZED, linear::<Tuned>(shape, steps, device), linear::<Plain>(shape, steps, &cpu)));
        }
    }
    for (batch, length, heads, head_width) in
        [(1, 1, 1, 64), (3, 5, 4, 32), (2, 17, 3, 16), (1, 67, 2, 64), (1, 256, 1, 32)]
    {
        for (last_only, size, rounding) in
            [(false, 1.5, QUANTIZED), (true, 1.5, QUANTIZED), (false, 3.0, SHARP_ATTENTION)]
        {
            let (shape, width) = (Attention { heads, length, last_only }, 3 * heads * head_width);
            let qkv = |device| tensor(noise(1, batch * length * width, size), width, device);
            cases.push((
                format!("{shape:?} on values up to {size}"),
                if *device == cpu { rounding } else { FLOAT },
                Tuned::attention(qkv(device), shape),
                Plain::attention(qkv(&cpu), shape),
            ));
        }
    }
    for (rows, width) in [(1, 16), (5, 384), (131, 80), (3, 3072)] {
        let x = |device| tensor(noise(2, rows * width, 1.0).iter().map(|value| value + 50.0).collect(), width, device);
        let (tuned, plain) =
            (Tuned::layer_norm(&norm(width, device), x(device)), Plain::layer_norm(&norm(width, &cpu), x(&cpu)));
        cases.push((format!("layer norm {rows}x{width}"), FLOAT, tuned, plain));
    }

    let mut failures = Vec::new();
    for (name, tolerance, tuned, plain) in cases {
        let width = plain.dims()[1];
        let error = match (tuned.dims() == plain.dims(), read_back(tuned).await, read_back(plain).await) {
            (true, Ok(tuned), Ok(plain)) => worst_row_error(&tuned, &plain, width),
            _ => f32::INFINITY,
        };
        if error > tolerance {
            failures.push(format!("{name}: off by {error}"));
        }
    }
    // A GPU keeps every token.
    if *device == cpu {
        failures.extend(wrongly_thinned().await);
    }
    match (tiny_photo_vector::<Tuned>(device).await, tiny_photo_vector::<Plain>(&cpu).await) {
        (Ok(tuned), Ok(plain)) if dot(&tuned, &plain) > 0.999 => (),
        vectors => failures.push(format!("tiny model: {vectors:?}")),
    }
    failures
}

/// With each token's value a channel of its own, plain attention gives the shares themselves.
async fn wrongly_thinned() -> Option<String> {
    let (cpu, shape, count) = (Device::flex(), Attention { heads: 2, length: 15, last_only: false }, 9);
    let (rows, width) = (3 * shape.length, 16 * shape.heads);
    let mut qkv = noise(9, rows * 3 * width, 2.0);
    for (row, token) in qkv.chunks_mut(3 * width).enumerate() {
        for (channel, value) in token[2 * width..].iter_mut().enumerate() {
            *value = f32::from(channel % 16 == row % shape.length);
        }
    }
    let qkv = tensor(qkv, 3 * width, &cpu);
    let shares = read_back(Plain::attention(qkv.clone(), shape)).await.unwrap();
    let numbered = Vec::from_iter((0..rows * width).map(|at| (at / width) as f32));
    let kept = most_attended(&numbered, &Tuned::attention_received(qkv, shape).unwrap(), shape.length, count);
    let kept = Vec::from_iter(kept.into_iter().step_by(width).map(|row| row as usize));
    let is_right = |(sequence, shares): (usize, &[f32])| {
        let (first, last) = (sequence * shape.length, (sequence + 1) * shape.length - 1);
        let received = |row: usize| shares[row - first..].iter().step_by(16).sum::<f32>();
        let (stay, go): (Vec<_>, Vec<_>) = (first..last).partition(|row| kept.contains(row));
        let is_ahead = |&stays: &usize| go.iter().all(|&goes| received(stays) > received(goes) * (1.0 - QUANTIZED));
        kept.contains(&last) && stay.len() == count - 1 && stay.iter().all(is_ahead)
    };
    let is_right = kept.is_sorted() && shares.chunks(shape.length * width).enumerate().all(is_right);
    (!is_right).then(|| format!("thinning kept {kept:?}"))
}

fn linear<O: Ops>(
    shape: [usize; 3],
    (normed, gelu, residual_group): (bool, bool, usize),
    device: &Device,
) -> Tensor<2> {
    let [rows, inputs, outputs] = shape;
    let weights = QuantizedMatrix::new(&noise(3, inputs * outputs, 1.5 / (inputs as f32).sqrt()), inputs, 5.0);
    let layer = O::load_linear(Matrix::Quantized(weights), noise(4, outputs, 0.5), device);
    // One huge channel, as the photo encoder has.
    let mut x = noise(5, rows * inputs, 1.0);
    x.iter_mut().skip(7).step_by(inputs).for_each(|value| *value *= 60.0);
    let norm = norm(inputs, device);
    let residual =
        (residual_group > 0).then(|| tensor(noise(6, rows * residual_group * outputs, 1.0), outputs, device));
    O::linear(&layer, tensor(x, inputs, device), Fused { norm: normed.then_some(&norm), gelu, residual })
}

fn norm(width: usize, device: &Device) -> LayerNorm {
    LayerNorm::new(&noise(7, width, 2.0), &noise(8, width, 0.5), 1e-6, device)
}

/// Relative to each row's length, so that one wrong row at an edge cannot hide among the others.
fn worst_row_error(actual: &[f32], expected: &[f32], width: usize) -> f32 {
    let row_error = |(actual, expected): (&[f32], &[f32])| {
        let gaps: Vec<_> = actual.iter().zip(expected).map(|(actual, expected)| actual - expected).collect();
        (dot(&gaps, &gaps) / dot(expected, expected)).sqrt()
    };
    actual.chunks(width).zip(expected.chunks(width)).map(row_error).fold(0.0, f32::max)
}
