//! Prints each text that an encoder reads for a taxonomy's categories, or for the built-in one's.
//!
//! Usage: `name_texts small_text|large_text [TAXONOMY]`

use aislewise::Taxonomy;
use aislewise::internal::head::name_texts;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let encoder = serde_json::from_value(arguments.get(1).ok_or("name an encoder")?.as_str().into())?;
    let taxonomy = arguments.get(2).map_or_else(|| Ok(Taxonomy::built_in()), |file| Taxonomy::read(file.as_ref()))?;
    println!("{}", name_texts(encoder, &taxonomy).concat().join("\n"));
    Ok(())
}
