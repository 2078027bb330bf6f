use aislewise::internal::files::Labels;
use aislewise::internal::head::Outcome;
use aislewise::{Answer, ErrorCode, Scores, Step, Suggestion};

use crate::support::{SHOP, parse};

#[test]
fn scores_equal_those_worked_out_on_paper() {
    let taxonomy = parse(SHOP);
    let find = |label| Labels::new(&taxonomy).find(label).unwrap();
    let suggestion = |label, probability| {
        let step = |category| Step { category, id: String::new(), name: String::new(), probability };
        Suggestion { id: String::new(), probability, path: taxonomy.path(find(label)).into_iter().map(step).collect() }
    };
    let answer = |first, probability, second, confident: Option<&'static str>| Answer {
        suggestions: vec![suggestion(first, probability), suggestion(second, 0.01)],
        confident: confident.map(|label| suggestion(label, 0.99)),
        used: vec![],
        warnings: vec![],
        early: false,
    };
    let rows = [
        ("Men > Shoes", Some(answer("Men > Shoes", 0.78125, "Gift cards", Some("Men > Shoes")))),
        // The other Shoes shares a name and no category.
        ("Men > Shoes", Some(answer("Women > Shoes", 0.75, "Men > Shoes", Some("Women")))),
        ("Home > Kitchen > Mugs", Some(answer("Home > Kitchen", 0.25, "Gift cards", None))),
        ("Gift cards", None),
    ];
    let expected = Scores {
        rows: 4,
        exact_match: 0.25,
        top3: 0.5,
        hierarchical_precision: 4.0 / 6.0,
        hierarchical_recall: 4.0 / 8.0,
        hierarchical_f1: 8.0 / 14.0,
        consistency: 1.0,
        level_accuracy: vec![0.5, 2.0 / 3.0, 0.0],
        calibration_error: (0.53125 + 0.25) / 3.0,
        coverage_at_90: 0.25,
        coverage_at_95: 0.25,
        confident_share: 0.5,
        confident_whole_share: 0.25,
        confident_accuracy: Some(0.5),
        confident_depth: Some(1.5),
    };
    let outcomes =
        rows.map(|(label, answer)| Outcome::new(find(label), answer.ok_or(ErrorCode::EmptyListing.because(""))));
    assert_eq!(Scores::new(&taxonomy, &outcomes), expected);
}
