//! aislewise
pub mod encoders;
mod error;
pub mod model;
pub mod ops;
mod parallel;
#[cfg(feature = "native")]
mod progress;
#[cfg(feature = "native")]
mod store;

pub use error::{Error, ErrorCode, Result};
#[cfg(feature = "native")]
pub use {progress::{Progress, Task}, store::Cache};
