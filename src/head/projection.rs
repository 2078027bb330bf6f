//! A vector times many rows, through the quantized linear kernel.

use burn::tensor::Device;

use crate::Result;
use crate::format::{Weights, unusable};
use crate::ops::{Fused, Matrix, Ops, RUN, Tuned, tensor};

/// A matrix, ready for the CPU kernel.
#[derive(Clone, Debug)]
pub struct Projection {
    pages: Vec<<Tuned as Ops>::Linear>,
    width: usize,
    rows: usize,
}

impl Projection {
    /// Stores `rows`, padded with zeros to a width that the kernel takes.
    pub fn put<'a>(weights: &mut Weights, name: &str, rows: impl Iterator<Item = &'a [f32]>, width: usize, bits: f32) {
        let values: Vec<_> = rows.flat_map(|row| padded(row, width)).collect();
        weights.put_table(name, &values, width.next_multiple_of(RUN), Some(&|_| bits));
    }

    pub fn take(weights: &mut Weights, name: &str, rows: usize, width: usize) -> Result<Self> {
        let pages = weights.take_table(name, width.next_multiple_of(RUN))?.0;
        if pages.iter().map(Matrix::height).sum::<usize>() < rows {
            return Err(unusable(name));
        }
        let load = |page: Matrix| {
            let bias = vec![0.0; page.height()];
            Tuned::load_linear(page, bias, &Device::flex())
        };
        Ok(Self { pages: pages.into_iter().map(load).collect(), width, rows })
    }

    /// The rows that [`Self::put`] stored, one after another.
    pub fn take_values(weights: &mut Weights, name: &str, rows: usize, width: usize) -> Result<Vec<f32>> {
        let rows = weights.take_rows(name, rows, width.next_multiple_of(RUN))?;
        Ok(rows.iter().flat_map(|row| &row[..width]).copied().collect())
    }

    /// The vector's dot product with each row.
    pub fn apply(&self, vector: &[f32]) -> Result<Vec<f32>> {
        if vector.len() != self.width {
            return Err(unusable("category vectors"));
        }
        let x = tensor(padded(vector, self.width).collect(), self.width.next_multiple_of(RUN), &Device::flex());
        let mut products = Vec::with_capacity(self.rows);
        for page in &self.pages {
            let page = Tuned::linear(page, x.clone(), Fused::default()).into_data();
            products.extend_from_slice(page.as_slice::<f32>().map_err(|_| unusable("category vectors"))?);
        }
        products.truncate(self.rows);
        Ok(products)
    }
}

fn padded(row: &[f32], width: usize) -> impl Iterator<Item = f32> {
    row.iter().copied().chain(std::iter::repeat(0.0)).take(width.next_multiple_of(RUN))
}
