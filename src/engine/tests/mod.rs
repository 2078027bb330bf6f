//! The engine and the head, with fake encoders: no weights, no files and no browser.

mod fake;

use fake::{SHARED, ask, best, engine, listing, photo, read_names, supply};

use super::{Corrections, EncodedPhoto, Engine, Opening};
use crate::encoders::Encoder;
use crate::format::{Manifest, Part, Weights};
use crate::listing::Modality;
use crate::{ErrorCode, Input, Options, Quality};

const SHOP: &str = "Kitchen > Mug\nKitchen > Kettle\nHome > Sofa\nHome > Desk\nBicycle\nUncategorized > Kite";

fn with_photo_names(mut engine: Engine) -> Engine {
    supply(&mut engine, Modality::Image, &SHARED);
    engine
}

/// Saves an engine, lets `edit` change the manifest, and opens the folder.
fn reopened(engine: &Engine, edit: impl FnOnce(&mut Manifest)) -> Engine {
    let saved = engine.save(&engine.blueprint().manifest([].into()));
    let (mut manifest, mut stock) = (Manifest::parse(saved.manifest.as_bytes()).unwrap(), SHARED.clone());
    for (name, content) in saved.made {
        let (&part, _) = manifest.parts.iter().find(|(_, files)| files.iter().any(|it| it.name == name)).unwrap();
        let joined = stock.remove(&part).unwrap_or_default().joined(Weights::unpack(&content).unwrap());
        stock.insert(part, joined);
    }
    edit(&mut manifest);
    let mut opened = Engine::open(&manifest, Opening::default(), None).unwrap();
    [Modality::Text, Modality::Image].into_iter().for_each(|modality| supply(&mut opened, modality, &stock));
    opened
}

#[test]
fn a_title_a_photo_or_both_give_whole_paths_whose_probabilities_sum_to_one() {
    for quality in [Quality::Compact, Quality::Best] {
        let mut shop = with_photo_names(engine(SHOP, Some(quality)));
        let cases = [
            ("Red kettle", vec![], "Kitchen > Kettle", &[Input::Title][..]),
            (" ", vec![photo("sofa")], "Home > Sofa", &[Input::Photo]),
            ("As new", vec![photo("desk")], "Home > Desk", &[Input::Title, Input::Photo]),
        ];
        for (title, photos, id, used) in cases {
            let answer = ask(&mut shop, title, &photos).unwrap();
            assert_eq!((answer.suggestions[0].id.as_str(), &answer.used[..]), (id, used), "{quality:?}");
            assert!((answer.suggestions.iter().map(|path| path.probability).sum::<f32>() - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn a_title_with_no_vector_gets_an_early_answer_from_its_words_that_is_never_confident() {
    let mut shop = engine(SHOP, None);
    shop.learn(&listing(&shop, "Zorvex", &[]), "Bicycle", None).unwrap();
    let early = |title| {
        let mut listing = listing(&shop, title, &[]);
        listing.texts.iter_mut().for_each(|text| text.vector.clear());
        shop.answer(&listing, &shop.head().choice(&Options::default()).unwrap())
    };
    let answer = early("Red kettle").unwrap();
    assert_eq!((answer.suggestions[0].id.as_str(), answer.early, answer.confident), ("Kitchen > Kettle", true, None));
    assert!(early("qzxv").is_err());
    assert!(!ask(&mut shop, "Red kettle", &[]).unwrap().early);
}

#[test]
fn no_path_ends_at_a_placeholder_but_one_may_pass_through_it() {
    let mut shop = engine(&format!("Uncategorized\n{SHOP}\nHome > Uncategorised"), None);
    let paths = ask(&mut shop, "Kite", &[]).unwrap().suggestions;
    assert_eq!((paths[0].id.as_str(), paths.len()), ("Uncategorized > Kite", 6));
}

#[test]
fn within_masks_the_other_paths() {
    let shop = engine(SHOP, None);
    let choice = shop.head().choice(&Options { within: Some("home".into()), ..Options::default() }).unwrap();
    let paths = shop.answer(&listing(&shop, "Mug for a desk", &[]), &choice).unwrap().suggestions;
    assert_eq!(Vec::from_iter(paths.iter().map(|path| &path.id)), ["Home > Desk", "Home > Sofa"]);
}

#[test]
fn eight_photos_count_and_one_that_fails_is_an_error_only_if_nothing_else_is_there() {
    let mut shop = with_photo_names(engine(SHOP, None));
    let many = ask(&mut shop, "", &[vec![photo("sofa"); 8], vec![photo("desk"); 20]].concat()).unwrap();
    assert_eq!(many.suggestions[0].id, "Home > Sofa");
    assert_eq!(many.warnings, ["only the first 8 photos are used"]);

    let failed = || EncodedPhoto::Failed(ErrorCode::Download.because("no encoder"));
    assert_eq!(ask(&mut shop, "Sofa", &[failed()]).unwrap().warnings, ["the photo is not used: no encoder"]);
    assert_eq!(ask(&mut shop, "", &[photo("sofa"), failed()]).unwrap().warnings, ["photo 2 is not used: no encoder"]);
    assert_eq!(ask(&mut shop, "", &[failed()]).unwrap_err().code(), ErrorCode::Download);
    assert_eq!(ask(&mut shop, " ", &[]).unwrap_err().code(), ErrorCode::EmptyListing);
}

#[test]
fn a_photo_counts_once_the_titles_likeliest_categories_have_been_read() {
    let mut shop = engine(SHOP, None);
    let mut stage = |wanted: &dyn Fn(&str) -> bool| {
        read_names(&mut shop, Encoder::FOR_PHOTO_NAMES, wanted);
        let answer = ask(&mut shop, "Kitchen mug or kettle", &[photo("mug")]).unwrap();
        (answer.used.contains(&Input::Photo).then(|| answer.suggestions[0].id.clone()), answer.warnings.len())
    };
    assert_eq!(stage(&|name| name.contains("sofa")), (None, 1));
    assert_eq!(stage(&|name| !name.contains("kite")), (Some("Kitchen > Mug".into()), 1));
    assert!(shop.likeliest_rows().unwrap()[..2].iter().all(|&row| row < 2));
}

#[test]
fn a_saved_folder_answers_as_its_raw_taxonomy_did_and_by_the_numbers_that_it_holds() {
    let mut raw = with_photo_names(engine(SHOP, None));
    let answer = |engine: &mut Engine| ask(engine, "Red mug", &[photo("mug")]).unwrap();
    let mut same = reopened(&raw, |manifest| assert!(!manifest.parts.contains_key(&Part::LargeText)));
    assert_eq!(answer(&mut same), answer(&mut raw));
    assert!(answer(&mut same).confident.is_some());
    let mut stricter = reopened(&raw, |manifest| manifest.parameters["names"]["confident"] = 2.into());
    assert!(answer(&mut stricter).confident.is_none());
}

#[test]
fn a_correction_replaces_one_for_the_same_title_in_any_case_and_survives_a_change_of_quality() {
    let mut shop = engine(SHOP, None);
    for (title, category) in [("Zorvex  Glide", "Bicycle"), ("zorvex glide", "home > desk")] {
        shop.learn(&listing(&shop, title, &[]), category, None).unwrap();
    }
    let saved = Corrections::parse(shop.corrections().to_json().as_bytes()).unwrap();
    assert_eq!(Vec::from_iter(saved.corrections.iter().map(|it| &it.category)), ["Home > Desk"]);

    let mut other = engine(SHOP, Some(Quality::Best));
    other.restore(saved);
    assert_eq!(other.needs(Modality::Text).titles, Some((Encoder::LargeText, vec!["zorvex glide".into()])));
    supply(&mut other, Modality::Text, &SHARED);
    for engine in [&mut shop, &mut other] {
        assert_eq!([best(engine, "Zorvex Glide", &[]), best(engine, "Mug", &[])], ["Home > Desk", "Kitchen > Mug"]);
    }
}

#[test]
fn the_language_of_most_names_decides_the_quality() {
    let quality = |tree: &str| engine(tree, None).blueprint().quality;
    let foreign = "Sillón\nMuñecas\nSartén\nJardín";
    assert_eq!([quality(&format!("{SHOP}\nКниги")), quality(foreign)], [Quality::Compact, Quality::Best]);
    let warnings = ask(&mut engine(foreign, Some(Quality::Compact)), "Sillón", &[]).unwrap().warnings;
    assert!(warnings.concat().contains("names do not look English"), "{warnings:?}");

    let warning = |titles: &[&str]| engine(SHOP, None).blueprint().warning_for(titles, &fake::token_count).unwrap();
    assert!(warning(&["Sillón", "Muñeca", "Sartén"]).is_some() && warning(&["Sofa", "Doll", "Sartén"]).is_none());
}
