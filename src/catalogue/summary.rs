//! What a run found, in sentences.

use std::fmt;

use super::{Placement, Product};
use crate::taxonomy::{Labels, Taxonomy};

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
    first_disputes: Vec<String>,
}

/// Hands out products' placements in order, and sums them up.
pub(super) struct Tally<'a> {
    taxonomy: &'a Taxonomy,
    labels: Labels<'a>,
    placements: &'a mut dyn Iterator<Item = crate::Result<Placement>>,
    pub summary: Summary,
}

impl<'a> Tally<'a> {
    pub fn new(taxonomy: &'a Taxonomy, placements: &'a mut dyn Iterator<Item = crate::Result<Placement>>) -> Self {
        Self { taxonomy, labels: Labels::new(taxonomy), placements, summary: Summary::default() }
    }

    /// The next product's placement, and whether it disputes the product's own category.
    pub fn place(&mut self, product: &Product) -> crate::Result<(Placement, bool)> {
        let placement = self.placements.next().ok_or_else(|| super::bad("there are more products than answers"))??;
        let (taxonomy, summary) = (self.taxonomy, &mut self.summary);
        let own = product.categories(&self.labels, taxonomy);
        summary.unknown_labels += usize::from(own.is_err());
        let own = own.unwrap_or_default();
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
        summary.confident += usize::from(placement.sure().is_some() && dispute.is_none());
        summary.unanswered += usize::from(placement.best.is_empty());
        summary.skipped_urls += usize::from(product.photo_url().is_some() && !placement.used_photo && is_silent);
        summary.disputed += usize::from(dispute.is_some());
        Ok((placement, dispute.is_some()))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let products = count(self.products, "product");
        match self.filled {
            Some((filled, left)) => write!(out, "{products}: {filled} filled in, {left} to review")?,
            None => {
                write!(out, "{products}: {} confident, {} to review", self.confident, self.products - self.confident)?
            }
        }
        if !self.column_prefix.is_empty() {
            let prefix = &self.column_prefix;
            write!(out, "\nThe file has columns of its own that are named like ours, so ours start with \"{prefix}\"")?;
        }
        let counts = [
            ("Products with nothing to read", self.unanswered),
            ("Photo URLs that were skipped", self.skipped_urls),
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

pub(super) fn count(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
