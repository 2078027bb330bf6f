//! Which rows are products, and which are their variants and further photos.

use std::collections::HashMap;

use super::dialect::{Rows, column, kind_of};
use crate::digest::{Digest, digest};
use crate::table::Row;
use crate::text::{is_among, single_spaced};

pub struct Grouping {
    rows: &'static Rows,
    shared: Option<usize>,
    kind: Option<usize>,
    /// For the digest of each shared value: the product's first row with a title, or else its first row; and which.
    first_rows: HashMap<Digest, (usize, bool)>,
    /// The products that share no value.
    single_rows: usize,
}

impl Grouping {
    /// From the header's keys.
    pub fn new(rows: &'static Rows, keys: &[String]) -> Self {
        let (shared, kind) = (column(keys, rows.shared), column(keys, rows.kind));
        Self { rows, shared, kind, first_rows: HashMap::new(), single_rows: 0 }
    }

    /// Has to see every row before anything is asked. Sorting may have parted a product's rows.
    pub fn note(&mut self, row: &Row, has_title: bool) {
        if row.width() == 0 || self.is_kind(row, self.rows.parts) {
            return;
        }
        let Some(product) = self.product_of(row) else { return self.single_rows += 1 };
        let first = self.first_rows.entry(product).or_insert((row.number, has_title));
        if has_title && !first.1 {
            *first = (row.number, true);
        }
    }

    pub fn product_count(&self) -> usize {
        self.first_rows.len() + self.single_rows
    }

    /// Whether a row stands for a product, and is not blank, a variant or an image.
    pub fn leads(&self, row: &Row) -> bool {
        let first = self.product_of(row).and_then(|product| self.first_rows.get(&product));
        row.width() > 0 && !self.is_kind(row, self.rows.parts) && first.is_none_or(|first| first.0 == row.number)
    }

    /// Whether a row holds a photo of the product above it.
    pub fn is_photo(&self, row: &Row) -> bool {
        self.is_kind(row, self.rows.photos)
    }

    /// What the rows of one product have in common.
    pub fn product_of(&self, row: &Row) -> Option<Digest> {
        Some(digest(single_spaced(row.text(self.shared?)?).as_bytes()))
    }

    fn is_kind(&self, row: &Row, kinds: &str) -> bool {
        self.kind.and_then(|column| kind_of(row, column)).is_some_and(|kind| is_among(kinds, &kind))
    }
}
