//! Answers from the category names alone, and corrections to them.

use aislewise::encoders::{Encoder, PhotoEncoder, Pixels, TextEncoder, Vector};
use aislewise::head::names::{PhotoNames, TitleNames, texts};
use aislewise::head::{Evidence, Head};
use aislewise::model::{Manifest, Weights};
use aislewise::{Answer, Cache, Classifier, ErrorCode, Input, Listing, Model, Options, Quality, Taxonomy};
use burn::tensor::{Device, read_sync};

use crate::support::{SHOP, Scratch, parse, photo};

fn classifier(taxonomy: Taxonomy) -> Classifier {
    Classifier::new(Model::from_names(taxonomy, None, Cache::new().unwrap()).unwrap())
}

fn titled(title: &str) -> Listing {
    Listing { title: Some(title.into()), ..Listing::default() }
}

fn ask(classifier: &mut Classifier, title: &str, options: &Options) -> Answer {
    classifier.suggest(&titled(title), options).unwrap()
}

fn best(classifier: &mut Classifier, title: &str) -> String {
    ask(classifier, title, &Options::default()).suggestions.remove(0).id
}

fn confident(classifier: &mut Classifier, title: &str) -> Option<String> {
    ask(classifier, title, &Options::default()).confident.map(|path| path.id)
}

fn within(label: &str) -> Options {
    Options { within: Some(label.into()), top: 99, ..Options::default() }
}

#[test]
fn categories_at_any_depth_can_win_and_probabilities_sum_to_one() {
    let mut shop = classifier(parse(SHOP));
    let cases = [
        ("£20 gift voucher", "Gift cards"),
        ("Men's leather brogues", "Men > Shoes"),
        ("Ladies high heels", "Women > Shoes"),
        ("Paperback crime novel", "Books > Books"),
        ("Kitchen utensils", "Home > Kitchen"),
        ("Russell Hobbs kettle", "Home > Kitchen > Kettles"),
    ];
    for (title, id) in cases {
        let Answer { suggestions, .. } = ask(&mut shop, title, &Options { top: 99, ..Options::default() });
        assert_eq!((suggestions[0].id.as_str(), suggestions.len()), (id, 10));
        assert!(suggestions.is_sorted_by(|a, b| a.probability >= b.probability));
        assert!((suggestions.iter().map(|path| path.probability).sum::<f32>() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn broad_names_collect_the_products_below_them() {
    let mut shop = classifier(parse("Clothing\nElectronics\nFood\nTools"));
    let titles = ["Floral maxi dress size 12", "Samsung Galaxy S21", "Penne rigate 500g", "Makita DHP482"];
    assert_eq!(titles.map(|title| best(&mut shop, title)), ["Clothing", "Electronics", "Food", "Tools"]);
}

#[test]
fn the_built_in_tree_keeps_accessories_apart_from_the_thing_itself() {
    let mut shop = classifier(Taxonomy::built_in());
    let titles = ["iPhone 13", "iPhone 13 case", "dog bed", "double bed", "sneakers for men", "stroller"];
    let paths = titles.map(|title| ask(&mut shop, title, &Options::default()).suggestions[0].path_text());
    let names = ["Mobile Phones", "Phone Cases", "Dog Beds", "Bedroom Furniture", "Men's Trainers", "Pushchairs"];
    assert!(paths.iter().zip(names).all(|(path, name)| path.contains(name)), "{paths:#?}");
}

#[test]
fn the_concepts_know_products_by_their_words_in_five_more_languages() {
    let mut shop = classifier(parse("Kettles\nSofas\nBicycles\nDresses\nWashing machines"));
    let titles = ["Bouilloire", "Divano 3 posti", "Bicicleta de estrada", "Vestido largo", "Waschmaschine Frontlader"];
    assert_eq!(
        titles.map(|title| best(&mut shop, title)),
        ["Kettles", "Sofas", "Bicycles", "Dresses", "Washing machines"]
    );
}

#[test]
fn within_and_leaves_only_mask_the_choice() {
    let mut shop = classifier(parse(SHOP));
    let mut ids = |options| {
        let mut ids = Vec::from_iter(ask(&mut shop, "Shoes", &options).suggestions.into_iter().map(|path| path.id));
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
    let mut shop = classifier(parse("Shoes > Men's\nShoes > Women's\nKettles\nSofas\nBicycles"));
    assert_eq!(confident(&mut shop, "Electric kettle").as_deref(), Some("Kettles"));
    assert_eq!(confident(&mut shop, "Nike running trainers").as_deref(), Some("Shoes"));
    assert_eq!(confident(&mut shop, "Tinned tomatoes"), None);
}

#[test]
fn nothing_is_confident_for_want_of_rivals_or_of_evidence() {
    assert_eq!(confident(&mut classifier(parse("Mugs")), "Coffee mug"), None);
    for mut shop in [parse(SHOP), Taxonomy::built_in()].map(classifier) {
        for title in ["s", "asdfghjkl", "qwe rty uiop", "123456", "lorem ipsum dolor", "???"] {
            assert_eq!(confident(&mut shop, title), None, "{title}");
        }
    }
    assert_eq!(ask(&mut classifier(parse(SHOP)), "Men's shoes", &within("Men > Shoes")).confident, None);
}

#[test]
fn a_title_needs_a_known_word_to_be_confident() {
    let model = Model::from_names(parse("Kettles\nSofas\nBicycles"), Some(Quality::Best), Cache::new().unwrap());
    let mut shop = Classifier::new(model.unwrap());
    assert_eq!(confident(&mut shop, "bicycle").as_deref(), Some("Bicycles"));
    assert_eq!(confident(&mut shop, "bicyclez"), None);
}

#[test]
fn a_correction_moves_its_listing_and_those_like_it() {
    let mut shop = classifier(parse(SHOP));
    let titles = ["Zorvex Glide 3000", "Zorvex Glide 5000, boxed", "Summer dress"];
    for category in ["Gift cards", "Home > Kitchen > Kettles"] {
        shop.learn(&titled(titles[0]), category).unwrap();
        assert_eq!(titles.map(|title| best(&mut shop, title)), [category, category, "Women > Dresses"]);
        assert_eq!(confident(&mut shop, titles[0]).as_deref(), Some(category));
    }
    assert_eq!(confident(&mut shop, "Zorvex Glide 3000 чай"), None);
    assert!(ask(&mut shop, titles[0], &within("Men")).suggestions[0].id.starts_with("Men"));
    assert_eq!(shop.learn(&titled("Boots"), "Men").unwrap_err().code(), ErrorCode::BadOption);
    assert_eq!(shop.learn(&titled(" "), "Gift cards").unwrap_err().code(), ErrorCode::EmptyListing);
}

#[test]
fn a_photo_counts_once_the_titles_likeliest_categories_have_been_read() {
    let (scratch, cache, device) = (Scratch::new(), Cache::new().unwrap(), Device::flex());
    scratch.run("build shop.txt -o model");
    let manifest = Manifest::parse(scratch.read("model/manifest.json").as_bytes()).unwrap();
    let mut part =
        |part| Weights::unpack(&std::fs::read(scratch.path("model").join(&manifest.parts[&part][0].name)).unwrap());
    let mut head = Head::new(parse(SHOP));
    head.title_names = Some(TitleNames::load(Encoder::SmallText, head.taxonomy(), &mut part).unwrap());

    let encode = |encoder, texts: &[Vec<String>]| -> Vec<Vector> {
        let reader = TextEncoder::load(encoder, cache.quantized(encoder).unwrap(), &device).unwrap();
        read_sync(texts::encode(&reader, texts)).unwrap().iter().map(|vectors| texts::combine(vectors)).collect()
    };
    let (title, endings) = ("Kitchen mug or kettle", head.taxonomy().selectable());
    let names = encode(
        Encoder::LargeText,
        &Vec::from_iter(endings.iter().map(|&at| texts::of(Encoder::LargeText, head.taxonomy(), at))),
    );
    let photos: PhotoEncoder = PhotoEncoder::load(cache.quantized(Encoder::Photo).unwrap(), &device).unwrap();
    let mug = read_sync(photos.encode(&Pixels::decode(&std::fs::read(photo("mug.png")).unwrap()).unwrap())).unwrap();
    let vectors =
        vec![(Encoder::SmallText, encode(Encoder::SmallText, &[vec![title.into()]]).remove(0)), (Encoder::Photo, mug)];
    let evidence = Evidence { title: Some(title.into()), vectors, ..Evidence::default() };

    let mut stage = |unread: &str| {
        let is_read = |at: usize| !head.taxonomy().path_text(at).contains(unread);
        let read = Vec::from_iter(endings.iter().zip(&names).map(|(&at, name)| is_read(at).then(|| name.clone())));
        head.photo_names = Some(PhotoNames::so_far(&read).unwrap());
        let answer = head.suggest(&evidence, &head.choice(&Options::default()).unwrap()).unwrap();
        (answer.used.contains(&Input::Photo).then(|| answer.suggestions[0].id.clone()), answer.warnings.len())
    };
    assert_eq!(stage("Kettles"), (None, 1));
    assert_eq!(stage("Men"), (Some("Home > Kitchen > Mugs".into()), 1));
}
