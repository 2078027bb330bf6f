use std::fs;

use aislewise::internal::encoders::{Manifest, Part, noise};
use aislewise::internal::head::Memo;
use aislewise::{Cache, Classifier, Listing, Model, Options, Quality};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};

use crate::support::{SHOP, Scratch, parse};

/// Made-up brands, which say nothing to the encoders. `Home > Kitchen` and `Men` are parents.
const BRANDS: [(&str, &str); 5] = [
    ("Zorvex", "Men > Shoes"),
    ("Quillam", "Women > Shoes"),
    ("Brandleby", "Home > Kitchen > Kettles"),
    ("Oxtrel", "Men"),
    ("Vantiqo", "Gift cards"),
];

/// `train.csv` has 100 rows, and `test.csv` 20 others.
fn shop() -> Scratch {
    let scratch = Scratch::new();
    for (file, numbers) in [("train.csv", 0..100), ("test.csv", 100..120)] {
        let row = |number: usize| format!("{} model {number},{}\n", BRANDS[number % 5].0, BRANDS[number % 5].1);
        scratch.write(file, format!("title,category\n{}", numbers.map(row).collect::<String>()));
    }
    scratch
}

fn manifest(scratch: &Scratch, folder: &str) -> Manifest {
    Manifest::parse(scratch.read(&format!("{folder}/manifest.json")).as_bytes()).unwrap()
}

fn first(scratch: &Scratch, flags: &str) -> Value {
    scratch.json(&format!("suggest --json --model model {flags}"))["suggestions"][0]["id"].take()
}

#[test]
fn every_head_learns_brands_and_still_reaches_categories_with_no_rows() {
    let scratch = shop();
    assert!(scratch.json("eval test.csv --taxonomy shop.txt --json")["exact_match"].as_f64().unwrap() < 0.5);
    let heads =
        ["ttc", "flat --level-weights 2,1 --temperature 0.8", "ttc-published", "dhc", "dhc --ablation loss-only"];
    for head in heads {
        scratch.run(&format!("train train.csv --taxonomy shop.txt -o model --head {head}"));
        for decoding in ["exact", "levels", "greedy", "beam"] {
            let scores = scratch.json(&format!("eval test.csv --model model --json --decoding {decoding}"));
            assert_eq!(scores["exact_match"], 1.0, "{head}, {decoding}");
        }
        assert_eq!(first(&scratch, "--title Leather_corner_sofa"), "Home > Sofas", "{head}");
        assert_eq!(first(&scratch, "--photo mug.png"), "Home > Kitchen > Mugs", "{head}");
        assert_eq!(
            first(&scratch, "--title Zorvex_1 --within Women").as_str().map(|id| &id[..5]),
            Some("Women"),
            "{head}"
        );
    }
}

#[test]
fn the_taxonomy_can_come_from_the_rows_and_a_seed_repeats_a_run() {
    let scratch = shop();
    let head = |seed| {
        let (_, log) = scratch.run(&format!("train train.csv -o model --seed {seed}"));
        assert!(log.contains("On 100 rows that were set aside: 100.0% right") && log.contains("8 categories"), "{log}");
        manifest(&scratch, "model").parts[&Part::Learned].clone()
    };
    let [first, again, other] = [1, 1, 2].map(head);
    assert!(first == again && first != other);
}

#[test]
fn equal_titles_stay_on_one_side_so_labels_that_are_noise_look_like_noise() {
    let scratch = Scratch::new();
    let labels = noise(1, 60, 5.0);
    let row = |at: usize| format!("Lot {},{}\n", at % 60 * 7919, BRANDS[labels[at % 60].abs() as usize].1);
    scratch.write("train.csv", format!("title,category\n{}", (0..300).map(row).collect::<String>()));
    let (_, log) = scratch.run("train train.csv -o model");
    let right: f32 = log.split("set aside: ").nth(1).unwrap().split('%').next().unwrap().parse().unwrap();
    assert!(right < 45.0, "{log}");
    assert_eq!(scratch.json("suggest --json --model model --title Lot_5")["confident"], Value::Null);
}

#[test]
fn a_few_rows_leave_the_names_in_charge_and_a_missing_photo_costs_only_itself() {
    let scratch = Scratch::new();
    let rows =
        "title,photo,category\nBrogues,gone.jpg,Men > Shoes\n,mug.png,Home > Kitchen > Mugs\n,,Books > Books\nHat,,\n";
    scratch.write("few.csv", rows);
    let (_, log) = scratch.run("train few.csv --taxonomy shop.txt -o model");
    for line in [
        "few.csv, row 2: cannot read gone.jpg",
        "Fitted 2 rows",
        "could not be read: 1",
        "no category: 1",
        "no photo: 1",
    ] {
        assert!(log.contains(line), "{line}: {log}");
    }
    for (title, id) in [("Electric_kettle", "Home > Kitchen > Kettles"), ("Summer_dress", "Women > Dresses")] {
        assert_eq!(first(&scratch, &format!("--title {title}")), id);
    }
}

#[test]
fn a_failed_run_names_the_row_and_leaves_the_earlier_model() {
    let scratch = shop();
    scratch.run("build shop.txt -o model");
    let before = scratch.read("model/manifest.json");
    scratch.write("bad.csv", "title,category\nBoots,Men > Shoes\nClogs,Men > Shose\n");
    scratch.write("blank.csv", "title,category\n,Men > Shoes\n");
    scratch.fails("train bad.csv --taxonomy shop.txt -o model", &["bad.csv, row 3", "did you mean \"Men > Shoes\""]);
    scratch.fails("train blank.csv -o model", &["no labelled row has a title or a photo"]);
    scratch.fails("train train.csv -o model --temperature 2", &["for the other heads"]);
    scratch.fails("train train.csv -o model --head flat --ablation loss-only", &["only for the dhc head"]);
    scratch.fails("train train.csv -o shop.txt", &["shop.txt: it is a file"]);
    assert_eq!(scratch.read("model/manifest.json"), before);
    assert_eq!(first(&scratch, "--title Kettle"), "Home > Kitchen > Kettles");
}

#[test]
fn vectors_are_encoded_once_and_a_damaged_cache_costs_only_time() {
    let scratch = shop();
    scratch.run("build shop.txt -o model");
    let eval = || {
        let mut command = scratch.command("eval test.csv --model model --json");
        command.env("AISLEWISE_CACHE", scratch.path("cache")).output().unwrap().stdout
    };
    let scores = eval();
    let file = fs::read_dir(scratch.path("cache/vectors")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&file).unwrap();
    let with_flips = whole.iter().enumerate().map(|(at, byte)| if at % 1000 == 999 { !byte } else { *byte });
    for content in [with_flips.collect(), whole[..whole.len() / 2].to_vec(), b"junk".to_vec(), whole] {
        fs::write(&file, content).unwrap();
        assert!(!scores.is_empty() && eval() == scores);
        assert_eq!(Memo::open(file.clone()).count(), 20);
    }

    // It is the cache that answers: other vectors in it give other scores.
    let key = |number: usize| blake3::hash(format!("{} model {number}", BRANDS[number % 5].0).as_bytes());
    Memo::open(file).put_all((100..120).map(|number| (key(number).as_bytes()[..16].to_vec(), noise(1, 384, 0.1))));
    assert_ne!(eval(), scores);
}

#[test]
fn heads_train_on_another_backbones_vectors() {
    let scratch = Scratch::new();
    for (name, rows) in [("train", 0..100_u32), ("test", 100..120)] {
        let vector = |row: u32| {
            Vec::from_iter(noise(row % 5 + 1, 10, 30.0).iter().zip(noise(row + 9, 10, 5.0)).map(|(a, b)| a + b))
        };
        let values: Vec<f32> = rows.clone().flat_map(vector).collect();
        let view = TensorView::new(Dtype::F32, vec![rows.len(), 10], bytemuck::cast_slice(&values)).unwrap();
        scratch.write(&format!("{name}.safetensors"), safetensors::serialize([("any", view)], None).unwrap());
        scratch.write(
            &format!("{name}.csv"),
            format!("category\n{}\n", Vec::from_iter(rows.map(|row| BRANDS[row as usize % 5].1)).join("\n")),
        );
    }
    scratch.run("train train.csv --features train.safetensors -o model");
    assert_eq!(scratch.json("eval test.csv --features test.safetensors --model model --json")["exact_match"], 1.0);
    assert_eq!(Vec::from_iter(manifest(&scratch, "model").parts.into_keys()), [Part::Taxonomy, Part::Learned]);
    scratch.fails("eval test.csv --features train.safetensors --model model", &["100 rows and the catalogue 20"]);
    scratch.fails("suggest --title Mug --model model", &["reads features of 10 values"]);
}

#[test]
fn adapters_change_the_encoder_and_lower_its_loss() {
    let scratch = shop();
    // Only the order of the words tells the category, which the untuned encoder barely sees.
    let row = |at: usize| {
        format!("{} {} {},{}\n", BRANDS[at % 5].0, BRANDS[at / 5 % 5].0, BRANDS[at / 25].0, BRANDS[at % 5].1)
    };
    scratch.write("train.csv", format!("title,category\n{}", (0..125).map(row).collect::<String>()));
    scratch.run("train train.csv --quality compact -o frozen");
    let (_, log) = scratch.run("train train.csv -o model --quality compact --lora text");
    let loss =
        |epoch| log.split(&format!("epoch {epoch}: ")).nth(1).unwrap().lines().next().unwrap().parse::<f32>().unwrap();
    assert!(loss(2) < loss(1), "{log}");
    let [frozen, tuned] = ["frozen", "model"].map(|folder| manifest(&scratch, folder).parts);
    assert!(frozen[&Part::Photo] == tuned[&Part::Photo]);
    assert!(
        frozen[&Part::SmallText] != tuned[&Part::SmallText]
            && frozen[&Part::SmallTextNames] != tuned[&Part::SmallTextNames]
    );
    assert_eq!(scratch.json("eval test.csv --model model --json")["exact_match"], 1.0);
}

#[test]
fn a_report_compares_models_and_keeps_users_text_as_text() {
    let scratch = shop();
    scratch.run("train train.csv --taxonomy shop.txt -o model");
    scratch.run("build shop.txt -o names");
    scratch.write("test.csv", scratch.read("test.csv") + "Zorvex model 5 <i>,Gift cards\n");
    let scores = scratch.json("eval test.csv --model names --model model --json --report report.html");
    let trained = &scores["models"][1];
    assert_eq!((&trained["model"], (21.0 * trained["exact_match"].as_f64().unwrap()).round()), (&json!("model"), 20.0));
    let report = scratch.read("report.html");
    assert!(report.contains("<td>22</td><td>Zorvex model 5 &lt;i&gt;</td><td>Gift cards</td><td>Men &gt; Shoes</td>"));
    assert!(report.contains("Gains over names") && report.matches("<svg").count() == 5);
    assert!(!report.contains("<i>") && !report.contains("<script") && !report.contains("http"));
}

#[test]
fn labels_that_do_not_match_the_listings_are_an_error() {
    let (cache, options) = (Cache::new().unwrap(), Options::default());
    let model = || Model::from_names(parse(SHOP), Some(Quality::Compact), cache.clone()).unwrap();
    let listings = ["Mug", "Hat"].map(|title| Listing { title: Some(title.into()), ..Listing::default() });
    let cases = [(&["Men"][..], "2 listings, and labels for 1"), (&[], "for 0"), (&["Men", "Hats"], "index 1")];
    for (labels, expected) in cases {
        let trained = model().train(&listings, labels).map(drop);
        for outcome in [trained, Classifier::new(model()).evaluate(&listings, labels, &options).map(drop)] {
            assert!(outcome.unwrap_err().to_string().contains(expected), "{expected}");
        }
    }
}
