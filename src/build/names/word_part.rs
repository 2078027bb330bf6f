//! The part that holds a taxonomy's word index.

use std::collections::BTreeMap;

use crate::Taxonomy;
use crate::format::Weights;
use crate::head::grams::GramTable;
use crate::head::names::stems;
use crate::head::parameters::WordWeights;

/// For each word, how strongly each selectable category has it.
pub fn word_part(taxonomy: &Taxonomy, &WordWeights { example, ancestor }: &WordWeights) -> Weights {
    let (categories, endings) = (taxonomy.categories(), taxonomy.selectable());
    let mut counts = BTreeMap::<_, f32>::new();
    for (&category, ending) in endings.iter().zip(0..) {
        let above = taxonomy.lineage(category).skip(1).map(|above| (&categories[above].name, ancestor));
        let own = &categories[category];
        let names = [&own.name].into_iter().chain(&own.synonyms).map(|text| (text, 1.0));
        for (text, weight) in above.chain(names).chain(own.examples.iter().map(|text| (text, example))) {
            stems(text).into_iter().for_each(|stem| *counts.entry((stem, ending)).or_default() += weight);
        }
    }
    // That a category has a word at all says more than how often.
    let strengths = counts.into_iter().map(|((stem, ending), count)| (stem, ending, count.sqrt().sqrt()));
    let mut weights = Weights::default();
    GramTable::new(strengths).put(&mut weights);
    weights.put_integers("count", vec![endings.len() as i32]);
    weights
}
