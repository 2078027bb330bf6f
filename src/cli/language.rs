//! Shows the engine a catalogue's titles, so that none is read quietly with an encoder for another language.

use crate::catalogue::Catalogue;
use crate::engine::RAREST_SCRIPT;
use crate::script::scripts_of;
use crate::{Listing, Model, Result};

/// Of a catalogue's titles, so many are held to tell its language.
const SAMPLE: usize = 1000;

/// For a model that is kept, or whose vectors are: a script has to be common to earn its vocabulary.
pub fn choose_for_listings(model: &mut Model, listings: &[Listing]) -> Result<()> {
    let titles: Vec<_> = listings.iter().filter_map(|listing| listing.title.as_deref()).collect();
    warn(model.choose_for_titles(&titles, scripts_of(&titles, RAREST_SCRIPT))?.as_ref());
    Ok(())
}

/// Takes in every script that the catalogue has, without holding its titles. Returns any warning for its answers.
pub fn choose_for_catalogue(model: &mut Model, catalogue: &Catalogue) -> Result<Option<String>> {
    let (step, mut sample) = (catalogue.product_count().div_ceil(SAMPLE), Vec::new());
    let titles = catalogue.products()?.filter_map(|product| product.ok()?.title).enumerate();
    let sampled = |(at, title): (usize, String)| {
        sample.extend((at % step == 0).then(|| title.clone()));
        title
    };
    let scripts = scripts_of(titles.map(sampled), usize::MAX);
    let warning = model.choose_for_titles(&Vec::from_iter(sample.iter().map(String::as_str)), scripts)?;
    warn(warning.as_ref());
    Ok(warning)
}

pub fn warn(warning: Option<&String>) {
    warning.inspect(|warning| eprintln!("warning: {warning}"));
}
