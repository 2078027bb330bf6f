//! The platforms whose exports are read and filled. A file takes the first whose signs it has.

use super::dialect::{Dialect, Form, Notation, Rows, Tree};
use crate::Taxonomy;

/// Every known dialect.
pub static DIALECTS: [Dialect; 11] = [
    Dialect {
        name: "Wix V3",
        signs: &["handle", "fieldtype"],
        id: "handle",
        title: "name",
        description: "plaindescription",
        photos: "media",
        category: "categoryslugs",
        photo_base: Some(WIX_MEDIA),
        rows: Rows { kind: "fieldtype", parts: "variant media", photos: "media", ..Rows::APART },
        notation: Notation { list: Some(";"), forms: &[Form::Slug], ..Notation::ARROWS },
        ..Dialect::NONE
    },
    Dialect {
        name: "Wix",
        signs: &["handleid", "fieldtype productimageurl collection"],
        id: "handleid",
        title: "name",
        description: "description",
        photos: "productimageurl",
        category: "collection",
        photo_base: Some(WIX_MEDIA),
        rows: Rows { kind: "fieldtype", parts: "variant choice", ..Rows::APART },
        notation: Notation { list: Some(";"), forms: &[Form::Name, Form::Path], ..Notation::ARROWS },
        ..Dialect::NONE
    },
    Dialect {
        name: "Shopify",
        signs: &["handle urlhandle", "productcategory imagesrc productimageurl option1name variantsku vendor"],
        id: "handle urlhandle",
        title: "title",
        description: "bodyhtml description",
        photos: "imagesrc productimageurl",
        category: "productcategory",
        rows: Rows { shared: "handle urlhandle", ..Rows::APART },
        notation: Notation { tree: Some(SHOPIFYS_TREE), ..Notation::ARROWS },
        ..Dialect::NONE
    },
    Dialect {
        name: "Magento",
        signs: &["sku", "storeviewcode attributesetcode productwebsites productonline"],
        id: "sku",
        title: "name",
        description: "description shortdescription",
        photos: "baseimage smallimage thumbnailimage",
        category: "categories",
        misleading: "producttype",
        photo_base: Some(""),
        no_photo: "noselection",
        rows: Rows { shared: "sku", kind: "producttype", products: "simple configurable", ..Rows::APART },
        notation: Notation {
            path: Some("/"),
            list: Some(","),
            escapes: &[("/", "\\/")],
            roots: &["Default Category"],
            needs_root: true,
            ..Notation::ARROWS
        },
        ..Dialect::NONE
    },
    Dialect {
        name: "BigCommerce",
        signs: &["item", "internalimageurlexport imageurlimport imageisthumbnail inventorytracking"],
        id: "id sku",
        title: "name",
        description: "description",
        photos: "internalimageurlexport imageurlimport",
        category: "categories",
        rows: Rows { kind: "item", products: "product", parts: "variant image video", photos: "image", ..Rows::APART },
        notation: Notation { list: Some(";"), forms: &[Form::Id], tree: Some(NUMBERED_TREE), ..Notation::ARROWS },
        ..Dialect::NONE
    },
    Dialect {
        name: "BigCommerce legacy",
        signs: &["itemtype", "productcodesku productimagefile1 productimageurl1 optionset"],
        id: "productid productcodesku",
        title: "productname",
        description: "productdescription",
        photos: "productimageurl1 productimagefile1",
        category: "category",
        misleading: "producttype",
        rows: Rows { kind: "itemtype", parts: "sku rule", ..Rows::APART },
        notation: Notation { path: Some("/"), list: Some(";"), escapes: &[("/", "\\/")], ..Notation::ARROWS },
        ..Dialect::NONE
    },
    Dialect {
        name: "PrestaShop",
        signs: &["categoriesxyz catégoriesxyz categoríasxyz kategorienxyz categoriexyz kategoriexyz imageurlsxyz"],
        id: "productid id reference",
        title: "name nom nombre nome nazwa",
        description: "description summary",
        photos: "imageurlsxyz urldesimagesxyzetc urldesimagesxyz",
        category: "categoriesxyz catégoriesxyz categoríasxyz kategorienxyz categoriexyz kategoriexyz",
        notation: Notation {
            path: Some("/"),
            list: Some(","),
            forms: &[Form::Path, Form::Name, Form::Id],
            roots: &["Home", "Accueil", "Inicio", "Startseite", "Strona główna"],
            ..Notation::ARROWS
        },
        ..Dialect::NONE
    },
    Dialect {
        name: "Square",
        signs: &["itemname", "variationname reportingcategory"],
        id: "token sku",
        title: "itemname",
        description: "description",
        category: "categories reportingcategory",
        rows: Rows { shared: "itemname", repeat_category: true, ..Rows::APART },
        notation: Notation { list: Some(","), forms: &[Form::Path, Form::Name], has_tokens: true, ..Notation::ARROWS },
        ..Dialect::NONE
    },
    Dialect {
        name: "Medusa",
        signs: &["producthandle", "producttitle", "productthumbnail productcategory1 varianttitle variantsku"],
        id: "producthandle",
        title: "producttitle",
        description: "productdescription",
        photos: "productthumbnail productimage1 image1url",
        category: "productcategory",
        misleading: "producttype",
        rows: Rows { shared: "producthandle", ..Rows::APART },
        notation: Notation { forms: &[Form::Id], tree: Some(MEDUSAS_TREE), ..Notation::ARROWS },
        ..Dialect::NONE
    },
    Dialect {
        name: "Amazon",
        // These are in the last of a flat file's three header rows.
        signs: &["itemsku", "feedproducttype recommendedbrowsenodes recommendedbrowsenodes1 externalproductid"],
        id: "itemsku",
        title: "itemname",
        description: "productdescription",
        photos: "mainimageurl",
        category: "recommendedbrowsenodes",
        notation: Notation { forms: &[Form::Id], tree: Some(NUMBERED_TREE), ..Notation::ARROWS },
        ..Dialect::NONE
    },
    // English, German, French, Spanish, Italian, Dutch, Portuguese, Polish and Russian. An export may mix them, where
    // a translation is incomplete.
    Dialect {
        name: "WooCommerce",
        signs: &[
            "attribute1name soldindividually visibilityincatalog sichtbarkeitimkatalog visibilitédanslecatalogue \
                  visibilidadenelcatálogo visibilitànelcatalogo zichtbaarheidincatalogus visibilidadenocatálogo \
                  widocznośćwkatalogu видимостьвкаталоге",
        ],
        id: "id identyfikator sku",
        title: "name nom nombre nome naam nazwa имя",
        description: "description beschreibung descripción descrizione beschrijving descrição opis описание",
        photos: "images bilder imágenes immagine immagini afbeeldingen imagens obrazki изображения",
        category: "categories kategorien catégories categorías categorie categorieën categorias kategorie категории",
        has_entities: true,
        rows: Rows {
            kind: "type typ tipo rodzaj тип",
            products: "simple variable grouped external",
            parts: "variation subscriptionvariation",
            ..Rows::APART
        },
        notation: Notation {
            list: Some(","),
            escapes: &[(",", "\\,"), (">", "&gt;")],
            uncategorized: "unkategorisiert nonclassé sincategorizar sincategoría senzacategoria geencategorie \
                            ongecategoriseerd semcategoria bezkategorii безкатегории",
            ..Notation::ARROWS
        },
        ..Dialect::NONE
    },
];

/// That of `google_product_category`, in whatever file it is.
pub const GOOGLES_COLUMN: Notation = Notation { tree: Some(GOOGLES_TREE), ..Notation::ARROWS };
/// That of a column named like `category_id`.
pub const ID_COLUMN: Notation = Notation { forms: &[Form::Id], ..Notation::UNKNOWN };

const WIX_MEDIA: &str = "https://static.wixstatic.com/media/";

const GOOGLES_TREE: Tree = Tree {
    matches: is_googles,
    what: "Google's categories",
    advice: "get theirs from https://www.google.com/basepages/producttype/taxonomy-with-ids.en-US.txt",
};
const SHOPIFYS_TREE: Tree = Tree {
    matches: |taxonomy| has_id(taxonomy, |id| id.starts_with("gid://shopify/")),
    what: "Shopify's categories",
    advice: "get theirs from https://github.com/Shopify/product-taxonomy/releases/latest/download/categories.en.txt.gz",
};
const NUMBERED_TREE: Tree = Tree {
    matches: |taxonomy| has_id(taxonomy, |id| id.parse::<u64>().is_ok()) && !is_googles(taxonomy),
    what: "the numbers of the platform's own categories",
    advice: "export them with their ids, and pass that file as --taxonomy",
};
const MEDUSAS_TREE: Tree = Tree {
    matches: |taxonomy| has_id(taxonomy, |id| id.starts_with("pcat_")),
    what: "the pcat_ ids of the shop's own categories",
    advice: "save /admin/product-categories as JSON, and pass that file as --taxonomy",
};

fn has_id(taxonomy: &Taxonomy, is_such: fn(&str) -> bool) -> bool {
    taxonomy.categories().iter().any(|category| is_such(&category.id))
}

/// By the name in its file, or by its top-level ids, which are the same in every language and version.
pub fn is_googles(taxonomy: &Taxonomy) -> bool {
    const TOP_IDS: [u32; 21] =
        [1, 8, 111, 141, 166, 222, 412, 436, 469, 536, 537, 632, 772, 783, 888, 922, 988, 1239, 2092, 5181, 5605];
    let top = taxonomy.categories().iter().filter(|category| category.parent.is_none());
    let ids: Option<Vec<_>> = top.map(|top| top.id.parse().ok().filter(|id| TOP_IDS.contains(id))).collect();
    // Any shop's tree may start at 1.
    taxonomy.name.as_deref() == Some(Taxonomy::GOOGLE) || ids.is_some_and(|ids| ids.iter().any(|&id| id > 100))
}
