//! The frozen encoders, which turn a title or a photo into a vector of length one.

mod photo;
mod sharing;
mod table;
mod text;
mod tiny;
mod tokenizer;
mod transformer;
mod trial;

use burn::tensor::Tensor;

pub use photo::PhotoEncoder;
pub use sharing::{Helper, Job, Share, Team, Terms};
pub use table::{Architecture, Bits, Encoder};
pub use text::TextEncoder;
pub use tiny::{noise, tiny_photo_vector};
pub use tokenizer::Tokenizer;
pub(crate) use transformer::Config;
pub use trial::Trial;

use crate::{ErrorCode, Result};

/// What an encoder makes of a title or a photo.
pub type Vector = Vec<f32>;

/// The cosine of two vectors of length one.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Sums side by side let the compiler use SIMD.
    let ((a_runs, a_rest), (b_runs, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a_runs.iter().zip(b_runs) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

/// Scales to length one, unless the length is zero.
pub(crate) fn unit(mut vector: Vector) -> Vector {
    let length = dot(&vector, &vector).sqrt().max(1e-12);
    vector.iter_mut().for_each(|value| *value /= length);
    vector
}

/// The direction of the mean of `vectors`, each of `width` values.
pub(crate) fn mean<'a>(vectors: impl IntoIterator<Item = &'a [f32]>, width: usize) -> Vector {
    unit(sum(vectors, width))
}

/// The sum of `vectors`, each of `width` values.
pub(crate) fn sum<'a>(vectors: impl IntoIterator<Item = &'a [f32]>, width: usize) -> Vector {
    vectors.into_iter().fold(vec![0.0; width], |mut sum, vector| {
        sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += value);
        sum
    })
}

/// `sum += factor * values`
pub(crate) fn add(sum: &mut [f32], factor: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// Brings a tensor's values to the host: the only point at which a GPU is waited for.
pub async fn read_back(tensor: Tensor<2>) -> Result<Vec<f32>> {
    let data = tensor.into_data_async().await.map_err(|cause| ErrorCode::Device.because(cause))?;
    let values: Vec<f32> = data.try_into_vec().map_err(|cause| ErrorCode::Device.because(cause))?;
    if values.iter().all(|value| value.is_finite()) && values.iter().any(|&value| value != 0.0) {
        return Ok(values);
    }
    Err(ErrorCode::Device.because("the encoder gave no usable numbers"))
}
