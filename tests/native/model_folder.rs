use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;

use aislewise::Model;
use aislewise::internal::encoders::{Manifest, Part};

use crate::support::Scratch;

fn build(scratch: &Scratch, taxonomy: &str) -> Manifest {
    scratch.run(&format!("build {taxonomy} -o model"));
    Manifest::parse(scratch.read("model/manifest.json").as_bytes()).unwrap()
}

#[test]
fn a_built_model_answers_as_its_taxonomy_does_without_the_cache() {
    let scratch = Scratch::new();
    let manifest = build(&scratch, "shop.txt");
    assert!(!manifest.parts.contains_key(&Part::LargeText) && manifest.files().all(|file| file.bytes < 20_000_000));
    let listing = "suggest --title Red_cup --photo mug.png --json";
    let built = scratch
        .command(&format!("{listing} --model model"))
        .env("AISLEWISE_CACHE", scratch.path("none"))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8(built.stdout).unwrap(), scratch.run(&format!("{listing} --taxonomy shop.txt")).0);
    assert!(!scratch.path("none").exists());
}

#[test]
fn a_models_files_stay_until_the_build_after_next_and_others_files_for_ever() {
    let scratch = Scratch::new();
    let first = build(&scratch, "shop.txt");
    let others = ["notes.txt", "0123456789abcdef0123456789abcdef.bin", ".notes.backup"];
    for name in others.into_iter().chain([".manifest.json.a1B2c3"]) {
        scratch.write(&format!("model/{name}"), "mine");
    }
    let assert_holds = |models: [&Manifest; 2]| {
        let names = models.into_iter().flat_map(Manifest::files).map(|file| file.name.as_str());
        let expected = BTreeSet::from_iter(names.chain(others).chain(["manifest.json"]).map(OsString::from));
        let entries = fs::read_dir(scratch.path("model")).unwrap();
        assert_eq!(BTreeSet::from_iter(entries.map(|entry| entry.unwrap().file_name())), expected);
    };
    scratch.write("second.txt", "Mugs\nKettles\n");
    scratch.write("third.txt", "Mugs\nSofas\n");
    let second = build(&scratch, "second.txt");
    assert_eq!(first.parts[&Part::Photo], second.parts[&Part::Photo]);
    assert_holds([&first, &second]);
    assert_holds([&second, &build(&scratch, "third.txt")]);

    scratch.write("model/manifest.json", r#"{"name": "My app"}"#);
    scratch.fails("build shop.txt -o model", &["choose another folder"]);
    assert!(scratch.read("model/manifest.json").contains("My app"));
}

#[test]
fn builds_into_one_folder_at_once_leave_a_whole_model() {
    let scratch = Scratch::new();
    let models = ["Mugs", "Kettles", "Sofas"].map(|name| {
        scratch.write("tree.txt", format!("Hats\n{name}\n"));
        scratch.run(&format!("build tree.txt -o {name}"));
        Model::open(&scratch.path(name)).unwrap()
    });
    let folder = scratch.path("model");
    for _ in 0..12 {
        std::thread::scope(|scope| models.iter().for_each(|model| drop(scope.spawn(|| model.save(&folder).unwrap()))));
        let manifest = Manifest::parse(scratch.read("model/manifest.json").as_bytes()).unwrap();
        assert!(manifest.files().all(|file| folder.join(&file.name).exists()));
    }
}

#[test]
fn a_damaged_or_newer_folder_gets_an_error_that_says_what_to_do() {
    let scratch = Scratch::new();
    let manifest = build(&scratch, "shop.txt");
    let (suggest, json) = ("suggest --title Mug --model model", scratch.read("model/manifest.json"));
    let [names, taxonomy] = [Part::SmallTextNames, Part::Taxonomy].map(|part| &manifest.parts[&part][0].name);
    let manifests = [
        (r#"{"format": 99, "anything": []}"#.to_owned(), "upgrade aislewise"),
        (json[..100].to_owned(), "not an aislewise manifest"),
        (json.replace(names, "../shop.txt"), "not a content hash"),
        (json.replace(r#""quality": "compact""#, r#""quality": "best""#), "no files for LargeText"),
        (
            json.replace("small_text_names", "swap")
                .replace("photo_names", "small_text_names")
                .replace("swap", "photo_names"),
            "build the model again",
        ),
    ];
    for (damaged, expected) in manifests {
        scratch.write("model/manifest.json", damaged);
        scratch.fails(suggest, &[expected]);
    }
    scratch.write("model/manifest.json", json);
    let mut bytes = fs::read(scratch.path("model").join(names)).unwrap();
    bytes[50] ^= 1;
    scratch.write(&format!("model/{names}"), bytes);
    scratch.fails(suggest, &[names, "checksum", "build the model again"]);
    fs::remove_file(scratch.path("model").join(taxonomy)).unwrap();
    scratch.fails(suggest, &[taxonomy, "build the model again"]);
    scratch.fails("suggest --title Mug --model nowhere", &["nowhere/manifest.json", "aislewise build"]);
}
