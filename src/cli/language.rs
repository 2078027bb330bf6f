//! No text is read quietly with an encoder for another language.

use crate::language::scripts_of;
use crate::{Catalogue, Listing, Model, Result};

const SAMPLE: usize = 1000;

/// Warns if a model that is being made is compact, although its names are not English.
pub fn check_names(model: &mut Model) -> Result<()> {
    let taxonomy = model.taxonomy().clone();
    suit(model, &taxonomy.names(), "category names")
}

/// For a model that is kept, or whose vectors are: a script has to be common to earn its vocabulary.
pub fn suit_listings(model: &mut Model, listings: &[Listing]) -> Result<()> {
    let titles: Vec<_> = listings.iter().filter_map(|listing| listing.title.as_deref()).collect();
    suit(model, &titles, "titles")?;
    model.read_also(scripts_of(&titles, 100));
    Ok(())
}

/// Takes in every script that the catalogue has, without holding its titles.
pub fn suit_catalogue(model: &mut Model, catalogue: &Catalogue) -> Result<()> {
    let (step, mut sample) = (catalogue.product_count().div_ceil(SAMPLE), Vec::new());
    let titles = catalogue.products()?.filter_map(|product| product.ok()?.title).enumerate();
    let sampled = |(at, title): (usize, String)| {
        sample.extend((at % step == 0).then(|| title.clone()));
        title
    };
    let scripts = scripts_of(titles.map(sampled), usize::MAX);
    suit(model, &Vec::from_iter(sample.iter().map(String::as_str)), "titles")?;
    model.read_also(scripts);
    Ok(())
}

fn suit(model: &mut Model, texts: &[&str], what: &str) -> Result<()> {
    if !model.suit(texts)? {
        eprintln!(
            "warning: the {what} do not look English, which is all that a compact model reads; use --quality best"
        );
    }
    Ok(())
}
