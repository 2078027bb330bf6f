//! Weight matrices on the host, and the quantized layout that every kernel reads.

use super::rotation::{RUN, rotate, unrotate};

/// Rows that are stored together: as many 32-bit sums as fill the widest register.
pub const PANEL: usize = 16;
/// The level that stands for zero. Levels fit 7 unsigned bits, the only operand on which CPUs agree in
/// WebAssembly's relaxed dot product.
pub(super) const ZERO: i32 = 64;

/// A matrix as it comes from a checkpoint or from a model's files.
#[derive(Clone, Debug)]
pub enum Matrix {
    /// Not quantized.
    Float {
        /// Row after row.
        values: Vec<f32>,
        /// Values in a row.
        width: usize,
    },
    /// As shipped.
    Quantized(QuantizedMatrix),
}

impl Matrix {
    /// Values in a row.
    pub fn width(&self) -> usize {
        match self {
            Self::Float { width, .. } => *width,
            Self::Quantized(matrix) => matrix.width(),
        }
    }

    /// Rows, counting any padding.
    pub fn height(&self) -> usize {
        match self {
            Self::Float { values, width } => values.len() / width,
            Self::Quantized(matrix) => matrix.scales.len(),
        }
    }

    /// One row in `f32`.
    pub fn row(&self, row: usize) -> Vec<f32> {
        match self {
            Self::Float { values, width } => values[row * width..][..*width].to_vec(),
            Self::Quantized(matrix) => matrix.row(row),
        }
    }
}

/// Rotated rows, each rounded to multiples of its own scale.
///
/// Four neighbouring levels of a row make a word, and words are ordered `[height / 16][width / 4][16 rows]`, so that
/// a kernel reads a panel of 16 rows from start to end.
#[derive(Clone, Debug)]
pub struct QuantizedMatrix {
    levels: Vec<i32>,
    scales: Vec<f32>,
}

impl QuantizedMatrix {
    /// The height is padded with zero rows to a multiple of this, the widest tile of any kernel.
    pub const HEIGHT_STEP: usize = 64;
    /// The `bits` at which every row uses all its levels.
    pub const FINEST: f32 = 16.0;

    /// Quantizes rows of `width`, a multiple of 128, so that a value takes about `bits` once it is Huffman-coded.
    ///
    /// Rotated weights are close to normal, and for those, even steps with an entropy code lose less than block
    /// scales of the same size do.
    pub fn new(values: &[f32], width: usize, bits: f32) -> Self {
        assert!(width.is_multiple_of(RUN) && values.len().is_multiple_of(width), "rows of {width} cannot be rotated");
        Self::from_steps(values.chunks(width).map(|row| Self::in_steps(row, bits)), width)
    }

    /// The size of a row's step, and the rotated row in such steps, not yet rounded.
    pub(crate) fn in_steps(row: &[f32], bits: f32) -> (f32, Vec<f32>) {
        // sqrt(2πe): rounding a normal variable to steps of `this · σ / 2^bits` leaves an entropy of `bits`.
        const NORMAL_SPAN: f32 = 4.1327;
        let mut row = row.to_vec();
        rotate(&mut row);
        let deviation = (row.iter().map(|value| value * value).sum::<f32>() / row.len() as f32).sqrt();
        let largest = row.iter().fold(f32::MIN_POSITIVE, |largest, value| value.abs().max(largest));
        let step = (deviation * NORMAL_SPAN / bits.exp2()).max(largest / (ZERO - 1) as f32);
        // Two bytes of zeros compress well.
        let step = f32::from_bits(step.to_bits().next_multiple_of(1 << 16));
        row.iter_mut().for_each(|value| *value /= step);
        (step, row)
    }

    /// The level nearest to a number of steps.
    pub(crate) fn level(steps: f32) -> i32 {
        ((steps + ZERO as f32 + 0.5) as i32).clamp(0, 2 * ZERO - 1) - ZERO
    }

    /// Rounds what [`Self::in_steps`] gave for each row.
    pub(crate) fn from_steps(rows: impl ExactSizeIterator<Item = (f32, Vec<f32>)>, width: usize) -> Self {
        let height = rows.len().next_multiple_of(Self::HEIGHT_STEP);
        let zeros = i32::from_le_bytes([ZERO as u8; 4]);
        let mut matrix = Self { levels: vec![zeros; height * width / 4], scales: vec![0.0; height] };
        for (index, (step, row)) in rows.enumerate() {
            matrix.scales[index] = step;
            for (word, quad) in matrix.words_of(index).zip(row.as_chunks().0) {
                matrix.levels[word] = i32::from_le_bytes(quad.map(|steps| (Self::level(steps) + ZERO) as u8));
            }
        }
        matrix
    }

    /// Joins what [`Self::into_parts`] took apart, unless the sizes do not fit.
    pub fn from_parts(levels: Vec<i32>, scales: Vec<f32>) -> Option<Self> {
        let fits = !levels.is_empty()
            && scales.len().is_multiple_of(Self::HEIGHT_STEP)
            && levels.len().is_multiple_of(scales.len() * RUN / 4);
        fits.then_some(Self { levels, scales })
    }

    /// The words of levels, and each row's scale.
    pub fn into_parts(self) -> (Vec<i32>, Vec<f32>) {
        (self.levels, self.scales)
    }

    fn width(&self) -> usize {
        self.levels.len() / self.scales.len() * 4
    }

    fn words_of(&self, row: usize) -> impl Iterator<Item = usize> + use<> {
        let words = self.width() / 4;
        (0..words).map(move |word| (row / PANEL * words + word) * PANEL + row % PANEL)
    }

    fn row(&self, row: usize) -> Vec<f32> {
        let value = |level| (i32::from(level) - ZERO) as f32 * self.scales[row];
        let quads: Vec<_> = self.words_of(row).map(|word| self.levels[word].to_le_bytes().map(value)).collect();
        let mut values = quads.into_flattened();
        unrotate(&mut values);
        values
    }
}
