//! The columns that we add to a catalogue: what they are called, and where they go. A shop's own are never replaced.

use std::collections::{HashMap, HashSet};

use crate::table::Row;
use crate::text::key;

pub const NAMES: [&str; 8] = [
    "suggested_category",
    "suggested_id",
    "confidence",
    "runner_up_1",
    "runner_up_2",
    "confident_category",
    "needs_review",
    "suggestion_note",
];

pub struct OurColumns {
    /// What stands in front of each of [`NAMES`]. It is empty unless the shop uses one of them.
    pub prefix: String,
    /// In the order of [`NAMES`].
    pub places: [usize; NAMES.len()],
}

impl OurColumns {
    /// Those of an earlier run, if the header has all of them under their exact names. Otherwise new ones, from the
    /// column `width` on.
    pub fn of(header: &Row, width: usize) -> Self {
        let places: HashMap<_, _> = header.cells.iter().zip(0..).collect();
        let earlier = |prefix: String| {
            let found: Option<Vec<_>> = names(&prefix).iter().map(|name| places.get(name.as_str()).copied()).collect();
            Some(Self { prefix, places: found?.try_into().ok()? })
        };
        // Each column can take only one prefix, so one of these is free.
        let prefixes = (0..=header.cells.len()).map(prefix);
        prefixes.clone().find_map(earlier).unwrap_or_else(|| {
            let taken: HashSet<_> = header.cells.iter().map(key).collect();
            let is_free = |prefix: &String| names(prefix).iter().all(|name| !taken.contains(&key(name)));
            let prefix = prefixes.into_iter().find(is_free).unwrap_or_default();
            Self { prefix, places: std::array::from_fn(|index| width + index) }
        })
    }

    pub fn names(&self) -> [String; NAMES.len()] {
        names(&self.prefix)
    }
}

fn prefix(attempt: usize) -> String {
    match attempt {
        0 => String::new(),
        1 => "aislewise_".into(),
        _ => format!("aislewise{attempt}_"),
    }
}

fn names(prefix: &str) -> [String; NAMES.len()] {
    NAMES.map(|name| format!("{prefix}{name}"))
}
