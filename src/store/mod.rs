//! Everything that touches the disk or the network on the way to a model.

mod cache;
mod checkpoint;
mod convert;
pub(crate) mod files;
mod model;
mod sources;
mod vocabulary;

pub use cache::Cache;
pub use model::Model;
