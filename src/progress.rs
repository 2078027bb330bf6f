//! How long jobs report back.

/// Something that takes long enough for a progress bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task<'a> {
    /// Fetching the named file. Counts bytes.
    Download(&'a str),
    /// Quantizing an encoder. Counts layers.
    Quantize,
    /// Reading category names. Counts categories.
    ReadNames,
    /// Classifying listings. Counts rows.
    Classify,
}

/// Called with a task, how much of it is done, and how much there is.
pub type Progress = std::sync::Arc<dyn Fn(Task<'_>, u64, u64) + Send + Sync>;
