//! The parts that name scores are read from: what the concepts and a taxonomy's categories are like, and the links
//! between them.

#[cfg(feature = "native")]
mod concepts;
mod links;
mod photo_part;
mod text_part;
pub mod texts;
mod vectors;
mod word_part;

#[cfg(feature = "native")]
pub use concepts::concept_parts;
pub use photo_part::{partial_photo_part, photo_part};
pub use text_part::{has_examples, text_part};
pub use vectors::NameVectors;
pub use word_part::word_part;

/// Part of the keys under which these parts and their vectors are cached. Raise it with any change to how they are made.
pub const RECIPE: u32 = 5;
