//! What was learned about one version of a tree, laid over the next.

use std::collections::BTreeMap;

use crate::head::grams::GramTable;
use crate::head::learned::{Dense, Learned};
use crate::head::{HeadKind, Scorer};
use crate::taxonomy::Match;
use crate::{ErrorCode, Result, Taxonomy};

/// Old outputs, each with the sign that it has in a new one.
type Mix = Vec<(usize, f32)>;

impl Learned<Vec<f32>> {
    /// The same head for a `new` tree, whose categories continue their `matches` in the old one.
    ///
    /// With `ttc`, a path that was there before keeps its learned score wherever it now hangs. A new category has its
    /// parent's, and competes by its name. Parents that rows were labelled with stay selectable.
    pub fn carried_over(&self, old_tree: &Taxonomy, new: &mut Taxonomy, matches: &[Option<Match>]) -> Result<Self> {
        let old = &self.scorer;
        let is_labelled_parent =
            |found: Match| !old_tree.categories()[found.old].leaf && old.name_trust[found.old] < 1.0;
        (0..matches.len())
            .filter(|&it| matches[it].is_some_and(is_labelled_parent))
            .for_each(|it| new.make_selectable(it));
        let mut scorer = Scorer::new(old.kind, old.temperature, new);
        scorer.name_trust = matches.iter().map(|found| found.map_or(1.0, |found| old.name_trust[found.old])).collect();
        let mixes: Vec<Mix>;
        (scorer.outputs, mixes) = mixes_of(old, &scorer, matches).into_iter().unzip();
        if mixes.is_empty() {
            return Err(
                ErrorCode::BadOption.because("none of the categories that the model has learned is in this taxonomy")
            );
        }

        let mixed = |rows: &[f32], width: usize| {
            let value = |mix: &Mix, at| mix.iter().map(|&(output, sign)| sign * rows[output * width + at]).sum::<f32>();
            Vec::from_iter(mixes.iter().flat_map(|mix| (0..width).map(move |at| value(mix, at))))
        };
        let dense = self.dense.iter().map(|Dense { channel, mean, matrix }| Dense {
            channel: *channel,
            mean: mean.clone(),
            matrix: mixed(matrix, mean.len()),
        });
        let grams = mixed_grams(&self.grams, &mixes, old.outputs.len());
        let continued: Vec<_> = matches.iter().map(|found| found.map(|found| found.old)).collect();
        Ok(Self {
            scorer,
            dense: dense.collect(),
            bias: mixed(&self.bias, 1),
            grams,
            calibrations: self.calibrations.clone(),
            familiarity: self.familiarity.as_ref().map(|familiarity| familiarity.renumbered(&continued)),
        })
    }
}

/// The new slots that get an output, and what each is made of.
fn mixes_of(old: &Scorer, new: &Scorer, matches: &[Option<Match>]) -> Vec<(usize, Mix)> {
    let output_of: BTreeMap<_, _> = old.outputs.iter().copied().zip(0..).collect();
    // A category's slots: its own, and then its "ends here" nodes.
    let slots_of = |scorer: &Scorer, category: usize| {
        let path = scorer.levels.path(category).into_iter();
        Vec::from_iter(path.filter(|&slot| scorer.levels.slots[slot].category == category))
    };
    let mut before = vec![None; new.levels.slots.len()];
    for (category, found) in matches.iter().enumerate() {
        let old_slots = found.map(|found| slots_of(old, found.old)).unwrap_or_default();
        slots_of(new, category).into_iter().zip(old_slots).for_each(|(slot, was)| before[slot] = Some(was));
    }
    let mix = |slot: usize| {
        let was = before[slot]?;
        let mut signs = BTreeMap::from([(was, 1.0)]);
        // Logits add up along a path, so a moved category takes its old ancestors' along, and cancels its new ones'.
        if old.kind == HeadKind::Ttc {
            let above = new.levels.path_to(slot).into_iter().rev().skip(1).find_map(|slot| before[slot]);
            for (last, sign) in [(old.levels.slots[was].parent, 1.0), (above, -1.0)] {
                let path = last.into_iter().flat_map(|last| old.levels.path_to(last));
                path.for_each(|slot| *signs.entry(slot).or_default() += sign);
            }
        }
        let signs = signs.into_iter().filter(|&(_, sign)| sign != 0.0);
        let mix: Mix = signs.filter_map(|(slot, sign)| Some((*output_of.get(&slot)?, sign))).collect();
        (!mix.is_empty()).then_some((slot, mix))
    };
    (0..before.len()).filter_map(mix).collect()
}

fn mixed_grams(table: &GramTable, mixes: &[Mix], old_outputs: usize) -> GramTable {
    let mut uses = vec![Vec::new(); old_outputs];
    for (mix, output) in mixes.iter().zip(0_u32..) {
        mix.iter().for_each(|&(old, sign)| uses[old].push((output, sign)));
    }
    GramTable::new(table.grams().iter().enumerate().flat_map(|(index, &gram)| {
        let mut sums = BTreeMap::<_, f32>::new();
        for &(old, weight) in table.entries(index) {
            uses[old as usize].iter().for_each(|&(output, sign)| *sums.entry(output).or_default() += sign * weight);
        }
        sums.into_iter().map(move |(output, weight)| (gram, output, weight))
    }))
}
