//! Writing systems. An encoder reads a text only if it has tokens for its script.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// A family of letters beyond the Latin ones that every model has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Script {
    /// As in Vietnamese.
    ExtendedLatin,
    Greek,
    Cyrillic,
    Hebrew,
    Arabic,
    Indic,
    Thai,
    Korean,
    /// Chinese characters and Japanese kana.
    ChineseJapanese,
    Other,
}

/// The scripts that a model's large text has tokens for.
pub type Scripts = BTreeSet<Script>;

impl Script {
    /// `None` for a Latin letter, and for what is no letter.
    pub fn of(character: char) -> Option<Self> {
        Some(match character as u32 {
            ..=0x21b => return None,
            _ if !character.is_alphabetic() => return None,
            0x21c..=0x2af | 0x1e00..=0x1eff => Self::ExtendedLatin,
            0x370..=0x3ff | 0x1f00..=0x1fff => Self::Greek,
            0x400..=0x52f => Self::Cyrillic,
            0x590..=0x5ff => Self::Hebrew,
            0x600..=0x77f | 0xfb50..=0xfdff | 0xfe70..=0xfeff => Self::Arabic,
            0x900..=0xdff => Self::Indic,
            0xe00..=0xe7f => Self::Thai,
            0x1100..=0x11ff | 0x3130..=0x318f | 0xac00..=0xd7af => Self::Korean,
            0x3000..=0x30ff | 0x3400..=0x9fff | 0xff00..=0xffef => Self::ChineseJapanese,
            _ => Self::Other,
        })
    }
}

/// The scripts that at least one in `rarest` of the texts needs.
pub fn scripts_of(texts: impl IntoIterator<Item = impl AsRef<str>>, rarest: usize) -> Scripts {
    let (mut counts, mut all) = (BTreeMap::<_, usize>::new(), 0);
    for text in texts {
        let text = text.as_ref();
        all += 1;
        if unreadable_share(text, &Scripts::new()) > 0.0 {
            Scripts::from_iter(text.chars().filter_map(Script::of))
                .into_iter()
                .for_each(|it| *counts.entry(it).or_default() += 1);
        }
    }
    counts.into_iter().filter(|(_, count)| count.saturating_mul(rarest) >= all).map(|(script, _)| script).collect()
}

/// The share of a text's letters that lie outside Latin and `scripts`. A lone one, as in "8 Ω", does not count.
pub fn unreadable_share(text: &str, scripts: &Scripts) -> f32 {
    // One Chinese character may be a whole word.
    let size = |script| if script == Script::ChineseJapanese { 3 } else { 1 };
    let unreadable: usize = text.chars().filter_map(Script::of).filter(|it| !scripts.contains(it)).map(size).sum();
    let letters = || text.chars().filter(|c| c.is_alphabetic()).map(|c| Script::of(c).map_or(1, size)).sum::<usize>();
    if unreadable > 1 { unreadable as f32 / letters() as f32 } else { 0.0 }
}
