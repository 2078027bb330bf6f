//! The model folder's format: a manifest, and the compressed files of weights that it names by hash.

mod manifest;
mod migrations;
mod shard;
mod taxonomy;
mod tokens;
mod weights;

pub use manifest::{Manifest, ModelFile, Part, Quality};
pub(crate) use tokens::Tokens;
pub use weights::Weights;
pub(crate) use weights::{Table, unusable};

/// Gives a part of a model.
pub type PartSupply<'a> = &'a mut dyn FnMut(Part) -> crate::Result<Weights>;
