//! Text to token ids.

use tokenizers::EncodeOptions;

use super::Encoder;
use crate::format::{Weights, unusable};
use crate::{ErrorCode, Result};

/// A text encoder's tokenizer. Its stored definition says where texts are cut, and whether they are padded.
pub struct Tokenizer {
    pipeline: tokenizers::Tokenizer,
    lower_case: bool,
}

impl Tokenizer {
    /// Takes it out of some or all of an encoder's weights, if it is among them.
    pub(crate) fn take(encoder: Encoder, weights: &mut Weights) -> Result<Option<Self>> {
        let Ok(json) = weights.take_text("tokenizer") else { return Ok(None) };
        let pipeline = tokenizers::from_json(&json).map_err(|cause| unusable("tokenizer").context(cause))?;
        Ok(Some(Self { pipeline, lower_case: encoder.text().wants_lower_case }))
    }

    /// The ids that the encoder reads, special tokens included.
    pub fn ids(&self, text: &str) -> Result<Vec<u32>> {
        let text = if self.lower_case { text.to_lowercase() } else { text.to_owned() };
        let encodings = self.pipeline.encode(text.as_str(), &EncodeOptions::default()).wait();
        let encodings =
            encodings.map_err(|cause| ErrorCode::BadModel.because(format!("cannot split a text: {cause}")))?;
        Ok(encodings.iter().flat_map(|encoding| encoding.ids()).copied().collect())
    }
}

impl std::fmt::Debug for Tokenizer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Tokenizer").finish_non_exhaustive()
    }
}
