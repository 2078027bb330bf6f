//! Fitting a model to the language of its names and of the titles that it is about to read.

use super::model::{Model, Origin};
use crate::encoders::Encoder;
use crate::language::{self, Scripts};
use crate::{Quality, Result};

impl Model {
    /// The scripts that it reads, beside Latin.
    pub fn scripts(&self) -> &Scripts {
        &self.scripts
    }

    /// Gives a model that is still to be made the vocabulary of these scripts, and large text unless it was to be compact.
    pub fn read_also(&mut self, scripts: Scripts) {
        if !scripts.is_empty() && !self.quality_is_given {
            self.quality = Quality::Best;
        }
        if self.quality == Quality::Best && matches!(self.origin, Origin::Names(_)) {
            self.scripts.extend(scripts);
        }
    }

    /// Takes large text for texts that are not English, if the quality is open. Says whether it can read them then.
    pub fn suit(&mut self, texts: &[&str]) -> Result<bool> {
        if self.quality == Quality::Best || self.reads_own_features() || texts.is_empty() {
            return Ok(true);
        }
        let is_english = language::is_english(texts, self.text_encoder(Encoder::SmallText)?.tokenizer())?;
        if !is_english && !self.quality_is_given {
            self.quality = Quality::Best;
        }
        Ok(is_english || !self.quality_is_given)
    }

    pub(super) fn suit_names(&mut self) -> Result<()> {
        let taxonomy = self.taxonomy().clone();
        let names = taxonomy.names();
        if !self.quality_is_given {
            self.suit(&names)?;
        }
        // An English tree may have a name or two in another script.
        self.read_also(language::scripts_of(names, 100));
        Ok(())
    }
}
