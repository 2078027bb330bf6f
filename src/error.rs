//! The one error type.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// What kind of thing went wrong. JavaScript sees these as `error.code`, in kebab case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    /// A model or saved corrections were written by a later release.
    NewerModel,
    /// A file could not be fetched.
    Download,
    /// A file could not be read or written.
    Io,
    /// The GPU failed, or gave wrong numbers.
    Device,
    /// The browser lacks something that is needed.
    Unsupported,
    /// A worker stopped.
    Internal,
}

/// A stable code, a place, and a message that names the thing at fault and says what to do.
///
/// The message is complete: it repeats the place, and what the [`source`](std::error::Error::source) says.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Failure"))]
pub struct Error {
    code: ErrorCode,
    message: String,
    #[serde(skip)]
    place: Box<Place>,
    #[serde(skip)]
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// Where the fault lies, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The file's path or name, as it was given.
    pub file: Option<String>,
    /// The row of a table, as a spreadsheet counts: from 1.
    pub row: Option<usize>,
    /// The line of a text file that is no table, from 1.
    pub line: Option<usize>,
}

/// What the entries of a file are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Row,
    Line,
    /// An entry of a JSON list.
    Category,
}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What kind of thing went wrong.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// The file and the row at fault.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// Puts what was being done, or the option at fault, in front of the message.
    pub(crate) fn context(mut self, context: impl Display) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    /// Puts what to do about it after the message.
    pub(crate) fn advise(mut self, advice: &str) -> Self {
        self.message = format!("{}; {advice}", self.message);
        self
    }

    /// Says which entry of a file is at fault.
    pub(crate) fn at(mut self, unit: Unit, number: usize) -> Self {
        match unit {
            Unit::Row => self.place.row = Some(number),
            Unit::Line => self.place.line = Some(number),
            Unit::Category => (),
        }
        self.context(format!("{unit} {number}"))
    }

    /// Says which file is at fault.
    pub(crate) fn in_file(mut self, file: impl Display) -> Self {
        let joint = if self.place.row.is_some() { ',' } else { ':' };
        self.message = format!("{file}{joint} {}", self.message);
        self.naming(file)
    }

    /// The same, for a message that names the file already.
    pub(crate) fn naming(mut self, file: impl Display) -> Self {
        self.place.file = Some(file.to_string());
        self
    }

    /// The same error, as one of another kind.
    pub(crate) fn with_code(self, code: ErrorCode) -> Self {
        Self { code, ..self }
    }

    /// Keeps the error that led to this one.
    pub(crate) fn caused_by(self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
    }
}

impl ErrorCode {
    /// An error of this kind.
    pub fn because(self, message: impl Display) -> Error {
        Error { code: self, message: message.to_string(), place: Box::default(), source: None }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(formatter)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_deref().map(|source| source as _)
    }
}

impl Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Row => "row",
            Self::Line => "line",
            Self::Category => "category",
        })
    }
}
