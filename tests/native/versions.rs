use crate::support::Scratch;

const OLD: &str =
    r#"{"Kitchen": {"Mugs": 11, "Kettles": 12, "Radios": 13}, "Electronics": {"Phones": 21, "Fax machines": 22}}"#;
const NEW: &str =
    r#"{"Kitchen": {"Cups": 11, "Kettles": 12, "Air fryers": 14}, "Electronics": {"Phones": 21, "Radios": 13}}"#;

#[test]
fn each_change_is_reported_and_what_was_learned_follows_the_id() {
    let scratch = Scratch::new();
    scratch.write("old.json", OLD);
    scratch.write("new.json", NEW);
    let expected = "renamed  Kitchen > Mugs  ->  Kitchen > Cups\nmoved    Kitchen > Radios  ->  Electronics > Radios\n\
                    added    Kitchen > Air fryers\nremoved  Electronics > Fax machines\n";
    assert_eq!(scratch.run("taxonomy old.json --diff new.json").0, expected);

    let brands = [("Zorvex", "11"), ("Quillam", "12"), ("Brandleby", "13"), ("Oxtrel", "21"), ("Vantiqo", "22")];
    let rows = (0..100).map(|at| format!("{} model {at},{}\n", brands[at % 5].0, brands[at % 5].1));
    scratch.write("rows.csv", format!("title,category\n{}", rows.collect::<String>()));
    for head in ["ttc", "flat"] {
        scratch.run(&format!("train rows.csv --taxonomy old.json -o old --head {head}"));
        scratch.run("build new.json --from old -o model");
        let ids = |title: &str| {
            let answer = scratch.json(&format!("suggest --json --model model --top 9 --title {title}"));
            Vec::from_iter(answer["suggestions"].as_array().unwrap().iter().map(|path| path["id"].clone()))
        };
        // A per-level head still sends a moved category's listings to its old parent.
        for (brand, id) in brands[..4].iter().filter(|(_, id)| head == "ttc" || *id != "13") {
            assert_eq!(ids(&format!("{brand}_model_700"))[0], *id, "{head}");
        }
        assert!(ids("Vantiqo_model_700").iter().all(|id| id != "22"));
        assert_eq!(ids("Air_fryer,_4_litres")[0], "14", "{head}");
    }
}
