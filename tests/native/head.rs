use aislewise::encoders::{Encoder, Vector, dot, noise};
use aislewise::head::levels::Levels;
use aislewise::head::names::{Names, to_weights};
use aislewise::head::{Evidence, Head, ttc};
use aislewise::{Answer, ErrorCode, Input, Options, Result};
use proptest::prelude::*;

use crate::support::{SHOP, parse, seeded, trees};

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

        let distribution = ttc::distribution(&taxonomy, &logits, &endings);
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

/// A made-up vector of length one for each id, nearly at right angles to all the others.
fn vector(encoder: Encoder, ids: &[&str]) -> Vector {
    let seed = |id: &str| id.bytes().fold(1_u32, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    let each: Vec<_> = ids.iter().map(|id| noise(seed(id), encoder.width(), 1.0)).collect();
    let sum: Vector = (0..encoder.width()).map(|at| each.iter().map(|vector| vector[at]).sum()).collect();
    let length = dot(&sum, &sum).sqrt();
    sum.iter().map(|value| value / length).collect()
}

fn read_names(head: &mut Head, encoder: Encoder, is_read: impl Fn(&str) -> bool) {
    let read = |category: &aislewise::taxonomy::Category| {
        (category.selectable && is_read(&category.id)).then(|| vector(encoder, &[&category.id]))
    };
    let vectors: Vec<_> = head.taxonomy().categories().iter().map(read).collect();
    head.set_names(encoder, Names::load(to_weights(&vectors, encoder.width()), encoder, head.taxonomy()).unwrap());
}

fn head(tree: &str) -> Head {
    let mut head = Head::new(parse(tree));
    read_names(&mut head, Encoder::SmallText, |_| true);
    head
}

fn title_like(ids: &[&str]) -> Evidence {
    Evidence {
        title: Some("a title".into()),
        vectors: vec![(Encoder::SmallText, vector(Encoder::SmallText, ids))],
        ..Evidence::default()
    }
}

fn ask(head: &Head, evidence: &Evidence, options: Options) -> Result<Answer> {
    head.suggest(evidence, &head.choice(&options)?)
}

fn confident(head: &Head, evidence: &Evidence, options: Options) -> Option<String> {
    ask(head, evidence, options).unwrap().confident.map(|path| path.id)
}

fn within(label: &str) -> Options {
    Options { within: Some(label.into()), top: 99, ..Options::default() }
}

#[test]
fn any_selectable_category_can_win_and_probabilities_sum_to_one() {
    let head = head(SHOP);
    for id in SHOP.lines().filter(|&id| id != "Uncategorized") {
        let answer = ask(&head, &title_like(&[id]), Options { top: 99, ..Options::default() }).unwrap();
        assert_eq!((answer.suggestions[0].id.as_str(), answer.suggestions.len()), (id, 10));
        assert!(answer.suggestions.is_sorted_by(|a, b| a.probability >= b.probability));
        assert!((answer.suggestions.iter().map(|path| path.probability).sum::<f32>() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn within_and_leaves_only_mask_the_choice() {
    let (head, evidence) = (head(SHOP), title_like(&["Home > Kitchen", "Men > Shoes"]));
    let ids = |options| {
        let mut ids: Vec<_> =
            ask(&head, &evidence, options).unwrap().suggestions.into_iter().map(|path| path.id).collect();
        ids.sort();
        ids
    };
    assert_eq!(ids(within("home>kitchen")), ["Home > Kitchen", "Home > Kitchen > Kettles", "Home > Kitchen > Mugs"]);
    assert_eq!(
        ids(Options { leaves_only: true, ..within("Home > Kitchen") }),
        ["Home > Kitchen > Kettles", "Home > Kitchen > Mugs"]
    );
    for options in [within("Garden"), within("Uncategorized"), Options { top: 0, ..Options::default() }] {
        assert_eq!(head.choice(&options).unwrap_err().code(), ErrorCode::BadOption);
    }
}

#[test]
fn confidence_backs_off_to_a_parent_and_then_to_nothing() {
    let many: String = (0..300).map(|at| format!("Other > {at}\n")).collect();
    let head = head(&(many + SHOP));
    let of = |ids| confident(&head, &title_like(ids), Options::default());
    assert_eq!(of(&["Men > Shoes"]).as_deref(), Some("Men > Shoes"));
    assert_eq!(of(&["Men > Shoes", "Men > Shirts"]).as_deref(), Some("Men"));
    assert_eq!(of(&["Men > Shoes", "Women > Shoes"]), None);
    // "Other" holds nearly all the probability, merely by its size.
    assert_eq!(of(&["nothing in the tree"]), None);
}

#[test]
fn nothing_is_confident_for_want_of_rivals_or_of_evidence() {
    assert_eq!(confident(&head("Mugs"), &title_like(&["Mugs"]), Options::default()), None);
    let (head, shoes) = (head(SHOP), title_like(&["Men > Shoes"]));
    assert!(confident(&head, &shoes, Options::default()).is_some());
    assert_eq!(confident(&head, &shoes, within("Men > Shoes")), None);
    assert_eq!(confident(&head, &Evidence { title: Some("s".into()), ..shoes }, Options::default()), None);
}

#[test]
fn a_photo_counts_once_the_titles_likeliest_categories_have_been_read() {
    let mut head = head(SHOP);
    let mut evidence = title_like(&["Men > Shoes", "Women > Shoes"]);
    evidence.vectors.push((Encoder::Photo, vector(Encoder::Photo, &["Women > Shoes"])));
    let mut stage = |is_read: fn(&str) -> bool| {
        read_names(&mut head, Encoder::LargeText, is_read);
        let answer = ask(&head, &evidence, Options::default()).unwrap();
        (answer.used.contains(&Input::Photo).then(|| answer.suggestions[0].id.clone()), answer.warnings.len())
    };
    assert_eq!(stage(|id| id.starts_with("Men")), (None, 1));
    assert_eq!(stage(|id| !id.starts_with("Home")), (Some("Women > Shoes".into()), 1));
    assert_eq!(stage(|_| true), (Some("Women > Shoes".into()), 0));
}
