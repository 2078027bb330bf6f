//! Everything that touches the disk or the network.

mod cache;
mod catalogue;
mod checkpoint;
mod convert;
mod features;
#[cfg(feature = "cli")]
mod fetch;
pub(crate) mod files;
mod folder;
mod http;
#[cfg(feature = "cli")]
mod journal;
mod language;
mod model;
mod names;
mod parameters;
mod parts;
mod rounding;
mod sources;
pub(crate) mod vectors;
mod vocabulary;

pub use cache::Cache;
#[cfg(feature = "train")]
pub(crate) use convert::Changes;
pub use features::read_features;
pub use model::Model;
pub(crate) use parameters::parameters;
#[cfg(feature = "cli")]
pub(crate) use {fetch::Fetcher, journal::Journal};
