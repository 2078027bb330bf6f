//! What the encoders made of a listing: a list with an entry for each of its inputs.

use crate::Input;
use crate::encoders::{Encoder, Vector};

/// A listing's vectors.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// In the order of [`Input::ALL`].
    pub entries: Vec<Entry>,
    /// A vector from a backbone of the user's, in place of any entries.
    pub features: Option<Vector>,
}

/// One input of a listing.
#[derive(Clone, Debug)]
pub struct Entry {
    pub input: Input,
    /// What the vectors stand for, if that is a text.
    pub text: Option<String>,
    /// At most one from each encoder, of length one.
    pub vectors: Vec<(Encoder, Vector)>,
}

/// One of a listing's vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    /// An input, as one encoder reads it.
    Encoded(Input, Encoder),
    /// The user's own features.
    Own,
}

/// Which inputs a listing has. Each such set is calibrated apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputSet(u8);

impl InputSet {
    /// The user's own features stand where a title with a photo would.
    const OWN_FEATURES: Self = Self(0b11);

    /// Every set but the empty one, in the order of [`Self::index`].
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (1..1 << Input::ALL.len()).map(Self)
    }

    pub fn of(inputs: impl IntoIterator<Item = Input>) -> Self {
        Self(inputs.into_iter().fold(0, |bits, input| bits | 1 << input as u8))
    }

    /// Its place in a stored list, which a new input leaves as it is. The empty set has none.
    pub fn index(self) -> Option<usize> {
        usize::from(self.0).checked_sub(1)
    }

    pub fn contains(self, input: Input) -> bool {
        self.0 & Self::of([input]).0 != 0
    }

    pub fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Entry {
    pub fn vector(&self, encoder: Encoder) -> Option<&Vector> {
        self.vectors.iter().find(|(other, _)| *other == encoder).map(|(_, vector)| vector)
    }
}

impl Evidence {
    /// Whether there is nothing to go by.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.features.is_none()
    }

    pub fn inputs(&self) -> InputSet {
        if self.features.is_some() {
            InputSet::OWN_FEATURES
        } else {
            InputSet::of(self.entries.iter().map(|it| it.input))
        }
    }

    pub fn text(&self, input: Input) -> Option<&str> {
        self.entry(input)?.text.as_deref()
    }

    pub fn vector(&self, channel: Channel) -> Option<&Vector> {
        match channel {
            Channel::Encoded(input, encoder) => self.entry(input)?.vector(encoder),
            Channel::Own => self.features.as_ref(),
        }
    }

    /// Each channel that it has a vector for.
    pub fn channels(&self) -> impl Iterator<Item = Channel> {
        let encoded =
            self.entries.iter().flat_map(|it| it.vectors.iter().map(|(by, _)| Channel::Encoded(it.input, *by)));
        encoded.chain(self.features.as_ref().map(|_| Channel::Own))
    }

    /// The same listing with only the entries that are `kept`.
    #[must_use]
    pub fn filtered(&self, kept: impl Fn(&Entry) -> bool) -> Self {
        Self { entries: self.entries.iter().filter(|it| kept(it)).cloned().collect(), features: self.features.clone() }
    }

    /// The same listing with no more than `inputs`.
    #[must_use]
    pub fn only(&self, inputs: InputSet) -> Self {
        self.filtered(|entry| inputs.contains(entry.input))
    }

    fn entry(&self, input: Input) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.input == input)
    }
}
