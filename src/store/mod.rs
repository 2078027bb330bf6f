//! Everything that touches the disk or the network on the way to a model.

mod cache;
mod checkpoint;
mod convert;
mod features;
pub(crate) mod files;
mod model;
mod names;
mod sources;
mod vectors;
mod vocabulary;

pub use cache::Cache;
#[cfg(feature = "train")]
pub(crate) use convert::Changes;
pub use features::read_features;
pub use model::Model;
pub(crate) use vectors::VectorCache;
