//! Answers from the category names alone, and corrections to them.

use aislewise::{Answer, Cache, Classifier, ErrorCode, Listing, Model, Options, Quality, Taxonomy};

use crate::support::{SHOP, parse};

fn classifier(taxonomy: Taxonomy) -> Classifier {
    Classifier::new(Model::from_names(taxonomy, None, Cache::new().unwrap()).unwrap())
}

fn titled(title: &str) -> Listing {
    Listing { title: Some(title.into()), ..Listing::default() }
}

fn ask(classifier: &Classifier, title: &str, options: &Options) -> Answer {
    classifier.suggest(&titled(title), options).unwrap()
}

fn best(classifier: &Classifier, title: &str) -> String {
    ask(classifier, title, &Options::default()).suggestions.remove(0).id
}

fn confident(classifier: &Classifier, title: &str) -> Option<String> {
    ask(classifier, title, &Options::default()).confident.map(|path| path.id)
}

fn within(label: &str) -> Options {
    Options { within: Some(label.into()), top: 99, ..Options::default() }
}

#[test]
fn categories_at_any_depth_can_win_and_probabilities_sum_to_one() {
    let shop = classifier(parse(SHOP));
    let cases = [
        ("£20 gift voucher", "Gift cards"),
        ("Men's leather brogues", "Men > Shoes"),
        ("Ladies high heels", "Women > Shoes"),
        ("Paperback crime novel", "Books > Books"),
        ("Kitchen utensils", "Home > Kitchen"),
        ("Russell Hobbs kettle", "Home > Kitchen > Kettles"),
    ];
    for (title, id) in cases {
        let Answer { suggestions, .. } = ask(&shop, title, &Options { top: 99, ..Options::default() });
        assert_eq!((suggestions[0].id.as_str(), suggestions.len()), (id, 10));
        assert!(suggestions.is_sorted_by(|a, b| a.probability >= b.probability));
        assert!((suggestions.iter().map(|path| path.probability).sum::<f32>() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn broad_names_collect_the_products_below_them() {
    let shop = classifier(parse("Clothing\nElectronics\nFood\nTools"));
    let titles = ["Floral maxi dress size 12", "Samsung Galaxy S21", "Penne rigate 500g", "Makita DHP482"];
    assert_eq!(titles.map(|title| best(&shop, title)), ["Clothing", "Electronics", "Food", "Tools"]);
}

#[test]
fn the_built_in_tree_keeps_accessories_apart_from_the_thing_itself() {
    let shop = classifier(Taxonomy::built_in());
    let titles = ["iPhone 13", "iPhone 13 case", "dog bed", "double bed", "sneakers for men", "stroller"];
    let paths = titles.map(|title| ask(&shop, title, &Options::default()).suggestions[0].path_text());
    let names = ["Mobile Phones", "Phone Cases", "Dog Beds", "Bedroom Furniture", "Men's Trainers", "Pushchairs"];
    assert!(paths.iter().zip(names).all(|(path, name)| path.contains(name)), "{paths:#?}");
}

#[test]
fn the_concepts_know_products_by_their_words_in_five_more_languages() {
    let shop = classifier(parse("Kettles\nSofas\nBicycles\nDresses\nWashing machines"));
    let titles = ["Bouilloire", "Divano 3 posti", "Bicicleta de estrada", "Vestido largo", "Waschmaschine Frontlader"];
    assert_eq!(titles.map(|title| best(&shop, title)), ["Kettles", "Sofas", "Bicycles", "Dresses", "Washing machines"]);
}

#[test]
fn within_and_leaves_only_mask_the_choice() {
    let shop = classifier(parse(SHOP));
    let ids = |options| {
        let mut ids = Vec::from_iter(ask(&shop, "Shoes", &options).suggestions.into_iter().map(|path| path.id));
        ids.sort();
        ids
    };
    let leaves = ["Home > Kitchen > Kettles", "Home > Kitchen > Mugs"];
    assert_eq!(ids(within("home>kitchen")), ["Home > Kitchen", leaves[0], leaves[1]]);
    assert_eq!(ids(Options { leaves_only: true, ..within("Home > Kitchen") }), leaves);
    for options in [within("Garden"), within("Uncategorized"), Options { top: 0, ..Options::default() }] {
        assert_eq!(shop.suggest(&titled("Shoes"), &options).unwrap_err().code(), ErrorCode::BadOption);
    }
}

#[test]
fn confidence_backs_off_to_a_parent_and_then_to_nothing() {
    let shop = classifier(parse("Shoes > Men's\nShoes > Women's\nKettles\nSofas\nBicycles"));
    assert_eq!(confident(&shop, "Electric kettle").as_deref(), Some("Kettles"));
    assert_eq!(confident(&shop, "Nike running trainers").as_deref(), Some("Shoes"));
    assert_eq!(confident(&shop, "Tinned tomatoes"), None);
}

#[test]
fn nothing_is_confident_for_want_of_rivals_or_of_evidence() {
    assert_eq!(confident(&classifier(parse("Mugs")), "Coffee mug"), None);
    for shop in [parse(SHOP), Taxonomy::built_in()].map(classifier) {
        for title in ["s", "asdfghjkl", "qwe rty uiop", "123456", "lorem ipsum dolor", "???"] {
            assert_eq!(confident(&shop, title), None, "{title}");
        }
    }
    assert_eq!(ask(&classifier(parse(SHOP)), "Men's shoes", &within("Men > Shoes")).confident, None);
}

#[test]
fn a_title_needs_a_known_word_to_be_confident() {
    let model = Model::from_names(parse("Kettles\nSofas\nBicycles"), Some(Quality::Best), Cache::new().unwrap());
    let shop = Classifier::new(model.unwrap());
    assert_eq!(confident(&shop, "bicycle").as_deref(), Some("Bicycles"));
    assert_eq!(confident(&shop, "bicyclez"), None);
}

#[test]
fn a_correction_moves_its_listing_and_those_like_it() {
    let shop = classifier(parse(SHOP));
    let titles = ["Zorvex Glide 3000", "Zorvex Glide 5000, boxed", "Summer dress"];
    for category in ["Gift cards", "Home > Kitchen > Kettles"] {
        shop.learn(&titled(titles[0]), category).unwrap();
        assert_eq!(titles.map(|title| best(&shop, title)), [category, category, "Women > Dresses"]);
        assert_eq!(confident(&shop, titles[0]).as_deref(), Some(category));
    }
    assert_eq!(confident(&shop, "Zorvex Glide 3000 чай"), None);
    assert!(ask(&shop, titles[0], &within("Men")).suggestions[0].id.starts_with("Men"));
    assert_eq!(shop.learn(&titled("Boots"), "Men").unwrap_err().code(), ErrorCode::BadOption);
    assert_eq!(shop.learn(&titled(" "), "Gift cards").unwrap_err().code(), ErrorCode::EmptyListing);
}
