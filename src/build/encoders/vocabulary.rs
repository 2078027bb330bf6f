//! The upstream tokenizers, cut down to what ships.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use crate::script::{Script, Scripts};

/// Makes a `tokenizer.json` cut texts at `positions`, pad only if asked to, and load without the converter.
pub fn finish(mut tokenizer: Value, positions: usize, padded: bool) -> String {
    tokenizer["truncation"] =
        json!({ "max_length": positions, "strategy": "LongestFirst", "stride": 0, "direction": "Right" });
    if !padded {
        tokenizer["padding"] = Value::Null;
    }
    tokenizers::canonicalize_value(&mut tokenizer).expect("the pinned tokenizers convert");
    tokenizer.to_string()
}

pub fn special_ids(tokenizer: &Value) -> HashSet<usize> {
    tokenizer["added_tokens"].as_array().into_iter().flatten().map(|token| parse(token["id"].clone())).collect()
}

/// Prunes a byte-pair tokenizer to lower-case Latin and `scripts`, and returns the old ids of the tokens that remain.
///
/// Such text is split exactly as upstream, and any other falls back on the byte tokens. Rank plays no part: the names
/// of products are among the rarest tokens.
pub fn prune(tokenizer: &mut Value, scripts: &Scripts) -> Vec<usize> {
    let ids: HashMap<String, usize> = parse(tokenizer["model"]["vocab"].take());
    let mut merges: Vec<(String, String)> = parse(tokenizer["model"]["merges"].take());
    let mut added: Vec<Value> = parse(tokenizer["added_tokens"].take());

    let special: HashSet<_> = added.iter().filter_map(|token| token["content"].as_str()).collect();
    let is_byte = |token: &str| token.starts_with("<0x") && token.len() == 6;
    // Other scripts come with marks and punctuation of their own.
    let is_further = |c: char| Script::of(c).map_or(!scripts.is_empty(), |script| scripts.contains(&script));
    let is_read = |c: char| (is_latin(c) || is_further(c)) && !c.is_uppercase();
    let stays = |token: &&str| token.chars().all(is_read) || is_byte(token) || special.contains(token);
    let mut kept: Vec<&str> = ids.keys().map(String::as_str).filter(stays).collect();
    kept.sort_unstable_by_key(|&token| ids[token]);

    let new_ids: HashMap<&str, usize> = kept.iter().copied().zip(0..).collect();
    for token in &mut added {
        token["id"] = json!(new_ids[token["content"].as_str().unwrap_or_default()]);
    }
    let remains = |token: &str| new_ids.contains_key(token);
    merges.retain(|(left, right)| remains(left) && remains(right) && remains(&format!("{left}{right}")));
    tokenizer["model"]["merges"] = json!(merges);
    tokenizer["model"]["vocab"] = kept.iter().map(|&token| (token, new_ids[token])).collect();
    tokenizer["added_tokens"] = added.into();
    kept.iter().map(|&token| ids[token]).collect()
}

fn is_latin(character: char) -> bool {
    // Latin up to Romanian's letters, dashes and quotes, and the sign that stands for a space.
    matches!(character, '\0'..='\u{21b}' | '\u{2010}'..='\u{2026}' | '€' | '™' | '▁')
}

fn parse<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).expect("the pinned tokenizers have this layout")
}
