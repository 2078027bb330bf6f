//! Upstream checkpoints, renamed and quantized into our encoders' weights.

use super::rounding::{self, Moments};
use super::{Changes, Checkpoint, Conversion, FINEST, vocabulary};
use crate::Result;
use crate::encoders::{Architecture, Bits, Config};
use crate::format::{Tokens, Weights};
use crate::pixels::Pixels;
use crate::script::Scripts;

/// The bits that a row gets beyond its layer's. An error in a value matters more than one in a query or a key.
fn extra_bits(layer: &str, row: usize, width: usize) -> f32 {
    match layer.rsplit('.').next() {
        Some("qkv") if row < 2 * width => -0.75,
        Some("qkv") => 0.6,
        Some("attention_out") => 0.25,
        _ => 0.0,
    }
}

/// Upstream's names for a block's layers.
struct BlockNames {
    attention_norm: &'static str,
    qkv: [&'static str; 3],
    attention_out: &'static str,
    mlp_norm: &'static str,
    mlp_in: &'static str,
    mlp_out: &'static str,
}

const BERT_BLOCK: BlockNames = BlockNames {
    attention_norm: "attention.output.LayerNorm",
    qkv: ["attention.self.query", "attention.self.key", "attention.self.value"],
    attention_out: "attention.output.dense",
    mlp_norm: "output.LayerNorm",
    mlp_in: "intermediate.dense",
    mlp_out: "output.dense",
};

const SIGLIP_BLOCK: BlockNames = BlockNames {
    attention_norm: "layer_norm1",
    qkv: ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    attention_out: "self_attn.out_proj",
    mlp_norm: "layer_norm2",
    mlp_in: "mlp.fc1",
    mlp_out: "mlp.fc2",
};

pub struct Converter<'a> {
    checkpoint: &'a dyn Checkpoint,
    architecture: Architecture,
    weights: Weights,
    config: Config,
    /// With none, the weights stay in `f32`.
    bits: Option<Bits>,
    /// A layer that has none is rounded to the nearest steps.
    moments: Moments,
    changes: &'a Changes,
    on_block: &'a dyn Fn(usize),
}

impl<'a> Converter<'a> {
    pub fn new(conversion: Conversion<'a>, bits: Option<Bits>, moments: Moments) -> Self {
        let Conversion { encoder, checkpoint, changes, on_block } = conversion;
        let (architecture, config) = (encoder.traits().architecture, encoder.traits().config);
        Self { checkpoint, architecture, weights: config.to_weights(), config, bits, moments, changes, on_block }
    }

    /// With any `scripts`, it converts only the vocabulary.
    pub fn run(mut self, scripts: &Scripts) -> Result<Weights> {
        match self.architecture {
            Architecture::Bert => self.bert(self.checkpoint.tokenizer()?),
            Architecture::SiglipText => self.siglip_text(self.checkpoint.tokenizer()?, scripts),
            Architecture::SiglipVision => self.siglip_vision(),
        }?;
        Ok(self.weights)
    }

    fn bert(&mut self, tokenizer: serde_json::Value) -> Result<()> {
        let Config { width, positions, .. } = self.config;
        let tokens = self.checkpoint.tensor("embeddings.word_embeddings.weight")?;
        // Every token has type 0, so that type's vector can live in the positions.
        let token_type = self.checkpoint.rows("embeddings.token_type_embeddings.weight", &[0], width)?;
        let places = self.checkpoint.tensor("embeddings.position_embeddings.weight")?;
        let places = places.iter().zip(token_type.iter().cycle()).map(|(place, token_type)| place + token_type);
        self.embeddings(tokenizer, false, &tokens, &Vec::from_iter(places.take(positions * width)));
        self.norm("norm", "embeddings.LayerNorm")?;
        self.blocks("encoder.layer", &BERT_BLOCK)
    }

    fn siglip_text(&mut self, mut tokenizer: serde_json::Value, scripts: &Scripts) -> Result<()> {
        let kept = vocabulary::prune(&mut tokenizer, scripts);
        let tokens = self.checkpoint.rows("text_model.embeddings.token_embedding.weight", &kept, self.config.width)?;
        self.embeddings(tokenizer, true, &tokens, &self.weight("text_model.embeddings.position_embedding")?);
        // Further scripts need only embeddings of their own. The layers are Latin's.
        if !scripts.is_empty() {
            return Ok(());
        }
        self.norm("norm", "text_model.final_layer_norm")?;
        self.linear("projection", &["text_model.head".into()])?;
        self.blocks("text_model.encoder.layers", &SIGLIP_BLOCK)
    }

    fn siglip_vision(&mut self) -> Result<()> {
        let width = self.config.width;
        // Upstream keeps each channel of a patch together; pixels come with the channels interleaved.
        let planar = self.weight("vision_model.embeddings.patch_embedding")?;
        let interleaved = planar
            .chunks(Pixels::PATCH_VALUES)
            .flat_map(|filter| (0..filter.len()).map(move |index| filter[index % 3 * (filter.len() / 3) + index / 3]));
        let bias = self.bias("vision_model.embeddings.patch_embedding")?;
        self.put_linear("patches", interleaved.collect(), bias, |bits| bits.input);
        // Rounding these, even to 7 bits, would cost ten times as much as rounding all the layers.
        self.weights.put_table("positions", &self.weight("vision_model.embeddings.position_embedding")?, width, None);

        // The pooling query is the same for every photo, so it is worked out here and kept as a bias.
        let mut qkv = self.checkpoint.tensor("vision_model.head.attention.in_proj_weight")?;
        let mut bias = self.checkpoint.tensor("vision_model.head.attention.in_proj_bias")?;
        let probe = self.checkpoint.tensor("vision_model.head.probe")?;
        for (row, bias) in qkv.chunks_mut(width).zip(&mut bias).take(width) {
            // Summed in order, so that the files keep their hashes however `dot` is tuned.
            *bias += row.iter().zip(&probe).map(|(weight, value)| weight * value).sum::<f32>();
            row.fill(0.0);
        }
        self.put_linear("pooling.qkv", qkv, bias, |bits| bits.layers);
        self.norm("pooling.attention_norm", "vision_model.post_layernorm")?;
        self.linear("pooling.attention_out", &["vision_model.head.attention.out_proj".into()])?;
        self.norm("pooling.mlp_norm", "vision_model.head.layernorm")?;
        self.linear("pooling.mlp_in", &["vision_model.head.mlp.fc1".into()])?;
        self.linear("pooling.mlp_out", &["vision_model.head.mlp.fc2".into()])?;
        self.blocks("vision_model.encoder.layers", &SIGLIP_BLOCK)
    }

    fn blocks(&mut self, prefix: &str, names: &BlockNames) -> Result<()> {
        for layer in 0..self.config.layers {
            let ours = |name| format!("blocks.{layer}.{name}");
            let theirs = |name| format!("{prefix}.{layer}.{name}");
            self.norm(&ours("attention_norm"), &theirs(names.attention_norm))?;
            self.linear(&ours("qkv"), &names.qkv.map(theirs))?;
            self.linear(&ours("attention_out"), &[theirs(names.attention_out)])?;
            self.norm(&ours("mlp_norm"), &theirs(names.mlp_norm))?;
            self.linear(&ours("mlp_in"), &[theirs(names.mlp_in)])?;
            self.linear(&ours("mlp_out"), &[theirs(names.mlp_out)])?;
            (self.on_block)(layer + 1);
        }
        Ok(())
    }

    /// The tokenizer, and the vectors of its tokens and of their positions.
    fn embeddings(&mut self, tokenizer: serde_json::Value, padded: bool, tokens: &[f32], positions: &[f32]) {
        let (width, special) = (self.config.width, vocabulary::special_ids(&tokenizer));
        // Special tokens are in every text, and padding is most of what large text reads.
        let token_bits = self.bits.map(|bits| move |id| if special.contains(&id) { FINEST.input } else { bits.input });
        self.weights.put_text("tokenizer", vocabulary::finish(tokenizer, self.config.positions, padded));
        Tokens::put(&mut self.weights, tokens, width, token_bits);
        self.weights.put_table("positions", positions, width, self.bits.and(Some(&|_| FINEST.input)));
    }

    /// Stacks upstream layers that read the same input into one.
    fn linear(&mut self, name: &str, layers: &[String]) -> Result<()> {
        let (mut matrix, mut bias) = (Vec::new(), Vec::new());
        for layer in layers {
            matrix.extend(self.weight(layer)?);
            bias.extend(self.bias(layer)?);
        }
        self.put_linear(name, matrix, bias, |bits| bits.layers);
        Ok(())
    }

    fn put_linear(&mut self, name: &str, mut matrix: Vec<f32>, bias: Vec<f32>, bits: fn(Bits) -> f32) {
        matrix
            .iter_mut()
            .zip(self.changes.get(name).into_iter().flatten())
            .for_each(|(weight, change)| *weight += change);
        let (width, bits) = (matrix.len() / bias.len(), self.bits.map(bits));
        match bits.zip(self.moments.remove(name)) {
            Some((bits, moments)) => {
                let rounded = rounding::quantize(&matrix, moments, |row| bits + extra_bits(name, row, width));
                self.weights.put_quantized(name, rounded);
            }
            None => self.weights.put_matrix(name, &matrix, width, bits),
        }
        self.weights.put_floats(&format!("{name}.bias"), bias);
    }

    fn norm(&mut self, name: &str, layer: &str) -> Result<()> {
        self.weights.put_floats(name, self.weight(layer)?);
        self.weights.put_floats(&format!("{name}.bias"), self.bias(layer)?);
        Ok(())
    }

    fn weight(&self, layer: &str) -> Result<Vec<f32>> {
        self.checkpoint.tensor(&format!("{layer}.weight"))
    }

    fn bias(&self, layer: &str) -> Result<Vec<f32>> {
        self.checkpoint.tensor(&format!("{layer}.bias"))
    }
}
