//! Other ways to pick a path from a head's levels, for comparisons with the papers.

use crate::head::levels::Levels;

const BEAM_WIDTH: usize = 3;

/// How a path is picked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Decoding {
    /// The likeliest whole path, as everywhere else.
    #[default]
    Exact,
    /// The likeliest category of each level, whether or not they form a path.
    Levels,
    /// From the top down, always the likeliest child.
    Greedy,
    /// From the top down, keeping the three likeliest paths.
    Beam,
}

/// The categories that `decoding` picks from each slot's log-probability, or `None` for [`Decoding::Exact`].
///
/// A path's score is the sum over its levels if the levels are `independent`. Otherwise a slot's probability already
/// is its path's.
pub fn decode(decoding: Decoding, levels: &Levels, scores: &[f32], independent: bool) -> Option<Vec<usize>> {
    let slots = match decoding {
        Decoding::Exact => return None,
        Decoding::Levels => {
            let best =
                |range: &std::ops::Range<usize>| range.clone().rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
            levels.ranges.iter().filter_map(best).collect()
        }
        Decoding::Greedy => beam(levels, scores, independent, 1),
        Decoding::Beam => beam(levels, scores, independent, BEAM_WIDTH),
    };
    let mut categories: Vec<_> = slots.into_iter().map(|slot| levels.slots[slot].category).collect();
    categories.dedup();
    Some(categories)
}

fn beam(levels: &Levels, scores: &[f32], independent: bool, width: usize) -> Vec<usize> {
    let mut kept: Vec<(Option<usize>, f32)> = vec![(None, 0.0)];
    for range in &levels.ranges {
        let extend = |slot: usize| {
            let (_, above) = kept.iter().find(|(parent, _)| *parent == levels.slots[slot].parent)?;
            Some((Some(slot), scores[slot] + if independent { *above } else { 0.0 }))
        };
        let mut next: Vec<_> = range.clone().filter_map(extend).collect();
        next.sort_by(|a, b| b.1.total_cmp(&a.1));
        next.truncate(width);
        if !next.is_empty() {
            kept = next;
        }
    }
    kept[0].0.map(|slot| levels.path_to(slot)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Taxonomy;

    #[test]
    fn the_decodings_differ_where_the_levels_disagree() {
        let taxonomy = Taxonomy::parse(b"A > a\nB > b\nC", "tree").unwrap();
        let levels = Levels::new(&taxonomy, true);
        let names = |decoding, probabilities: [f32; 6]| {
            let path = decode(decoding, &levels, &probabilities.map(f32::ln), true).unwrap();
            path.into_iter().map(|category| taxonomy.categories()[category].name.as_str()).collect::<String>()
        };
        let all =
            |probabilities| [Decoding::Levels, Decoding::Greedy, Decoding::Beam].map(|how| names(how, probabilities));
        assert_eq!(all([0.5, 0.4, 0.1, 0.1, 0.8, 0.1]), ["Ab", "Aa", "Bb"]);
        assert_eq!(all([0.1, 0.1, 0.8, 0.1, 0.1, 0.8]), ["C", "C", "C"]);
    }
}
