//! Fitting a model to the language of its names and titles. `compact` reads only English; `best` reads any language
//! whose script it has tokens for.

use super::Blueprint;
use crate::script::{Scripts, scripts_of, unreadable_share};
use crate::{Quality, Result, Taxonomy};

/// A script earns its place in a stored vocabulary if at least one text in this many needs it.
pub const RAREST_SCRIPT: usize = 100;
/// Fewer titles do not tell their language.
const FEWEST_TITLES: usize = 3;
/// More texts tell it no better.
const SAMPLE: usize = 500;

/// Gives the number of tokens, special ones included, that the basic text encoder splits a word into.
pub type TokenCount<'a> = &'a dyn Fn(&str) -> Result<usize>;

impl Blueprint {
    /// Takes `best` for names that are not English, or has every answer warn if `compact` was asked for. A few names in
    /// another script do not make a tree foreign.
    pub fn choose_for_names(&mut self, taxonomy: &Taxonomy, count: TokenCount<'_>) -> Result<()> {
        let names = taxonomy.names();
        if self.reads_only_english() && !self.is_english(&names, count)? {
            if self.is_quality_open {
                self.quality = Quality::Best;
            } else {
                self.warning = Some(not_english("category names"));
            }
        }
        self.add_scripts(scripts_of(names, RAREST_SCRIPT));
        Ok(())
    }

    /// Takes `best`, if the quality is open, for titles that are not English or that need further `scripts`.
    pub fn choose_for_titles(&mut self, titles: &[&str], scripts: Scripts, count: TokenCount<'_>) -> Result<()> {
        let may_rise = self.is_quality_open && self.reads_only_english();
        if may_rise && (!scripts.is_empty() || self.quality_for(titles, count)? == Quality::Best) {
            self.quality = Quality::Best;
        }
        self.add_scripts(scripts);
        Ok(())
    }

    /// The quality that these titles' language calls for.
    pub fn quality_for(&self, titles: &[&str], count: TokenCount<'_>) -> Result<Quality> {
        let is_foreign = titles.len() >= FEWEST_TITLES && !self.is_english(titles, count)?;
        Ok(if is_foreign { Quality::Best } else { Quality::Compact })
    }

    /// What the answers to a batch of titles have to say, if the model cannot read their language.
    pub fn warning_for(&self, titles: &[&str], count: TokenCount<'_>) -> Result<Option<String>> {
        let is_misread = self.reads_only_english() && self.quality_for(titles, count)? == Quality::Best;
        Ok(is_misread.then(|| not_english("titles")))
    }

    fn reads_only_english(&self) -> bool {
        self.quality == Quality::Compact && !self.own_features
    }

    fn add_scripts(&mut self, scripts: Scripts) {
        if self.is_vocabulary_open && self.quality.name_encoder().text().has_further_scripts {
            self.scripts.extend(scripts);
        }
    }

    /// Whether category names or titles, taken together, are English.
    ///
    /// The basic encoder's vocabulary holds most English words whole. It splits up to 30% of the words of English
    /// catalogues, or 50% where they are mostly brands, and 55% or more of others, whose prepositions then settle it.
    fn is_english(&self, texts: &[&str], count: TokenCount<'_>) -> Result<bool> {
        const WHOLE_WORD_TOKENS: usize = 3;
        const PREPOSITIONS: &str = "de del con para sin sem com em da do dos di per senza della et pour avec sans en du \
            des und mit für aus ohne von zum";
        // A head start for English keeps two or three rare words from deciding.
        let (mut split, mut words, mut foreign, mut sampled) = (0.0, 2.0, 0.0, 2.0);
        for text in texts.iter().step_by(texts.len().div_ceil(SAMPLE).max(1)) {
            let text = crate::text::title(text).unwrap_or_default().to_lowercase();
            sampled += 1.0;
            foreign += f32::from(unreadable_share(&text, &Scripts::new()) > 0.5);
            foreign += f32::from(text.split(' ').any(|word| PREPOSITIONS.split(' ').any(|known| known == word)));
            for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3) {
                split += f32::from(count(word)? > WHOLE_WORD_TOKENS);
                words += 1.0;
            }
        }
        Ok(split / words + foreign / sampled <= self.parameters.language.most_foreignness)
    }
}

fn not_english(what: &str) -> String {
    format!("the {what} do not look English, which is all that a compact model reads; use the quality \"best\"")
}
