//! The tree as the per-level heads see it: every path continued down to the last level.

use std::ops::Range;

use super::ttc::Distribution;
use crate::taxonomy::Taxonomy;

/// Stands for minus infinity where arithmetic has to go on.
pub const IMPOSSIBLE: f32 = -1e4;

/// A place on a level: a category, or the "ends here" node that continues a path which ended higher up.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The category itself, or the one at which the path ended.
    pub category: usize,
    /// Whether the path ended higher up.
    pub ended: bool,
    /// A slot of the level above.
    pub parent: Option<usize>,
}

/// All slots, a level after another.
#[derive(Clone, Debug)]
pub struct Levels {
    /// Indexed by the numbers in [`Self::ranges`].
    pub slots: Vec<Slot>,
    /// Each level's slots, from the top down.
    pub ranges: Vec<Range<usize>>,
    lowest: Vec<usize>,
}

impl Levels {
    /// With `continued` off, as for `ttc`, the only "ends here" nodes are those that set a selectable parent apart from
    /// its children.
    pub fn new(taxonomy: &Taxonomy, continued: bool) -> Self {
        let categories = taxonomy.categories();
        let depths: Vec<_> = (0..categories.len()).map(|category| taxonomy.lineage(category).count()).collect();
        let mut levels = Self { slots: Vec::new(), ranges: Vec::new(), lowest: vec![0; categories.len()] };
        for depth in 1..=taxonomy.depth() {
            let (start, above) = (levels.slots.len(), levels.lowest.clone());
            for (category, node) in categories.iter().enumerate() {
                let ended = depths[category] < depth;
                let is_needed = continued || (!node.leaf && depths[category] + 1 == depth);
                if depths[category] == depth || (ended && node.selectable && is_needed) {
                    let parent = if ended { Some(category) } else { node.parent }.map(|category| above[category]);
                    levels.lowest[category] = levels.slots.len();
                    levels.slots.push(Slot { category, ended, parent });
                }
            }
            levels.ranges.push(start..levels.slots.len());
        }
        levels
    }

    /// The lowest slot of the path that ends at `category`.
    pub fn lowest(&self, category: usize) -> usize {
        self.lowest[category]
    }

    /// The slots of the path that ends at `category`, from the top down.
    pub fn path(&self, category: usize) -> Vec<usize> {
        self.path_to(self.lowest[category])
    }

    /// The slots from the top down to this one.
    pub fn path_to(&self, slot: usize) -> Vec<usize> {
        let mut path: Vec<_> = std::iter::successors(Some(slot), |&slot| self.slots[slot].parent).collect();
        path.reverse();
        path
    }

    /// Each slot's log-probability under a distribution over paths.
    pub fn log_probabilities(&self, distribution: &Distribution) -> Vec<f32> {
        let of = |slot: &Slot| if slot.ended { &distribution.ending } else { &distribution.through }[slot.category];
        self.slots.iter().map(|slot| of(slot).ln().max(IMPOSSIBLE)).collect()
    }

    /// A log-softmax for each level, of `logits / temperature + priors`.
    ///
    /// With `transition`, each logit is first multiplied by its parent's probability, as in the published TTC.
    pub fn log_softmax(&self, logits: &[f32], priors: &[f32], temperature: f32, transition: bool) -> Vec<f32> {
        let mut result: Vec<f32> = Vec::with_capacity(logits.len());
        for range in &self.ranges {
            for slot in range.clone() {
                let mask = self.slots[slot].parent.filter(|_| transition).map_or(1.0, |parent| result[parent].exp());
                result.push(logits[slot] * mask / temperature + priors[slot]);
            }
            let level = &mut result[range.clone()];
            let highest = level.iter().copied().fold(f32::MIN, f32::max);
            let total = highest + level.iter().map(|score| (score - highest).exp()).sum::<f32>().ln();
            level.iter_mut().for_each(|score| *score -= total);
        }
        result
    }
}
