//! Every fitted number that an answer depends on.
//!
//! A model's manifest stores them, so fitting them anew changes no stored model. New models get those of
//! `models/parameters.json`, which `bench/fit.py` fits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::gate::Gate;
use crate::encoders::Encoder;
use crate::{Input, Quality};

/// The fitted numbers of one model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameters {
    /// The weights of the name scores, which depend on the encoder that reads the names.
    pub qualities: Qualities,
    /// The rest of the name scores.
    pub names: NameParameters,
    /// How a trained head is applied.
    pub training: TrainingParameters,
    /// How corrections are applied.
    pub corrections: CorrectionParameters,
    /// How a language is told.
    pub language: LanguageParameters,
    /// How a taxonomy's names become parts of a model.
    pub build: BuildParameters,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Qualities {
    pub compact: QualityParameters,
    pub best: QualityParameters,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QualityParameters {
    /// Each input's weights, where it is all that a listing has.
    pub alone: BTreeMap<Input, InputWeights>,
    /// Each input's weights, where a listing has others too.
    pub joined: BTreeMap<Input, InputWeights>,
    /// A text's concepts are a softmax over two cosines. This multiplies that of the vectors.
    pub concepts_by_vector: f32,
    /// This multiplies that of the words.
    pub concepts_by_words: f32,
    /// What takes the place of these for a text that has no vector yet.
    pub early: EarlyWeights,
}

/// The weights of an early answer, which goes by words alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EarlyWeights {
    /// As [`InputWeights::words`].
    pub words: f32,
    /// As [`InputWeights::concepts`].
    pub concepts: f32,
    /// As [`QualityParameters::concepts_by_words`].
    pub concepts_by_words: f32,
}

/// What each term of one input's name score is multiplied by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InputWeights {
    /// The cosine between its vector and the category's.
    pub cosine: f32,
    /// For a text: the TF-IDF cosine between its words and the category's.
    pub words: f32,
    /// For a text: the category's log-probability through the text's concepts.
    pub concepts: f32,
    /// For a photo: the logarithm of how many concepts belong in the category.
    pub breadth: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NameParameters {
    /// Taken off for each level. Deep categories are many and narrow, so one often looks like a listing by chance.
    pub depth_penalty: f32,
    /// A tree with no more selectable categories than this has broad names, and no place for most products.
    pub small_tree: usize,
    /// The probability through the concepts of a category that none of them leads to.
    pub unlinked: f32,
    /// The cosine from which a photo resembles a category at all. Nearly all right answers reach it.
    pub least_photo_fit: f32,
    /// While names are still being read, a photo counts once they hold this much of the other inputs' probability.
    pub enough_read: f32,
    /// The probability from which a path is `confident`, unless validation rows have set another. From names alone
    /// probabilities run high, and this is where a path is right nine times in ten.
    pub confident: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingParameters {
    /// Multiplies the logits of a listing that lacks an input which the rows had, to make up for it.
    pub lone_input_gain: f32,
    /// The gate for a listing whose text can be compared with the rows'.
    pub text_gate: Gate,
    /// The gate for any other.
    pub photo_gate: Gate,
    /// The text gate's further term: the logarithm of the share of a title's n-grams that the pick's rows lack.
    pub novelty: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CorrectionParameters {
    /// How many of the nearest corrections a listing is answered from.
    pub neighbours: usize,
    /// The regularisation of the ridge regression.
    pub ridge: f32,
    /// How far a category's score moves for a mistake of probability one.
    pub lift: f32,
    /// The cosine from which a listing is the corrected one itself.
    pub same: f32,
    /// By how much its corrected category then leads all the others together.
    pub same_lead: f32,
    /// The similarity from which a correction is enough evidence for `confident`.
    pub alike: f32,
    /// Its similarity is that of the pick's nearest correction.
    pub gate: Gate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LanguageParameters {
    /// Texts are English up to this sum of two shares: of split words, and of texts with a foreign preposition or script.
    pub most_foreignness: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BuildParameters {
    pub texts: TextWeights,
    pub words: WordWeights,
    /// The variance, in means, at which whitening leaves a direction half of its own.
    pub concept_shrinkage: f32,
    pub links: LinkParameters,
    /// The cosine between a category and a text's concepts from which the text resembles it at all.
    pub least_fit: f32,
    /// The most that this is in a small tree.
    pub small_tree_least_fit: f32,
    /// There it is a category's breadth to this power: the broader it is, the less any one concept resembles it.
    pub small_tree_fit_exponent: f32,
    /// Multiplies the name scores of a tree whose categories have examples, which can be trusted more.
    pub with_examples: f32,
    /// How much of its concepts' vectors a category's vector for photos takes in.
    pub photo_concepts: f32,
}

/// Each text's weight in the mean that is a category's vector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TextWeights {
    pub name: f32,
    pub path: f32,
    /// Each synonym and example.
    pub further: f32,
}

/// How much a word counts, against one in a category's name or synonyms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordWeights {
    /// In one of its examples.
    pub example: f32,
    /// In an ancestor's name.
    pub ancestor: f32,
}

/// How concepts are linked to categories. A *match* is a weighted sum of the cosines between the two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkParameters {
    /// One entry for each set of encoders that may have read the names.
    pub readers: Vec<ReaderWeights>,
    /// Multiplies a concept's matches before the softmax that gives its links.
    pub sharpness: f32,
    /// How far a category is held back if its name is near many concepts.
    pub balance: f32,
    /// In a small tree, how far a concept's match rises towards that of its group or department.
    pub family: f32,
    /// In a small tree, the best match at which a concept is as likely as not to have no place.
    pub no_place: f32,
    /// How quickly that chance changes with the match.
    pub no_place_sharpness: f32,
    /// How much a category's vector takes in of the concepts that are nearest to it.
    pub nearest: f32,
    /// How much it takes in of those that are linked to it.
    pub linked: f32,
    /// The breadth of a category that no concept belongs in.
    pub least_breadth: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReaderWeights {
    /// What each encoder's cosine counts for in a match.
    pub weights: BTreeMap<Encoder, f32>,
    /// Takes the place of [`LinkParameters::sharpness`] in a small tree.
    pub small_tree_sharpness: f32,
}

impl Parameters {
    /// Those that a new model gets.
    #[cfg(feature = "native")]
    pub fn current() -> Self {
        serde_json::from_str(include_str!("../../models/parameters.json")).expect("parameters.json has every number")
    }

    /// The weights of one quality.
    pub fn of(&self, quality: Quality) -> &QualityParameters {
        match quality {
            Quality::Compact => &self.qualities.compact,
            Quality::Best => &self.qualities.best,
        }
    }
}

impl QualityParameters {
    /// An input's weights, for a listing with so many inputs. They are zero for one that the model does not know.
    pub fn weights(&self, input: Input, inputs: usize) -> InputWeights {
        (if inputs > 1 { &self.joined } else { &self.alone }).get(&input).copied().unwrap_or_default()
    }
}
