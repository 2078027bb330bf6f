//! From upstream weights and a taxonomy to the parts of a model. It is handed bytes and vectors, and does no I/O.

#[cfg(feature = "native")]
mod carry;
#[cfg(feature = "native")]
pub mod encoders;
pub mod names;
