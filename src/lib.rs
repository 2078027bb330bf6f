//! Puts a listing's title and photos in the right place of a shop's category tree.
//!
//! ```
//! use aislewise::{Cache, Classifier, Listing, Model, Options, Taxonomy};
//!
//! let model = Model::from_names(Taxonomy::built_in(), None, Cache::new()?)?;
//! let listing = Listing { title: Some("Oak coffee table".into()), ..Listing::default() };
//! let answer = Classifier::new(model).suggest(&listing, &Options::default())?;
//! println!("{}", answer.suggestions[0].path_text());
//! # assert!(answer.suggestions[0].path_text().ends_with("Coffee Tables"));
//! # Ok::<(), aislewise::Error>(())
//! ```
//!
//! A [`Model`] comes from a [`Taxonomy`]'s names, from training, or from a folder. A [`Classifier`] answers from it, and
//! threads can share one.
//!
//! # What downloads what
//!
//! | Call | Downloads from huggingface.co, once, into the [`Cache`] |
//! |---|---|
//! | [`Model::open`], and all that is done with that model | Nothing |
//! | [`Model::from_names`] | MiniLM (91 MB), to tell the names' language, unless [`Quality::Best`] is given |
//! | Its first title, at [`Quality::Compact`] | MiniLM; and SigLIP 2 (1.5 GB), unless the tree has examples, as the built-in one does, or the model is [`Model::without_large_text`] |
//! | Its first photo, [`Quality::Best`], and [`Model::save`] | Both |
//!
//! No title or photo is ever sent anywhere.
//!
//! # Features
//!
//! The default, `cli`, builds the command line too. A program that only classifies compiles neither clap nor training:
//!
//! ```toml
//! aislewise = { version = "0.1", default-features = false, features = ["native"] }
//! ```
//!
//! `train` adds `Model::train` to that. The other features are for the WebAssembly modules and for quick tests.

// Each of the smaller builds uses only a part of the shared code. The default build finds what nobody uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod answer;
mod error;
#[doc(hidden)]
pub mod internal;
mod listing;
mod pixels;
mod taxonomy;
mod text;

#[cfg(feature = "formats")]
mod catalogue;
#[cfg(feature = "formats")]
mod digest;
#[cfg(feature = "formats")]
mod table;

#[cfg(feature = "engine")]
mod build;
#[cfg(feature = "engine")]
mod encoders;
#[cfg(feature = "engine")]
mod engine;
#[cfg(feature = "engine")]
mod format;
#[cfg(feature = "engine")]
mod head;
#[cfg(feature = "engine")]
mod ops;
#[cfg(feature = "engine")]
mod parallel;
#[cfg(feature = "engine")]
mod script;

#[cfg(feature = "native")]
mod eval;
#[cfg(feature = "native")]
mod native;
#[cfg(feature = "native")]
mod progress;
#[cfg(feature = "train")]
mod train;

#[cfg(feature = "cli")]
mod cli;
#[cfg(all(test, feature = "native"))]
mod typescript;
#[cfg(feature = "wasm")]
mod wasm;

pub use answer::{Answer, Step, Suggestion};
pub use error::{Error, ErrorCode, Place, Result};
pub use listing::{Input, Listing, Photo};
pub use taxonomy::{Category, Taxonomy};
#[cfg(feature = "train")]
pub use train::{Check, Training};
#[cfg(feature = "engine")]
pub use {engine::Corrections, format::Quality, head::Options};
#[cfg(feature = "native")]
pub use {
    eval::Scores,
    native::{Cache, Classifier, Model},
    progress::{Progress, Task},
};
