//! Loops that use every core natively, and the one thread that a page gives otherwise.

#[cfg(feature = "native")]
use rayon::prelude::*;

/// How many chunks can be worked on at once.
pub fn threads() -> usize {
    #[cfg(feature = "native")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "native"))]
    1
}

/// Calls `work` with each chunk of `size` values, and its index.
pub fn for_each_chunk<T: Send>(values: &mut [T], size: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    #[cfg(feature = "native")]
    let chunks = values.par_chunks_mut(size);
    #[cfg(not(feature = "native"))]
    let chunks = values.chunks_mut(size);
    chunks.enumerate().for_each(|(index, chunk)| work(index, chunk));
}
