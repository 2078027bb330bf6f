//! Progress on standard error: a bar in a terminal, and one line for each task in a log.

use std::sync::{Arc, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{Progress, Task};

pub fn progress() -> Progress {
    let current = Mutex::new(None);
    Arc::new(move |task, done, total| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        // One task may break into another, as when the first photo of a catalogue needs its encoder.
        let name = format!("{task:?}");
        current.take_if(|(running, _)| *running != name);
        let (_, bar): &(String, ProgressBar) = current.get_or_insert_with(|| (name, start(task, done, total)));
        bar.set_position(done);
        if done == total {
            bar.finish_and_clear();
            *current = None;
        }
    })
}

fn start(task: Task<'_>, done: u64, total: u64) -> ProgressBar {
    let (message, amount) = match task {
        Task::Download(file) => (format!("Downloading {file}"), "{decimal_bytes} of {decimal_total_bytes}"),
        Task::Wait => (format!("Waiting {total} s before the next try"), "{pos} s"),
        Task::Quantize => ("Quantizing an encoder".into(), "layer {pos} of {len}"),
        Task::ReadConcepts => ("Learning what products there are (once)".into(), "{percent}%"),
        Task::ReadNames => ("Reading category names".into(), "{human_pos} of {human_len}"),
        Task::FetchPhotos => ("Fetching photos".into(), "{human_pos} of {human_len} rows"),
        Task::Encode => ("Encoding listings".into(), "{human_pos} of {human_len} rows"),
        Task::Adapt => ("Tuning the encoder".into(), "{percent}%"),
        Task::Tune => ("Trying a setting on validation rows".into(), "{percent}%"),
        Task::Train => ("Training on all rows".into(), "{percent}%"),
        Task::Classify => ("Classifying".into(), "{human_pos} of {human_len} rows"),
    };
    let style = ProgressStyle::with_template(&format!("{{msg}} {{wide_bar}} {amount}, {{eta}} left"));
    let bar = ProgressBar::new(total).with_style(style.expect("the template is well-formed")).with_position(done);
    if bar.is_hidden() && done < total {
        eprintln!("{message}");
    }
    bar.with_message(message)
}
