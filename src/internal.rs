//! What this repository's own program, tests and benchmarks use. It is no part of the API, and changes freely.

/// Taxonomies, catalogues and photos.
#[cfg(feature = "formats")]
pub mod files {
    pub use crate::catalogue::{Catalogue, Columns, Format, Placement, Product, labelled_csv};
    pub use crate::pixels::Pixels;
    pub use crate::taxonomy::{Diff, Labels};
}
