//! Each platform's export is read as the platform means it, and filled so that it imports.

use aislewise::Taxonomy;
use aislewise::internal::files::{Catalogue, Columns, DIALECTS, Format, Placement};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{cells, filled, open, parse, read, seeded};

/// How a platform writes a catalogue, stated apart from the code that reads it.
struct Platform {
    dialect: &'static str,
    header: &'static str,
    /// A product's rows. `{n}` is its number, and `{category}` its cell.
    rows: &'static [&'static str],
    column: &'static str,
    id: fn(usize) -> String,
    /// The cell for a category's names and id, unless the platform has no way to write it.
    cell: fn(&[&str], &str) -> Option<String>,
}

fn escaped(names: &[&str], separator: &str, joint: &str) -> String {
    Vec::from_iter(names.iter().map(|name| name.replace(separator, &format!("\\{separator}")))).join(joint)
}

fn lack(names: &[&str], characters: &[char]) -> bool {
    !names.concat().contains(characters)
}

const NUMBER: fn(usize) -> String = |number| (1_000_000 + number).to_string();
const ID: fn(&[&str], &str) -> Option<String> = |_, id| Some(id.into());
const WOOCOMMERCE: Platform = Platform {
    dialect: "WooCommerce",
    header: "ID,Type,Name,Categories",
    rows: &["{n},variable,P{n},{category}", "9{n},\"variation, virtual\",P{n} - Red,"],
    column: "Categories",
    id: NUMBER,
    cell: |names, _| Some(escaped(names, ",", " > ")),
};

const PLATFORMS: [Platform; 19] = [
    Platform {
        dialect: "Shopify",
        header: "Handle,Title,Product Category,Image Src",
        rows: &["p{n},P{n},{category},a.jpg", "p{n},,,b.jpg"],
        column: "Product Category",
        id: |number| format!("gid://shopify/TaxonomyCategory/xx-{number}"),
        cell: |names, _| Some(names.join(" > ")),
    },
    WOOCOMMERCE,
    Platform { header: "ID,Typ,Name,Kategorien", column: "Kategorien", ..WOOCOMMERCE },
    Platform { header: "ID,Type,Nom,Catégories", column: "Catégories", ..WOOCOMMERCE },
    Platform { header: "ID,Tipo,Nombre,Categorías", column: "Categorías", ..WOOCOMMERCE },
    Platform { header: "ID,Tipo,Nome,Categorie", column: "Categorie", ..WOOCOMMERCE },
    Platform { header: "ID,Type,Naam,Categorieën", column: "Categorieën", ..WOOCOMMERCE },
    Platform { header: "ID,Tipo,Nome,Categorias", column: "Categorias", ..WOOCOMMERCE },
    Platform { header: "Identyfikator,Rodzaj,Nazwa,Kategorie", column: "Kategorie", ..WOOCOMMERCE },
    Platform { header: "ID,Тип,Имя,Категории", column: "Категории", ..WOOCOMMERCE },
    Platform {
        dialect: "Magento",
        header: "sku,store_view_code,product_type,categories,name",
        rows: &["s{n},,simple,{category},P{n}", "s{n},de,simple,,Q{n}"],
        column: "categories",
        id: NUMBER,
        cell: |names, _| lack(names, &[',']).then(|| format!("Default Category/{}", escaped(names, "/", "/"))),
    },
    Platform {
        dialect: "BigCommerce",
        header: "Item,ID,Name,Type,SKU,Categories",
        rows: &["Product,{n},P{n},physical,s{n},{category}", "Variant,9{n},,,s{n}-red,", "Image,8{n},,,,"],
        column: "Categories",
        id: NUMBER,
        cell: ID,
    },
    Platform {
        dialect: "BigCommerce legacy",
        header: "Item Type,Product Name,Product Type,Product Code/SKU,Category",
        rows: &["Product,P{n},P,s{n},{category}", "  SKU,[S]Colour=Red,,s{n}-red,"],
        column: "Category",
        id: NUMBER,
        cell: |names, _| Some(escaped(names, "/", "/")),
    },
    Platform {
        dialect: "PrestaShop",
        header: "Product ID,Name *,\"Categories (x,y,z...)\"",
        rows: &["{n},P{n},{category}"],
        column: "Categories (x,y,z...)",
        id: NUMBER,
        cell: |names, _| lack(names, &[',', '/']).then(|| names.join("/")),
    },
    Platform {
        dialect: "Wix",
        header: "handleId,fieldType,name,collection",
        rows: &["p{n},Product,P{n},{category}", "p{n},Variant,,"],
        column: "collection",
        id: NUMBER,
        cell: |names, _| names.last().map(ToString::to_string),
    },
    Platform {
        dialect: "Wix V3",
        header: "handle,fieldType,name,categorySlugs,media",
        rows: &["p{n},PRODUCT,P{n},{category},", "p{n},VARIANT,,,", "p{n},MEDIA,,,a.jpg"],
        column: "categorySlugs",
        id: NUMBER,
        cell: |names, _| {
            Some(
                Vec::from_iter(names.last()?.split([',', '/', '"', ' ', '&']).filter(|it| !it.is_empty()))
                    .join("-")
                    .to_lowercase(),
            )
        },
    },
    Platform {
        dialect: "Square",
        header: "Token,Item Name,Variation Name,Categories",
        rows: &["a{n},P{n},Small,{category}", "b{n},P{n},Large,{category}"],
        column: "Categories",
        id: NUMBER,
        cell: |names, _| lack(names, &[',']).then(|| names.join(" > ")),
    },
    Platform {
        dialect: "Medusa",
        header: "Product Handle,Product Title,Product Category 1,Product Category 2,Variant Title",
        rows: &["p{n},P{n},{category},,Blue", "p{n},P{n},,,Red"],
        column: "Product Category 1",
        id: |number| format!("pcat_{number}"),
        cell: ID,
    },
    Platform {
        dialect: "Amazon",
        header: "TemplateType=fptcustom,Version=1,,\nProduct Type,Seller SKU,Product Name,Recommended Browse Nodes\n\
                 feed_product_type,item_sku,item_name,recommended_browse_nodes",
        rows: &["mug,s{n},P{n},{category}"],
        column: "recommended_browse_nodes",
        id: NUMBER,
        cell: ID,
    },
];

impl Platform {
    fn export(&self, cells: &[String]) -> String {
        let quoted = |cell: &String| {
            if cell.contains([',', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.clone() }
        };
        let rows = cells.iter().enumerate().flat_map(|(at, cell)| {
            self.rows.iter().map(move |row| row.replace("{n}", &at.to_string()).replace("{category}", &quoted(cell)))
        });
        [self.header.to_owned()].into_iter().chain(rows).map(|row| row + "\r\n").collect()
    }

    /// Names are numbered, so that a platform which knows only names can tell them apart.
    fn tree(&self, shape: &[(String, usize)]) -> Taxonomy {
        let node = |((marks, parent), at): (&(String, usize), usize)| -> Value {
            let parent = (parent % (at + 1)).checked_sub(1).map(self.id);
            json!({ "id": (self.id)(at), "name": format!("N{marks}{at}"), "parent_id": parent })
        };
        parse(&Value::from_iter(shape.iter().zip(0..).map(node)).to_string())
    }
}

#[test]
fn every_dialect_is_tested_and_documented() {
    let page = include_str!("../../docs/catalogues.md");
    for dialect in &DIALECTS {
        assert!(PLATFORMS.iter().any(|platform| platform.dialect == dialect.name), "{}", dialect.name);
        assert!(page.contains(&format!("\n| {} |", dialect.name)), "{}", dialect.name);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..seeded() })]

    #[test]
    fn a_filled_export_is_what_the_platform_would_have_written(
        shape in prop::collection::vec(("[aé,/\"& ]{0,3}", any::<usize>()), 1..10),
        products in prop::collection::vec((any::<usize>(), any::<bool>()), 1..8),
    ) {
        for platform in &PLATFORMS {
            let tree = platform.tree(&shape);
            let category = |pick: usize| tree.selectable()[pick % tree.selectable().len()];
            let cell = |pick| (platform.cell)(&tree.path_names(category(pick)), &tree.categories()[category(pick)].id);
            let export = |only_known: bool| {
                let cells = products.iter().map(|&(pick, is_known)| cell(pick).filter(|_| is_known || !only_known));
                platform.export(&Vec::from_iter(cells.map(Option::unwrap_or_default)))
            };
            let catalogue = open(export(true)).unwrap();
            prop_assert!(catalogue.describe().ends_with(&format!("dialect: {}", platform.dialect)), "{}", catalogue.describe());

            let placements: Vec<_> = products.iter().map(|&(pick, _)| Placement::chosen(category(pick))).collect();
            let (output, review, _) = filled(export(true).as_bytes(), &tree.to_json(), platform.column, &placements).unwrap();
            prop_assert_eq!(str::from_utf8(&output).unwrap(), export(false));
            prop_assert_eq!(review.len() - 1, products.iter().filter(|(pick, _)| cell(*pick).is_none()).count());

            let (catalogue, mut expected) = (open(&output).unwrap(), Vec::new());
            let labelling = catalogue.labelling(&tree).unwrap();
            let found = catalogue.products().unwrap().map(|product| labelling.categories(&product.unwrap()));
            expected.extend(products.iter().map(|&(pick, _)| Ok(Vec::from_iter(cell(pick).map(|_| category(pick))))));
            prop_assert_eq!(found.collect::<Vec<_>>(), expected, "{}", platform.dialect);
        }
    }
}

const TREE: &str =
    "1 - Home\n2 - Home > Cups\n3 - Home > Pots, Pans\n4 - Sound > Hi/Fi\n5 - Men > Shoes\n6 - Women > Shoes\n";

#[test]
fn cells_mean_what_their_platform_does() {
    let magento = "sku,store_view_code,name,categories\n1,,A,";
    let cases = [
        ("Typ,Name,Kategorien\nsimple,A,Unkategorisiert", ""),
        ("Type,Name,Categories\nsimple,A,\"Home > Pots, Pans, Men > Shoes\"", "Home > Pots, Pans + Men > Shoes"),
        (&format!("{magento}\"Default Category,Default Category/Home,Default Category/Home/Cups\""), "Home > Cups"),
        (&format!("{magento}\"Shop/Home/Pots, Pans,Shop/Sound/Hi\\/Fi\""), "Home > Pots, Pans + Sound > Hi/Fi"),
        ("Name *;Categories (x,y,z...)\nA;Accueil,Women,Shoes", "Women > Shoes"),
        ("Name *;Categories (x,y,z...)\nA;2,5", "Home > Cups + Men > Shoes"),
        ("Item,Name,Categories\nProduct,A,2;4", "Home > Cups + Sound > Hi/Fi"),
        ("handleId,fieldType,name,collection\na,Product,A,Cups;Hi/Fi", "Home > Cups + Sound > Hi/Fi"),
        (
            "Item Name,Variation Name,Categories\nA,,\"Cups (A1B2C3D4E5F6G7H8J9K0L1M2), Men > Shoes\"",
            "Home > Cups + Men > Shoes",
        ),
        ("Product Handle,Product Title,Product Category 1,Product Category 2\na,A,2,5", "Home > Cups + Men > Shoes"),
    ];
    for (export, expected) in cases {
        assert_eq!(read(&open(export).unwrap(), Some(TREE)).unwrap(), expected, "{export}");
    }
    let shopify = open("Handle,Title,Product Category\na,A,xx-1\n").unwrap();
    assert_eq!(read(&shopify, Some("gid://shopify/TaxonomyCategory/xx-1 : Home > Cups")).unwrap(), "Home > Cups");
    let namesake = read(&open("handleId,fieldType,name,collection\na,Product,A,Shoes").unwrap(), Some(TREE));
    assert!(namesake.unwrap_err().contains("several categories are named \"Shoes\""));
}

#[test]
fn magentos_root_is_no_category_and_is_written_as_the_file_has_it() {
    let export = "sku,store_view_code,name,categories\n1,,A,\"Shop/Home/Pots, Pans,Shop/Home\"\n2,,B,Shop\n";
    assert_eq!(read(&open(export).unwrap(), None).unwrap(), "Home > Pots, Pans; ");
    for tree in ["Home > Cups", "Shop > Home > Cups"] {
        let cups = Placement::chosen(parse(tree).categories().len() - 1);
        let (output, ..) = filled(export.as_bytes(), tree, "categories", &[cups]).unwrap();
        assert_eq!(output, export.replace("B,Shop", "B,Shop/Home/Cups").as_bytes());
    }
}

#[test]
fn a_name_that_the_platform_would_split_goes_to_review_unless_it_is_told_another_separator() {
    let export = "sku,store_view_code,name,categories\n1,,A,\n";
    let (output, review, summary) = filled(export.as_bytes(), TREE, "categories", &[Placement::chosen(2)]).unwrap();
    assert!(output == export.as_bytes() && review[1][12].contains("misread") && summary.ends_with("cannot spell: 1"));

    let columns = Columns { list_separator: Some("|".into()), ..Columns::default() };
    let (catalogue, mut output, mut review) =
        (Catalogue::parse(export.as_bytes(), "rows", &columns).unwrap(), vec![], vec![]);
    let placements = &mut [Ok(Placement::chosen(2))].into_iter();
    catalogue.write_filled(&parse(TREE), placements, "categories", Format::Same, [&mut output, &mut review]).unwrap();
    assert!(output.ends_with(b"A,\"Default Category/Home/Pots, Pans\"\n") && cells(&review, 0).len() == 1);
}

#[test]
fn a_column_of_ids_takes_only_a_tree_that_has_such_ids() {
    for (export, column) in [
        ("Item,Name,Categories\nProduct,A,", "Categories"),
        ("Product Handle,Product Title,Product Category 1\n", "Product Category 1"),
    ] {
        let error = open(export).unwrap().check_fill(&parse("Home > Cups"), column).unwrap_err();
        assert!(error.to_string().contains("pass that file as --taxonomy"), "{error}");
    }
}

#[test]
fn the_first_photo_is_found_wherever_the_platform_keeps_it() {
    let cases = [
        (
            "Item,Name,Internal Image URL (Export),Image URL (Import)\nProduct,A,,\nVariant,,,\nImage,,,a.jpg\nImage,,b.jpg,",
            Some("a.jpg"),
        ),
        (
            "handleId,fieldType,name,productImageUrl\na,Product,A,a~mv2.jpg;b.jpg",
            Some("https://static.wixstatic.com/media/a~mv2.jpg"),
        ),
        ("sku,store_view_code,name,base_image\n1,,A,/a/b/ab.jpg", Some("a/b/ab.jpg")),
        ("sku,store_view_code,name,base_image\n1,,A,no_selection", None),
        ("Type,Name,Images\nsimple,A,\"https://shop.test/1, https://shop.test/2\"", Some("https://shop.test/1")),
        ("name,images\nA,\"cup, red.JPG,b.jpg\"", Some("cup, red.JPG")),
        ("name,image\nA,\"https://shop.test/w_9,h_9/a.jpg\"", Some("https://shop.test/w_9,h_9/a.jpg")),
        (r#"[{"title": "A", "images": [{"id": 1, "src": "a.jpg"}]}]"#, Some("a.jpg")),
    ];
    for (export, expected) in cases {
        let catalogue = open(export).unwrap();
        assert_eq!(catalogue.products().unwrap().next().unwrap().unwrap().photo.as_deref(), expected, "{export}");
    }
}

#[test]
fn a_dialect_needs_columns_that_only_it_has_or_to_be_named() {
    let export = "name,images,type,categories\nTea,,green,\"Food, Drink > Tea\"\n";
    assert_eq!(read(&open(export).unwrap(), None).unwrap(), "Food, Drink > Tea");
    let named = |dialect: &str| {
        Catalogue::parse(export.as_bytes(), "rows", &Columns { dialect: Some(dialect.into()), ..Columns::default() })
    };
    assert_eq!(read(&named("woocommerce").unwrap(), None).unwrap(), "Drink > Tea + Food");
    assert!(named("woo").map(drop).unwrap_err().to_string().contains("choose one of wix-v3, wix, shopify"));
    assert_eq!(read(&open("Handle,Title,Product Category,category\na,A,Toys,Mine").unwrap(), None).unwrap(), "Mine");
    assert!(open("sku,store_view_code,product_type,name\n").unwrap().describe().contains("no categories"));
}
