//! The native host: the disk, the network and threads, around the engine.

mod cache;
mod checkpoint;
mod classifier;
#[cfg(feature = "cli")]
mod features;
#[cfg(feature = "cli")]
mod fetch;
pub mod files;
mod folder;
mod http;
mod inputs;
#[cfg(feature = "cli")]
mod journal;
pub mod memo;
mod model;
mod name_parts;
mod parts;
mod reader;
mod scoring;
mod threads;
#[cfg(feature = "train")]
mod training;
mod upstream;

pub use cache::Cache;
pub use classifier::Classifier;
pub use folder::replaced_manifest;
pub use model::Model;
#[cfg(feature = "cli")]
pub use {features::read_features, fetch::Fetcher, journal::Journal};
