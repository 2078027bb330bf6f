//! Examples of a few categories must leave the rest of the tree alone. The listings are model-written.

use aislewise::{Cache, Classifier, Listing, Model, Options, Quality, Taxonomy};

use crate::support::{Scratch, parse};

const TREE: &str = "Chilled > Yogurt\nChilled > Milk\nChilled > Cheese\nDrinks > Tea\nDrinks > Juice\nDrinks > Soda\n\
                    Drinks > Coffee\nFrozen > Ice cream\nPantry > Jam\nPantry > Cereal\nSnacks > Sweets\nSnacks > Aisle 9\n\
                    Home > Soap\nHome > Candles";
const FLAVOURS: [&str; 8] = ["Peach", "Mango", "Vanilla", "Lemon", "Cherry", "Honey", "Mint", "Coconut"];
/// Only the rows say what the last one is for.
const TAUGHT: [(&str, &str); 3] =
    [("Greek Yogurt", "Chilled > Yogurt"), ("Green Tea", "Drinks > Tea"), ("Zorvex Crunchers", "Snacks > Aisle 9")];
const UNTAUGHT: [(&str, &str); 6] = [
    ("Juice", "Drinks > Juice"),
    ("Soda", "Drinks > Soda"),
    ("Ice Cream", "Frozen > Ice cream"),
    ("Jam", "Pantry > Jam"),
    ("Hand Soap", "Home > Soap"),
    ("Scented Candle", "Home > Candles"),
];

/// Each kind of product in each flavour, with its path.
fn products(brands: &[&str], kinds: &[(&str, &'static str)]) -> Vec<(Listing, &'static str)> {
    let mut all = Vec::new();
    for (brand, flavour) in brands.iter().flat_map(|brand| FLAVOURS.map(|flavour| (brand, flavour))) {
        let listing = |kind| Listing { title: Some(format!("{brand} {flavour} {kind}")), ..Listing::default() };
        all.extend(kinds.iter().map(|&(kind, path)| (listing(kind), path)));
    }
    all
}

fn examples() -> Vec<(Listing, &'static str)> {
    products(&["Organic", "Light", "Farmhouse", "Classic", "Smooth"], &TAUGHT)
}

fn from_names(taxonomy: &Taxonomy) -> Model {
    Model::from_names(taxonomy.clone(), Some(Quality::Compact), Cache::new().unwrap()).unwrap()
}

/// How many first paths are wrong, and how many confident ones.
fn mistakes(classifier: &Classifier, kinds: &[(&str, &'static str)]) -> [usize; 2] {
    let mut counts = [0; 2];
    for (listing, path) in products(&["Fresh"], kinds) {
        let answer = classifier.suggest(&listing, &Options::default()).unwrap();
        counts[0] += usize::from(answer.suggestions[0].id != path);
        counts[1] += usize::from(answer.confident.is_some_and(|sure| !path.starts_with(&sure.id)));
    }
    counts
}

fn assert_taught_and_not_spoilt(classifier: Classifier) {
    let names = Classifier::new(from_names(&parse(TREE)));
    assert!(mistakes(&names, &TAUGHT)[0] > 0);
    assert_eq!(mistakes(&classifier, &TAUGHT), [0, 0]);
    let (before, after) = (mistakes(&names, &UNTAUGHT), mistakes(&classifier, &UNTAUGHT));
    assert!(after[0] <= before[0] + 1 && after[1] <= before[1], "{after:?} against {before:?}");
}

#[test]
fn training_on_three_categories_leaves_the_others_to_their_names() {
    let (taxonomy, cache) = (parse(TREE), Cache::new().unwrap());
    let (listings, labels): (Vec<_>, Vec<_>) = examples().into_iter().unzip();
    let (model, summary) = from_names(&taxonomy).train(&listings, &labels).unwrap();
    assert_eq!(summary.categories_without_rows, 11);
    let carried = model.carried_over(parse(&format!("Toys > Kites\n{TREE}")), cache).unwrap();
    [model, carried].map(Classifier::new).into_iter().for_each(assert_taught_and_not_spoilt);
}

#[test]
fn corrections_in_three_categories_leave_the_others_to_their_names() {
    let classifier = Classifier::new(from_names(&parse(TREE)));
    examples().iter().for_each(|(listing, path)| classifier.learn(listing, path).unwrap());
    assert_taught_and_not_spoilt(classifier);
}

#[test]
fn random_labels_give_the_model_that_names_alone_give_and_its_accuracy() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
    scratch.write("tree.txt", TREE);
    let row = |(listing, _): (Listing, _)| format!("{},{}\n", listing.title.unwrap(), UNTAUGHT[random.usize(..4)].1);
    scratch.write("rows.csv", format!("title,category\n{}", String::from_iter(examples().into_iter().map(row))));
    let (_, log) = scratch.run("train rows.csv --taxonomy tree.txt -o trained");
    scratch.run("build tree.txt -o names");
    assert_eq!(scratch.read("trained/manifest.json"), scratch.read("names/manifest.json"));
    let right = 100.0 * scratch.json("eval rows.csv --model names --json")["exact_match"].as_f64().unwrap();
    for expected in [&format!("set aside: {right:.1}% right"), "with no rows: 10 of 14", "taught nothing"] {
        assert!(log.contains(expected), "{expected}: {log}");
    }
}
