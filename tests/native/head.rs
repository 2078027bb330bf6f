use aislewise::internal::encoders::noise;
use aislewise::internal::head::{Levels, distribution};
use proptest::prelude::*;

use crate::support::{parse, seeded, trees};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn ttc_equals_a_softmax_over_enumerated_paths(taxonomy in trees(), seed: u32, size in 0.1_f32..100.0) {
        let count = taxonomy.categories().len();
        let logits = noise(seed, count, size);
        // Some selectable categories are masked, as by `within`.
        let selectable = taxonomy.selectable();
        let allowed = &selectable[seed as usize % selectable.len()..];
        let mut endings = vec![f32::NEG_INFINITY; count];
        allowed.iter().zip(noise(!seed, count, size)).for_each(|(&last, score)| endings[last] = score);

        let score = |last: usize| taxonomy.lineage(last).map(|at| f64::from(logits[at])).sum::<f64>() + f64::from(endings[last]);
        let highest = (0..count).map(score).fold(f64::MIN, f64::max);
        let total: f64 = (0..count).map(|last| (score(last) - highest).exp()).sum();
        let expected = |last| (score(last) - highest).exp() / total;

        let distribution = distribution(&taxonomy, &logits, &endings);
        for category in 0..count {
            let through: f64 = taxonomy.subtree(category).map(expected).sum();
            prop_assert!((f64::from(distribution.ending[category]) - expected(category)).abs() < 1e-4);
            prop_assert!((f64::from(distribution.through[category]) - through).abs() < 1e-4);
        }
    }
}

#[test]
fn the_published_transition_gives_the_papers_worked_example() {
    let levels = Levels::new(&parse("A > a\nA > b\nB > c\nB > d"), true);
    let logits = [0.9_f32.ln(), 0.1_f32.ln(), -0.2, 0.5, 1.3, 0.3];
    let result = levels.log_softmax(&logits, &[0.0; 6], 1.0, true);
    for (actual, expected) in result.iter().zip([0.9, 0.1, 0.182, 0.342, 0.249, 0.225]) {
        assert!((actual.exp() - expected).abs() < 0.002, "{result:?}");
    }
}
