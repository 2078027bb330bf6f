//! Named arrays: what one part of a model holds, on its way between files and modules.

use std::collections::BTreeMap;

use crate::ops::{Matrix, QuantizedMatrix, RUN};
use crate::{Error, ErrorCode, Result};

/// The arrays of one part of a model. Loading takes them out, so that nothing is held twice.
#[derive(Clone, Debug, Default)]
pub struct Weights(pub(super) BTreeMap<String, Array>);

#[derive(Clone, Debug)]
pub(super) enum Array {
    Floats(Vec<f32>),
    Integers(Vec<i32>),
    Text(String),
    /// A file that [`Weights::pack`] made.
    Packed(Vec<u8>),
}

/// A tall matrix, in pages that each fit a file.
#[derive(Clone, Debug)]
pub struct Table(pub(crate) Vec<Matrix>);

impl Table {
    fn page_rows(width: usize) -> usize {
        if width <= 1024 { 4096 } else { 256 }
    }

    pub(crate) fn row(&self, row: usize) -> Option<Vec<f32>> {
        let page_rows = Self::page_rows(self.0.first()?.width());
        let (page, row) = (self.0.get(row / page_rows)?, row % page_rows);
        (row < page.height()).then(|| page.row(row))
    }
}

impl Weights {
    pub(crate) fn put_floats(&mut self, name: &str, values: Vec<f32>) {
        self.0.insert(name.into(), Array::Floats(values));
    }

    pub(crate) fn put_integers(&mut self, name: &str, integers: Vec<i32>) {
        self.0.insert(name.into(), Array::Integers(integers));
    }

    /// Stores all the lowest bytes first, and so on. Each run then gets a Huffman code that suits it.
    pub(crate) fn put_numbers(&mut self, name: &str, numbers: &[u32]) {
        let bytes = (0..4).flat_map(|byte| numbers.iter().map(move |number| number.to_le_bytes()[byte]));
        self.put_integers(name, bytemuck::pod_collect_to_vec(&Vec::from_iter(bytes)));
    }

    pub(crate) fn put_text(&mut self, name: &str, text: String) {
        self.0.insert(name.into(), Array::Text(text));
    }

    /// Quantizes to about `bits` a value, if any are given.
    pub(crate) fn put_matrix(&mut self, name: &str, values: &[f32], width: usize, bits: Option<f32>) {
        let Some(bits) = bits else { return self.put_floats(name, values.to_vec()) };
        self.put_quantized(name, QuantizedMatrix::new(values, width, bits));
    }

    pub(crate) fn put_quantized(&mut self, name: &str, matrix: QuantizedMatrix) {
        let (levels, scales) = matrix.into_parts();
        self.put_integers(name, levels);
        self.put_floats(&format!("{name}.scales"), scales);
    }

    /// Quantizes each row to the bits that `bits` gives for its index, unless there is no such function.
    pub(crate) fn put_table(&mut self, name: &str, values: &[f32], width: usize, bits: Option<&dyn Fn(usize) -> f32>) {
        let page_rows = Table::page_rows(width);
        for (index, page) in values.chunks(page_rows * width).enumerate() {
            let name = format!("{name}.{index}");
            let Some(bits) = bits else {
                self.put_floats(&name, page.to_vec());
                continue;
            };
            let in_steps = |(row, values)| QuantizedMatrix::in_steps(values, bits(index * page_rows + row));
            self.put_quantized(&name, QuantizedMatrix::from_steps(page.chunks(width).enumerate().map(in_steps), width));
        }
    }

    /// Drops the arrays whose names are not `kept`.
    pub(crate) fn retain(&mut self, kept: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| kept(name));
    }

    /// Cuts down each array for which `groups` gives a number. That many equal groups of its values are each split into
    /// `count` slices, of which the one at `index` stays.
    pub(crate) fn keep_slices(&mut self, index: usize, count: usize, groups: impl Fn(&str) -> Option<usize>) {
        fn sliced<T: Copy>(values: &[T], groups: usize, index: usize, count: usize) -> Vec<T> {
            let size = (values.len() / groups / count).max(1);
            Vec::from_iter(values.chunks(size).skip(index).step_by(count)).concat()
        }
        for (name, array) in &mut self.0 {
            match (array, groups(name)) {
                (Array::Floats(values), Some(groups)) => *values = sliced(values, groups, index, count),
                (Array::Integers(values), Some(groups)) => *values = sliced(values, groups, index, count),
                _ => (),
            }
        }
    }

    pub(crate) fn take_floats(&mut self, name: &str, length: usize) -> Result<Vec<f32>> {
        match self.0.remove(name) {
            Some(Array::Floats(values)) if values.len() == length => Ok(values),
            _ => Err(unusable(name)),
        }
    }

    pub(crate) fn take_integers(&mut self, name: &str) -> Result<Vec<i32>> {
        match self.0.remove(name) {
            Some(Array::Integers(integers)) => Ok(integers),
            _ => Err(unusable(name)),
        }
    }

    pub(crate) fn take_numbers(&mut self, name: &str) -> Result<Vec<u32>> {
        let integers = self.take_integers(name)?;
        let bytes: &[u8] = bytemuck::cast_slice(&integers);
        let number = |index| u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[byte * integers.len() + index]));
        Ok((0..integers.len()).map(number).collect())
    }

    pub(crate) fn take_text(&mut self, name: &str) -> Result<String> {
        match self.0.remove(name) {
            Some(Array::Text(text)) => Ok(text),
            _ => Err(unusable(name)),
        }
    }

    pub(crate) fn take_matrix(&mut self, name: &str, width: usize) -> Result<Matrix> {
        let matrix = match (self.0.remove(name), self.0.remove(&format!("{name}.scales"))) {
            (Some(Array::Floats(values)), None) => Some(Matrix::Float { values, width }),
            (Some(Array::Integers(levels)), Some(Array::Floats(scales))) => {
                QuantizedMatrix::from_parts(levels, scales).map(Matrix::Quantized)
            }
            _ => None,
        };
        matrix.filter(|matrix| matrix.width() == width && width.is_multiple_of(RUN)).ok_or_else(|| unusable(name))
    }

    pub(crate) fn take_table(&mut self, name: &str, width: usize) -> Result<Table> {
        let mut pages = vec![self.take_matrix(&format!("{name}.0"), width)?];
        while self.0.contains_key(&format!("{name}.{}", pages.len())) {
            pages.push(self.take_matrix(&format!("{name}.{}", pages.len()), width)?);
        }
        Ok(Table(pages))
    }

    /// The first `count` rows of a table, in `f32`.
    pub(crate) fn take_rows(&mut self, name: &str, count: usize, width: usize) -> Result<Vec<Vec<f32>>> {
        let table = self.take_table(name, width)?;
        (0..count).map(|row| table.row(row).ok_or_else(|| unusable(name))).collect()
    }
}

/// The error for an array that is missing, or has the wrong size.
pub(crate) fn unusable(name: &str) -> Error {
    ErrorCode::BadModel.because(format!("the model's \"{name}\" is missing or malformed; build the model again"))
}
