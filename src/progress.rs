//! How long jobs report back.

/// Something that takes long enough for a progress bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task<'a> {
    /// Fetching the named file. Counts bytes.
    Download(&'a str),
    /// Waiting before a download is tried again, for as long as the server asks. Counts seconds.
    Wait,
    /// Quantizing an encoder. Counts layers.
    Quantize,
    /// Reading the built-in knowledge of products, once for each encoder. Counts concepts.
    ReadConcepts,
    /// Reading category names. Counts categories.
    ReadNames,
    /// Fetching photos. Counts rows.
    FetchPhotos,
    /// Encoding listings for training. Counts rows.
    Encode,
    /// Training low-rank adapters. Counts steps.
    Adapt,
    /// Trying one regularisation; there are up to four, and each may stop early. Counts rows, in each epoch again.
    Tune,
    /// The final fit. Counts rows, in each epoch again.
    Train,
    /// Classifying listings. Counts rows.
    Classify,
}

/// Called with a task, how much of it is done, and how much there is.
pub type Progress = std::sync::Arc<dyn Fn(Task<'_>, u64, u64) + Send + Sync>;
