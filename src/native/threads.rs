//! Taking a lock in code that runs on rayon.

/// Runs `work` on a thread pool of its own, while the caller sleeps.
///
/// A rayon thread that waits for its own tasks runs others meanwhile. If it held a lock, one of those could be another
/// call that wants the same lock, and both would wait for ever. So whatever takes a lock and computes goes through here.
pub fn isolated<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let threads = rayon::current_num_threads();
    let run = move || match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    };
    std::thread::scope(|scope| scope.spawn(run).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
