//! Puts a listing's title and photo in the right place of a shop's category tree.
//!
//! ```no_run
//! use aislewise::{Cache, Classifier, Listing, Model, Options, Taxonomy};
//!
//! let model = Model::from_names(Taxonomy::built_in(), None, Cache::new()?)?;
//! let listing = Listing { title: Some("Oak coffee table".into()), ..Listing::default() };
//! let answer = Classifier::new(model).suggest(&listing, &Options::default())?;
//! println!("{}", answer.suggestions[0].path_text());
//! # Ok::<(), aislewise::Error>(())
//! ```
//!
//! Data flows one way: a [`taxonomy`] and a listing, the [`encoders`], the [`head`], an [`Answer`]. None of those
//! does any I/O. The `formats` feature adds spreadsheets, feeds and photo formats, `native` adds files, downloads and
//! threads, `train` adds training, and `wasm` adds the binding for the browser.

pub mod encoders;
mod error;
pub mod head;
pub mod language;
pub mod model;
pub mod ops;
mod parallel;
pub mod taxonomy;
mod text;

#[cfg(feature = "formats")]
pub mod catalogue;
#[cfg(feature = "native")]
mod classifier;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "formats")]
mod digest;
#[cfg(feature = "native")]
pub mod eval;
#[cfg(feature = "native")]
mod progress;
#[cfg(feature = "native")]
mod reader;
#[cfg(feature = "native")]
mod store;
#[cfg(feature = "formats")]
mod table;
#[cfg(feature = "train")]
pub mod train;
#[cfg(feature = "wasm")]
pub mod wasm;

#[cfg(feature = "formats")]
pub use catalogue::Catalogue;
pub use error::{Error, ErrorCode, Result};
pub use head::{Answer, HeadKind, Input, Options, Step, Suggestion};
pub use model::Quality;
pub use taxonomy::Taxonomy;
#[cfg(feature = "native")]
pub use {
    classifier::Classifier,
    eval::{Decoding, Scores},
    progress::{Progress, Task},
    reader::{Listing, Photo},
    store::{Cache, Model, read_features},
};
