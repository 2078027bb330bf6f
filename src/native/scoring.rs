//! Scoring a classifier against listings whose categories are known.

use super::Classifier;
use crate::encoders::Vector;
use crate::engine::{EncodedListing, EncodedPhoto};
use crate::eval::{Decoding, Judge, Outcome};
use crate::taxonomy::Labels;
use crate::{ErrorCode, Listing, Options, Result, Scores, Taxonomy};

impl Classifier {
    /// Scores its answers against each listing's label, which is a category's id or path.
    pub fn evaluate(&self, listings: &[Listing], labels: &[impl AsRef<str>], options: &Options) -> Result<Scores> {
        let taxonomy = self.model().taxonomy();
        let labels = Vec::from_iter(categories_of(labels, listings, taxonomy)?.into_iter().map(|label| vec![label]));
        Ok(Scores::new(taxonomy, &self.outcomes(listings, &labels, options, Decoding::Exact, |_| ())?))
    }

    /// What became of each listing. It has one or more `labels`, of which any is right.
    pub(crate) fn outcomes(
        &self,
        listings: &[Listing],
        labels: &[Vec<usize>],
        options: &Options,
        decoding: Decoding,
        on_progress: impl FnMut(usize),
    ) -> Result<Vec<Outcome>> {
        let judge = Judge::new(self.engine().head(), options, decoding)?;
        self.map_encoded(listings, on_progress, |engine, at, encoded| {
            check_photo_encoder(encoded).map(|()| judge.outcome(engine, encoded, &labels[at]))
        })
    }
}

/// The category of each label. Fails unless there are listings, and a known label for each.
pub(super) fn categories_of(
    labels: &[impl AsRef<str>],
    listings: &[Listing],
    taxonomy: &Taxonomy,
) -> Result<Vec<usize>> {
    let bad = |cause: String| ErrorCode::BadOption.because(cause);
    if labels.len() != listings.len() || labels.is_empty() {
        return Err(bad(format!("there are {} listings, and labels for {}", listings.len(), labels.len())));
    }
    let index = Labels::new(taxonomy);
    let find = |(at, label): (usize, &str)| {
        index.find(label).map_err(|cause| bad(format!("the label at index {at}: {cause}")))
    };
    labels.iter().map(AsRef::as_ref).enumerate().map(find).collect()
}

/// Fails if a photo was left out through no fault of its own. An answer could do without it, but scores or a trained
/// model that quietly lack all their photos would mislead.
pub(super) fn check_photo_encoder(listing: &EncodedListing<Vector>) -> Result<()> {
    listing.photos.iter().try_for_each(|photo| match photo {
        EncodedPhoto::Failed(error) if error.code() != ErrorCode::BadPhoto => Err(error.clone()),
        _ => Ok(()),
    })
}
