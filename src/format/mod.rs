//! The model folder's format: a manifest, and the compressed files of weights that it names by hash.

mod manifest;
mod shard;
mod tokens;
mod weights;

pub use manifest::{Manifest, ModelFile, Part, Quality};
pub(crate) use tokens::Tokens;
pub use weights::Weights;
pub(crate) use weights::{Table, unusable};
