//! Which category of one version of a tree is which of the next.

use std::collections::HashMap;
use std::hash::Hash;

use super::Taxonomy;
use crate::text::folded;

/// How alike two siblings' names have to be to pass for a renaming.
const LEAST_LIKENESS: f64 = 0.7;
/// Beyond this many unmatched siblings, likeness says little and takes long.
const MOST_RIVALS: usize = 100;

/// The old category that a new one continues.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    /// An index into the old tree.
    pub old: usize,
    /// Whether an id or the whole path says so, and not only a name.
    pub certain: bool,
}

/// Two versions of a tree, matched. It prints as a line for each change.
pub struct Diff<'a> {
    old: &'a Taxonomy,
    new: &'a Taxonomy,
    matches: Vec<Option<Match>>,
    taken: Vec<bool>,
}

impl<'a> Diff<'a> {
    /// Matches by id, then by path, then by name.
    pub fn new(old: &'a Taxonomy, new: &'a Taxonomy) -> Self {
        let (matches, taken) = (vec![None; new.categories.len()], vec![false; old.categories.len()]);
        let mut diff = Self { old, new, matches, taken };
        let path = |tree: &Taxonomy, at| Some(folded(&tree.path_text(at)));
        let by_id = diff.pairs(|tree, at| own_id(tree, at).map(String::from));
        // Row numbers make ids that mean something else in each version.
        let (kept, changed): (Vec<_>, Vec<_>) = (diff.pairs(path).into_iter())
            .filter_map(|(before, now)| own_id(old, before).zip(own_id(new, now)))
            .partition(|(before, now)| before == now);
        let shares_ids = !by_id.is_empty() && changed.len() <= kept.len();
        if shares_ids {
            diff.take(by_id, true);
        }
        diff.take(diff.pairs(path), true);
        diff.take(diff.pairs(|tree, at| Some(name(tree, at))), false);
        if !shares_ids {
            diff.match_parents();
        }
        diff.match_siblings(!shares_ids);
        diff
    }

    /// For each category of the new tree.
    pub fn matches(&self) -> &[Option<Match>] {
        &self.matches
    }

    /// How many categories were renamed, moved, added and removed, and how many matches are uncertain.
    pub fn counts(&self) -> String {
        let changes = self.changes();
        let count = |kind| format!("{} {kind}", changes.iter().filter(|(other, _)| *other == kind).count());
        let uncertain = self.matches.iter().flatten().filter(|found| !found.certain).count();
        format!("{}; {uncertain} matches are uncertain", ["renamed", "moved", "added", "removed"].map(count).join(", "))
    }

    /// What lies below a renamed or moved category goes with it, and is no change of its own.
    fn changes(&self) -> Vec<(&'static str, String)> {
        let (old, new, mut changes) = (self.old, self.new, Vec::new());
        for (at, (category, found)) in new.categories.iter().zip(&self.matches).enumerate() {
            let Some(Match { old: before, certain }) = *found else {
                changes.push(("added", new.path_text(at)));
                continue;
            };
            let mark = if certain { "" } else { "  (uncertain)" };
            let line = || format!("{}  ->  {}{mark}", old.path_text(before), new.path_text(at));
            changes.extend((category.name != old.categories[before].name).then(|| ("renamed", line())));
            changes.extend((self.old_parent(at) != Some(old.categories[before].parent)).then(|| ("moved", line())));
        }
        changes.extend((0..self.taken.len()).filter(|&at| !self.taken[at]).map(|at| ("removed", old.path_text(at))));
        changes.sort_by_key(|&(kind, _)| ["renamed", "moved", "added"].map(|first| first != kind));
        changes
    }

    /// A new category's parent as the old tree knows it. `None` if the parent is new.
    fn old_parent(&self, at: usize) -> Option<Option<usize>> {
        self.new.categories[at].parent.map_or(Some(None), |parent| Some(Some(self.matches[parent]?.old)))
    }

    /// The unmatched old and new categories that are alone on their side with the same key.
    fn pairs<K: Eq + Hash>(&self, key: impl Fn(&Taxonomy, usize) -> Option<K>) -> Vec<(usize, usize)> {
        let mut sides = HashMap::<K, [Vec<usize>; 2]>::new();
        let old = (0..self.taken.len()).filter(|&at| !self.taken[at]).map(|at| (0, self.old, at));
        let new = (0..self.matches.len()).filter(|&at| self.matches[at].is_none()).map(|at| (1, self.new, at));
        for (side, key, at) in old.chain(new).filter_map(|(side, tree, at)| Some((side, key(tree, at)?, at))) {
            sides.entry(key).or_default()[side].push(at);
        }
        sides
            .values()
            .filter(|sides| sides.iter().all(|side| side.len() == 1))
            .map(|[old, new]| (old[0], new[0]))
            .collect()
    }

    fn take(&mut self, pairs: impl IntoIterator<Item = (usize, usize)>, certain: bool) {
        for (old, new) in pairs {
            (self.matches[new], self.taken[old]) = (Some(Match { old, certain }), true);
        }
    }

    /// A parent was renamed if most of its matched children come from one that is gone.
    fn match_parents(&mut self) {
        let mut origins = vec![Vec::new(); self.matches.len()];
        for at in (0..self.matches.len()).rev() {
            let mut from = std::mem::take(&mut origins[at]);
            from.sort_unstable();
            let most = from.chunk_by(usize::eq).find(|run| run.len() > 1 && 2 * run.len() > from.len());
            self.take(
                most.map(|run| (run[0], at)).filter(|&(old, _)| !self.taken[old] && self.matches[at].is_none()),
                false,
            );
            if let (Some(parent), Some(found)) = (self.new.categories[at].parent, self.matches[at]) {
                origins[parent].extend(self.old.categories[found.old].parent);
            }
        }
    }

    /// Below matched parents, by the same name or, if `alike` will do, by the most similar one.
    fn match_siblings(&mut self, alike: bool) {
        let mut left = HashMap::<_, Vec<_>>::new();
        for at in (0..self.taken.len()).filter(|&at| !self.taken[at]) {
            left.entry(self.old.categories[at].parent).or_default().push((at, name(self.old, at)));
        }
        for at in 0..self.matches.len() {
            let rivals = self.old_parent(at).and_then(|parent| left.get(&parent));
            let Some(rivals) = rivals.filter(|all| self.matches[at].is_none() && all.len() <= MOST_RIVALS) else {
                continue;
            };
            let (own, free) = (name(self.new, at), rivals.iter().filter(|(old, _)| !self.taken[*old]));
            let best =
                free.map(|(old, name)| (strsim::sorensen_dice(name, &own), *old)).max_by(|a, b| a.0.total_cmp(&b.0));
            let least = if alike { LEAST_LIKENESS } else { 1.0 };
            self.take(best.filter(|&(likeness, _)| likeness >= least).map(|(_, old)| (old, at)), false);
        }
    }
}

impl std::fmt::Display for Diff<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.changes().iter().try_for_each(|(kind, line)| writeln!(out, "{kind:8} {line}"))
    }
}

/// An id that is more than the path.
fn own_id(tree: &Taxonomy, at: usize) -> Option<&str> {
    Some(tree.categories[at].id.as_str()).filter(|id| *id != tree.path_text(at))
}

fn name(tree: &Taxonomy, at: usize) -> String {
    folded(&tree.categories[at].name)
}
