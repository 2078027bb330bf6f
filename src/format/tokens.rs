//! A text encoder's token vectors. They are half of its weights and a text needs few, so a page of them stays
//! compressed until it is first read.

use std::sync::LazyLock;

use super::weights::Array;
use super::{Table, Weights, unusable};
use crate::Result;

/// Enough to earn a Huffman code, and few enough to inflate within a keystroke.
const PAGE_ROWS: usize = 512;

type Page = LazyLock<Result<Table>, Box<dyn FnOnce() -> Result<Table> + Send>>;

#[derive(Debug)]
pub struct Tokens(Vec<Page>);

impl Tokens {
    /// Takes what [`Weights::put_table`] does.
    #[cfg(feature = "native")]
    pub fn put(weights: &mut Weights, values: &[f32], width: usize, bits: Option<impl Fn(usize) -> f32 + Sync>) {
        use rayon::prelude::*;

        let pack = |(index, values)| {
            let (mut page, bits) =
                (Weights::default(), bits.as_ref().map(|bits| move |row| bits(index * PAGE_ROWS + row)));
            page.put_table("rows", values, width, bits.as_ref().map(|bits| bits as _));
            (name(index), Array::Packed(page.pack().remove(0)))
        };
        weights.0.par_extend(values.par_chunks(PAGE_ROWS * width).enumerate().map(pack));
    }

    pub fn take(weights: &mut Weights, width: usize) -> Self {
        let files = (0..).map_while(|index| match weights.0.remove(&name(index))? {
            Array::Packed(file) => Some(file),
            _ => None,
        });
        Self(files.map(|file| Page::new(Box::new(move || Weights::unpack(&file)?.take_table("rows", width)))).collect())
    }

    pub fn vector(&self, id: usize) -> Result<Vec<f32>> {
        let page = self.0.get(id / PAGE_ROWS).and_then(|page| page.as_ref().ok());
        page.and_then(|page| page.row(id % PAGE_ROWS)).ok_or_else(|| unusable("tokens"))
    }
}

fn name(page: usize) -> String {
    format!("tokens.{page}")
}
