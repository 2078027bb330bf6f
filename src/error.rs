//! The one error type.

use std::fmt::Display;

use serde::Serialize;

/// What kind of thing went wrong. JavaScript sees these as `error.code`, in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// A listing has neither a title nor a photo.
    EmptyListing,
    /// An option is out of range, or names something that does not exist.
    BadOption,
    /// A taxonomy is empty, malformed or past a limit.
    BadTaxonomy,
    /// A photo cannot be decoded.
    BadPhoto,
    /// A catalogue is malformed.
    BadCatalogue,
    /// A model's files are damaged or incomplete.
    BadModel,
    /// A model was written by a later release.
    NewerModel,
    /// Weights could not be fetched.
    Download,
    /// A file could not be read or written.
    Io,
    /// The GPU failed, or gave wrong numbers.
    Device,
}

/// A stable code, and a message that names the thing at fault and says what to do.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: ErrorCode,
    message: String,
}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What kind of thing went wrong.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// Puts a place, such as a file or a row, in front of the message.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        self.code.because(format!("{place}: {}", self.message))
    }

    /// Puts a file's name in front of the message, or of the row that it starts with.
    pub(crate) fn within(self, file: &str) -> Self {
        let joint = if self.message.starts_with("row ") { ',' } else { ':' };
        self.code.because(format!("{file}{joint} {}", self.message))
    }
}

impl ErrorCode {
    /// An error of this kind.
    pub fn because(self, message: impl Display) -> Error {
        Error { code: self, message: message.to_string() }
    }
}
