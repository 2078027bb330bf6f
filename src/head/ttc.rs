//! The taxonomy-based transitional classifier, with a bottom-up pass.

use crate::taxonomy::Taxonomy;

/// Where a listing's probability went.
#[derive(Clone, Debug)]
pub struct Distribution {
    /// For each category, the probability that the path passes through it or ends there.
    pub through: Vec<f32>,
    /// For each category, the probability that the path ends there.
    pub ending: Vec<f32>,
}

/// A softmax over whole paths, in two passes over the nodes.
///
/// A path scores the `logits` of all its nodes, plus the `endings` score of its last one. That is minus infinity
/// where a path may not end, and must be finite somewhere.
///
/// Evidence flows up first, so that a strong leaf can lift a vague parent such as "Home & Garden". Then each parent
/// shares its probability among its children and its own "ends here".
pub fn distribution(taxonomy: &Taxonomy, logits: &[f32], endings: &[f32]) -> Distribution {
    let root = endings.len();
    let parent = |category: usize| taxonomy.categories()[category].parent.unwrap_or(root);

    let mut below: Vec<_> = endings.iter().chain(&[f32::NEG_INFINITY]).map(|&score| LogSum::of(score)).collect();
    let mut evidence = vec![0.0; root + 1];
    for category in (0..root).rev() {
        evidence[category] = below[category].value();
        below[parent(category)].add(logits[category] + evidence[category]);
    }
    evidence[root] = below[root].value();

    let share = |score: f32, total: f32| match score {
        f32::NEG_INFINITY => 0.0,
        _ if score >= total => 1.0,
        _ => (score - total).exp(),
    };
    let (mut through, mut ending) = (vec![1.0; root + 1], Vec::with_capacity(root));
    for category in 0..root {
        let parent = parent(category);
        through[category] = through[parent] * share(logits[category] + evidence[category], evidence[parent]);
        ending.push(through[category] * share(endings[category], evidence[category]));
    }
    through.truncate(root);
    Distribution { through, ending }
}

/// A running `ln(Σ exp(score))`, kept relative to the highest score so that nothing overflows.
#[derive(Clone, Copy)]
struct LogSum {
    highest: f32,
    total: f32,
}

impl LogSum {
    fn of(score: f32) -> Self {
        Self { highest: score, total: 1.0 }
    }

    fn add(&mut self, score: f32) {
        if score > self.highest {
            *self = Self { highest: score, total: self.total * (self.highest - score).exp() + 1.0 };
        } else if score > f32::NEG_INFINITY {
            self.total += (score - self.highest).exp();
        }
    }

    fn value(self) -> f32 {
        // Most categories are leaves, which have nothing to add up.
        if self.total == 1.0 { self.highest } else { self.highest + self.total.ln() }
    }
}
