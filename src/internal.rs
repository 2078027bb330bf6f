//! What this repository's own program, tests and benchmarks use. It is no part of the API, and changes freely.

/// Taxonomies, catalogues and photos.
#[cfg(feature = "formats")]
pub mod files {
    pub use crate::catalogue::{
        Catalogue, Columns, DIALECTS, Dialect, Format, Labelling, Placement, Product, labelled_csv,
    };
    pub use crate::pixels::Pixels;
    pub use crate::taxonomy::{Diff, Import, Labels};
}

/// The kernels and the encoders.
#[cfg(feature = "engine")]
pub mod encoders {
    pub use crate::encoders::{Encoder, PhotoEncoder, TextEncoder, Vector, dot, noise, read_back, tiny_photo_vector};
    pub use crate::encoders::{Helper, Job, Share, Team, Terms, Trial};
    pub use crate::format::{Manifest, Part, Weights};
    pub use crate::ops::{
        Attention, Fused, LayerNorm, Matrix, Ops, Plain, QuantizedMatrix, Tuned, most_attended, tensor,
    };
    #[cfg(feature = "wasm")]
    pub use crate::wasm::device;

    /// An encoder's weights as they ship.
    #[cfg(feature = "native")]
    pub fn quantized(encoder: Encoder) -> crate::Result<Weights> {
        crate::Cache::new()?.encoder_shards(encoder, &Default::default())?.unpack()
    }

    /// An encoder's weights in `f32`.
    #[cfg(feature = "native")]
    pub fn unquantized(encoder: Encoder) -> crate::Result<Weights> {
        crate::Cache::new()?.convert(encoder, &Default::default(), |conversion| conversion.unquantized())
    }
}

/// The head's arithmetic, and what the benchmarks feed it.
#[cfg(feature = "native")]
pub mod head {
    pub use crate::build::names::texts::of as name_texts;
    pub use crate::eval::Outcome;
    pub use crate::head::levels::Levels;
    pub use crate::head::ttc::distribution;
    pub use crate::native::memo::Memo;
}

/// The engine, which the binding for JavaScript drives in full and the native host in part.
#[cfg(feature = "engine")]
pub mod engine {
    pub use crate::engine::{Correction, Engine, Opening, Plan, Saved};
}

#[cfg(feature = "cli")]
pub use crate::cli::run as run_command_line;
