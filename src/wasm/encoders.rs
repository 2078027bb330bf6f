//! A model's files as they arrive, and the one encoder that a worker holds.

use std::collections::BTreeMap;

use js_sys::{Float32Array, Promise};
use wasm_bindgen::prelude::*;

use super::{device, from_js, to_js};
use crate::encoders::{self, Encoder, Helper, Job, PhotoEncoder, Share, Team, Terms, TextEncoder};
use crate::format::{ModelFile, Part, Weights, unusable};
use crate::listing::Modality;
use crate::pixels::Pixels;
use crate::{Error, ErrorCode, text};

/// The arrays of a model's parts, gathered from their files.
#[wasm_bindgen]
pub struct Parts {
    arrays: BTreeMap<Part, Weights>,
    share: Share,
}

#[wasm_bindgen]
impl Parts {
    /// With no arrays yet. Of an encoder's, it will keep only a `share`.
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "Share")] share: JsValue) -> Result<Self, Error> {
        Ok(Self { arrays: BTreeMap::new(), share: from_js(share)? })
    }

    /// Unpacks one of a part's files, unless its content is not what its name says.
    pub fn add(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Part")] part: JsValue,
        name: &str,
        file: &[u8],
    ) -> Result<bool, Error> {
        if ModelFile::of(file).name != name {
            return Ok(false);
        }
        let part = from_js(part)?;
        let cut = |arrays: &mut Weights| Encoder::in_part(part).map_or(Ok(()), |it| self.share.cut(it, arrays));
        let arrays = Weights::unpack_trimmed(file, cut)?;
        let joined = self.take(part).joined(arrays);
        self.arrays.insert(part, joined);
        Ok(true)
    }
}

impl Parts {
    pub(super) fn take(&mut self, part: Part) -> Weights {
        self.arrays.remove(&part).unwrap_or_default()
    }
}

#[wasm_bindgen]
extern "C" {
    /// The lead's connections to the workers that hold the other shares.
    #[wasm_bindgen(typescript_type = "import('../js/worker/helpers.js').Helpers")]
    pub type Helpers;

    /// `input` is a view of this module's memory, and lasts only until the call returns.
    #[wasm_bindgen(method)]
    fn terms(this: &Helpers, job: JsValue, input: &[f32]) -> Promise;

    /// Hands a term back once it has been read.
    #[wasm_bindgen(method)]
    fn recycle(this: &Helpers, term: Float32Array);
}

impl Team for Helpers {
    fn start(&self, job: Job, input: &[f32]) -> Terms<'_> {
        let terms = wasm_bindgen_futures::JsFuture::from(self.terms(to_js(&job), input));
        Box::pin(async {
            let terms = terms.await.map_err(|_| ErrorCode::Internal.because("a worker of the encoder's failed"))?;
            let read = |term: Float32Array| {
                let values = term.to_vec();
                self.recycle(term);
                values
            };
            Ok(js_sys::Array::from(&terms).iter().map(|term| read(term.unchecked_into())).collect())
        })
    }
}

/// An encoder, or a share of one, ready to run.
#[wasm_bindgen]
pub struct LoadedEncoder(Loaded, Option<Helpers>);

enum Loaded {
    Text(Box<TextEncoder>),
    Photo(Box<PhotoEncoder>),
    Helper(Helper),
}

#[wasm_bindgen]
impl LoadedEncoder {
    /// Takes its weights out of the parts. The lead of a team has `helpers`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "EncoderName")] encoder: JsValue,
        parts: &mut Parts,
        helpers: Option<Helpers>,
    ) -> Result<Self, Error> {
        let (encoder, device): (Encoder, _) = (from_js(encoder)?, device()?);
        let (weights, share) = (parts.take(encoder.traits().part), parts.share);
        let loaded = match encoder.modality() {
            _ if !share.leads() => Loaded::Helper(Helper::load(encoder, weights, share)?),
            Modality::Text => Loaded::Text(TextEncoder::load_share(encoder, weights, share, &device)?.into()),
            Modality::Image => Loaded::Photo(PhotoEncoder::load_share(weights, share, &device)?.into()),
        };
        Ok(Self(loaded, helpers))
    }

    /// A helper's part of what its lead has asked for. It is written over the input, whose buffer has room for it.
    pub fn term(
        &self,
        #[wasm_bindgen(unchecked_param_type = "unknown")] job: JsValue,
        input: &Float32Array,
    ) -> Result<Float32Array, Error> {
        let Loaded::Helper(helper) = &self.0 else { return Err(unusable("share")) };
        let term = helper.term(from_js(job)?, input.to_vec())?;
        let output = Float32Array::new_with_byte_offset_and_length(&input.buffer(), 0, term.len() as u32);
        output.copy_from(&term);
        Ok(output)
    }

    /// Each text's vector, which is empty for a blank one.
    #[wasm_bindgen(js_name = encodeTexts)]
    pub async fn encode_texts(&self, texts: Vec<String>) -> Result<Vec<Float32Array>, Error> {
        let texts: Vec<_> = texts.iter().map(|text| text::title(text)).collect();
        let given = Vec::from_iter(texts.iter().flatten());
        let mut vectors = self.text()?.encode_with(&given, self.team()).await?.into_iter();
        Ok(texts.iter().map(|text| text.as_ref().and_then(|_| vectors.next()).unwrap_or_default()[..].into()).collect())
    }

    /// The vector of what `squash` or `decodePhoto` gave.
    #[wasm_bindgen(js_name = encodePhoto)]
    pub async fn encode_photo(&self, pixels: Vec<u8>) -> Result<Vec<f32>, Error> {
        let Loaded::Photo(encoder) = &self.0 else { return Err(unusable("photo encoder")) };
        encoder.encode_with(&Pixels::from_bytes(pixels)?, self.team()).await
    }
}

impl LoadedEncoder {
    fn team(&self) -> Option<&dyn Team> {
        self.1.as_ref().map(|helpers| helpers as _)
    }

    pub(super) fn text(&self) -> Result<&TextEncoder, Error> {
        if let Loaded::Text(encoder) = &self.0 { Ok(encoder) } else { Err(unusable("text encoder")) }
    }
}

/// A block to time this module's device with.
#[wasm_bindgen]
pub struct Trial(encoders::Trial);

#[wasm_bindgen]
impl Trial {
    /// One member's share of it, in a team of `members`.
    #[wasm_bindgen(constructor)]
    pub fn new(members: usize) -> Result<Self, Error> {
        encoders::Trial::new(members, &device()?).map(Self)
    }

    /// Runs it so many times in a row.
    pub async fn run(&self, passes: usize) -> Result<(), Error> {
        self.0.run(passes).await
    }
}
