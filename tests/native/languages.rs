use aislewise::{Cache, Model, Quality};
use serde_json::json;

use crate::support::{SHOP, Scratch, parse};

const SPANISH: &str = "title,category\nSofá de terciopelo,Home > Sofas\nHervidor eléctrico con filtro,Home > Kitchen > Kettles\n\
    Vestido largo de fiesta,Women > Dresses\nTaza de cerámica,Home > Kitchen > Mugs\n";

#[test]
fn names_that_are_not_english_get_the_best_quality() {
    let quality = |tree: &str| {
        Model::from_names(parse(&tree.replace(", ", "\n")), None, Cache::new().unwrap()).unwrap().quality()
    };
    assert_eq!(quality(SHOP), Quality::Compact);
    let trees = [
        "Ropa > Vestidos, Ropa > Zapatos, Hogar > Muebles, Cocina > Tazas, Juguetes",
        "Kleidung > Schuhe, Küche > Tassen, Küche > Wasserkocher, Spielzeug",
        "Vêtements > Chaussures, Maison > Meubles, Maison > Vaisselle, Jouets, Vélos",
        "Roupas > Calçados, Casa > Móveis, Cozinha > Canecas, Brinquedos",
        "Abbigliamento > Scarpe, Casa > Divani, Cucina > Tazze, Giocattoli",
        "家具 > ソファ, 家電, おもちゃ",
    ];
    trees.iter().for_each(|tree| assert_eq!(quality(tree), Quality::Best, "{tree}"));
}

#[test]
fn so_do_titles_and_a_compact_model_says_that_it_cannot_read_them() {
    let scratch = Scratch::new();
    scratch.write("rows.csv", SPANISH);
    assert!(scratch.run("train rows.csv --taxonomy shop.txt -o trained").1.contains("Wrote a best model"));
    assert_eq!(scratch.json("eval rows.csv --taxonomy shop.txt --json")["exact_match"], json!(1.0));
    scratch.run("build shop.txt -o compact");
    for command in ["eval rows.csv --model compact", "classify rows.csv --model compact -o out.csv"] {
        assert!(scratch.run(command).1.contains("the titles do not look English"), "{command}");
    }
    scratch.write("tienda.txt", "Zapatos\nMuebles\nJuguetes\nSartenes\n");
    assert!(scratch.run("build tienda.txt --quality compact -o tienda").1.contains("names do not look English"));
}

#[test]
fn another_script_is_read_with_its_vocabulary_and_a_folder_carries_that() {
    let scratch = Scratch::new();
    let answer = scratch.json("suggest --taxonomy shop.txt --json --title 電気ケトル");
    assert_eq!(
        (&answer["suggestions"][0]["id"], &answer["warnings"]),
        (&json!("Home > Kitchen > Kettles"), &json!([]))
    );

    scratch.write("tree.txt", "家具 > ソファ\n家具 > 机\n衣類 > 靴\n自転車\n");
    scratch.run("build tree.txt -o model");
    assert!(scratch.read("model/manifest.json").contains("chinese_japanese"));
    assert_eq!(
        scratch.json("suggest --model model --json --title ナイキのスニーカー")["suggestions"][0]["id"],
        "衣類 > 靴"
    );
    let answer = scratch.json("suggest --model model --json --title Велосипед");
    assert!(answer["confident"].is_null() && answer["warnings"][0].as_str().unwrap().contains("script"));
}
