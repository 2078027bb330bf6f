//! What the encoders made of a listing.

use crate::encoders::{Encoder, Vector};
use crate::{Error, ErrorCode};

/// A listing's vectors.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The title that the text vectors stand for.
    pub title: Option<String>,
    /// At most one from each encoder.
    pub vectors: Vec<(Encoder, Vector)>,
    /// A vector from a backbone of the user's, in place of all the others.
    pub features: Option<Vector>,
    /// Why there is no vector for a photo that was given.
    pub photo_error: Option<Error>,
}

/// What a listing has. Each is calibrated apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inputs {
    /// Only a title.
    Title,
    /// Only a photo.
    Photo,
    /// Both, or the user's own features.
    Both,
}

impl Inputs {
    /// In the order in which they are stored.
    pub const ALL: [Self; 3] = [Self::Title, Self::Photo, Self::Both];
}

impl Evidence {
    /// An encoder's vector, or with `None` the user's own.
    pub fn vector(&self, source: Option<Encoder>) -> Option<&Vector> {
        let Some(encoder) = source else { return self.features.as_ref() };
        self.vectors.iter().find(|(other, _)| *other == encoder).map(|(_, vector)| vector)
    }

    /// `None` if there is nothing to go by.
    pub fn inputs(&self) -> Option<Inputs> {
        match (self.title.is_some(), self.vector(Some(Encoder::Photo)).is_some()) {
            (true, true) => Some(Inputs::Both),
            (true, false) => Some(Inputs::Title),
            (false, true) => Some(Inputs::Photo),
            (false, false) => self.features.as_ref().map(|_| Inputs::Both),
        }
    }

    /// Why its photo is missing, or why there is nothing to go by.
    pub fn trouble(&self) -> Option<Error> {
        let empty = || ErrorCode::EmptyListing.because("there is no title and no photo; give at least one");
        self.photo_error.clone().or_else(|| self.inputs().is_none().then(empty))
    }

    /// The same listing with no more than `inputs`.
    #[must_use]
    pub fn only(&self, inputs: Inputs) -> Self {
        let stays = |encoder| inputs == Inputs::Both || (encoder == Encoder::Photo) == (inputs == Inputs::Photo);
        Self {
            title: self.title.clone().filter(|_| inputs != Inputs::Photo),
            vectors: self.vectors.iter().filter(|(encoder, _)| stays(*encoder)).cloned().collect(),
            features: self.features.clone().filter(|_| inputs == Inputs::Both),
            photo_error: None,
        }
    }
}
