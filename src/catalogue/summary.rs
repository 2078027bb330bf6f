//! What a run found, in sentences.

use std::fmt;
use std::iter::Peekable;

use super::{Labelling, Placement, Product};
use crate::table::Row;
use crate::text::counted;
use crate::{Result, Taxonomy};

const DISPUTES_LISTED: usize = 20;

/// Counts of products.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// All of them.
    pub products: usize,
    /// Those whose whole path is confident, and agrees with their own category.
    pub confident: usize,
    /// Those with nothing to read.
    pub unanswered: usize,
    /// Those whose photo is a URL that was not fetched.
    pub skipped_urls: usize,
    /// Those whose own category is not in the taxonomy.
    pub unknown_labels: usize,
    /// Those whose own category contradicts a confident path.
    pub disputed: usize,
    /// When a column is filled: the cells that were written, and the products left to review.
    pub filled: Option<(usize, usize)>,
    /// What stands in front of our columns' names, if the file uses one of them for a column of its own.
    pub column_prefix: String,
    /// Those whose confident category cannot be written so that their platform would read it.
    pub unwritable: usize,
    /// How the column of categories is spelled, if that had to be told.
    spelling: Option<String>,
    first_disputes: Vec<String>,
}

/// A product, and where it was placed.
pub(super) struct Placed {
    pub product: Product,
    pub placement: Placement,
    /// What is wrong with its own category.
    pub doubt: Option<String>,
    /// Whether that is none of the taxonomy's, although it should be.
    pub is_invalid: bool,
}

/// Pairs products with their placements in order, and sums them up.
pub(super) struct Tally<'a> {
    taxonomy: &'a Taxonomy,
    labelling: &'a Labelling<'a>,
    products: Peekable<&'a mut dyn Iterator<Item = Result<Product>>>,
    placements: &'a mut dyn Iterator<Item = Result<Placement>>,
    pub summary: Summary,
}

impl<'a> Tally<'a> {
    pub fn new(
        taxonomy: &'a Taxonomy,
        labelling: &'a Labelling<'a>,
        products: &'a mut dyn Iterator<Item = Result<Product>>,
        placements: &'a mut dyn Iterator<Item = Result<Placement>>,
    ) -> Self {
        let summary = Summary { spelling: labelling.describe(), ..Summary::default() };
        Self { taxonomy, labelling, products: products.peekable(), placements, summary }
    }

    /// The product that a row stands for, if any.
    pub fn place(&mut self, row: &Row) -> Result<Option<Placed>> {
        let is_next = |product: &Result<Product>| product.as_ref().map_or(true, |product| product.row == row.number);
        self.products.next_if(is_next).map(|product| self.add(product?)).transpose()
    }

    /// The next product, whatever its row.
    #[cfg(feature = "tools")]
    pub fn place_next(&mut self) -> Option<Result<Placed>> {
        self.products.next().map(|product| self.add(product?))
    }

    fn add(&mut self, product: Product) -> Result<Placed> {
        let placement = self.placements.next().ok_or_else(|| super::bad("there are more products than answers"))??;
        let (taxonomy, summary) = (self.taxonomy, &mut self.summary);
        let (own, unknown) = match self.labelling.categories(&product) {
            Ok(own) => (own, None),
            Err(label) => (self.labelling.known_categories(&product), Some(label)),
        };
        summary.unknown_labels += usize::from(unknown.is_some());
        let invalid = unknown.filter(|_| own.is_empty() && !self.labelling.is_foreign);
        let dispute = placement.confident.filter(|&sure| taxonomy.contradicts(sure, &own)).zip(own.first());
        if let Some((sure, &own)) = dispute.filter(|_| summary.disputed < DISPUTES_LISTED) {
            let (row, title) = (product.row, product.title.as_deref().or(product.photo.as_deref()).unwrap_or_default());
            let [own, sure] = [own, sure].map(|category| taxonomy.path_text(category));
            summary
                .first_disputes
                .push(format!("row {row}: \"{title:.80}\" is in \"{own}\", but seems to be \"{sure}\""));
        }
        let is_silent = placement.note.is_empty() || placement.best.is_empty();
        summary.products += 1;
        summary.confident += usize::from(placement.sure().is_some() && dispute.is_none() && invalid.is_none());
        summary.unanswered += usize::from(placement.best.is_empty());
        summary.skipped_urls += usize::from(product.photo_url().is_some() && !placement.used_photo && is_silent);
        summary.disputed += usize::from(dispute.is_some());
        let doubt = match &invalid {
            Some(label) => Some(format!("the row's own category \"{label:.200}\" is not in the taxonomy")),
            None => dispute.map(|_| "the row's own category is probably wrong".into()),
        };
        Ok(Placed { product, placement, doubt, is_invalid: invalid.is_some() })
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let products = counted(self.products, "product", "products");
        match self.filled {
            Some((filled, left)) => write!(out, "{products}: {filled} filled in, {left} to review")?,
            None => {
                write!(out, "{products}: {} confident, {} to review", self.confident, self.products - self.confident)?
            }
        }
        self.spelling.iter().try_for_each(|spelling| write!(out, "\n{spelling}"))?;
        if !self.column_prefix.is_empty() {
            let prefix = &self.column_prefix;
            write!(out, "\nThe file has columns of its own that are named like ours, so ours start with \"{prefix}\"")?;
        }
        let counts = [
            ("Products with nothing to read", self.unanswered),
            ("Photo URLs that were skipped", self.skipped_urls),
            ("Confident categories that this column cannot spell", self.unwritable),
            ("Existing categories that are not in the taxonomy", self.unknown_labels),
            ("Existing categories that are probably wrong", self.disputed),
        ];
        counts.iter().filter(|(_, count)| *count > 0).try_for_each(|(what, count)| write!(out, "\n{what}: {count}"))?;
        self.first_disputes.iter().try_for_each(|dispute| write!(out, "\n  {dispute}"))?;
        match self.disputed - self.first_disputes.len() {
            0 => Ok(()),
            more => write!(out, "\n  and {more} more, each with a suggestion_note"),
        }
    }
}
