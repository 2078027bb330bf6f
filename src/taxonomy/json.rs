//! Our own layout: nested JSON.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Category, Taxonomy, bad};
use crate::Result;

pub fn read(text: &str) -> Result<Taxonomy> {
    let value = serde_json::from_str(text).map_err(|cause| bad(format!("the JSON is malformed: {cause}")))?;
    let no_categories = || bad(r#"the JSON must look like {"categories": [{"name": "Shoes", "children": [...]}]}"#);
    let Value::Object(mut fields) = value else { return Err(no_categories()) };
    let Some(Value::Array(categories)) = fields.remove("categories") else { return Err(no_categories()) };
    let mut taxonomy = Taxonomy {
        name: take_text(&mut fields, "name")?,
        version: take_text(&mut fields, "version")?,
        categories: Vec::new(),
    };
    read_children(&mut taxonomy, None, categories)?;
    Ok(taxonomy)
}

fn read_children(taxonomy: &mut Taxonomy, parent: Option<usize>, children: Vec<Value>) -> Result<()> {
    for (child, number) in children.into_iter().zip(1..) {
        let pushed = read_category(child, parent).and_then(|(category, below)| Ok((taxonomy.push(category)?, below)));
        let (index, below) = pushed.map_err(|error| match parent {
            Some(parent) => error.at(format!("child {number} of \"{}\"", taxonomy.path_text(parent))),
            None => error.at(format!("top-level category {number}")),
        })?;
        read_children(taxonomy, Some(index), below)?;
    }
    Ok(())
}

fn read_category(value: Value, parent: Option<usize>) -> Result<(Category, Vec<Value>)> {
    let Value::Object(mut fields) = value else { return Err(bad("a category must be an object with a \"name\"")) };
    let category = Category {
        id: take_text(&mut fields, "id")?.unwrap_or_default(),
        name: take_text(&mut fields, "name")?.ok_or_else(|| bad("a category needs a \"name\""))?,
        synonyms: take(&mut fields, "synonyms", "a list of strings")?,
        examples: take(&mut fields, "examples", "a list of strings")?,
        selectable: take(&mut fields, "selectable", "true or false")?,
        parent,
        leaf: true,
    };
    let children = match fields.remove("children") {
        Some(Value::Array(children)) => children,
        None | Some(Value::Null) => Vec::new(),
        Some(_) => return Err(bad("\"children\" must be a list")),
    };
    // Other keys are the shop's business, unless ignoring them would flatten the tree without a word.
    let holds_the_tree = |key: &str, value: &Value| {
        let key = key.to_lowercase();
        let nests = ["child", "sub", "categor", "items", "nodes"].iter().any(|word| key.contains(word));
        (nests && value[0].is_object()) || (key.starts_with("parent") && parent.is_none() && names_a_parent(value))
    };
    match fields.iter().find(|(key, value)| holds_the_tree(key, value)) {
        Some((key, _)) => Err(bad(format!("\"{key}\" is not read; nest categories under \"children\""))),
        None => Ok((category, children)),
    }
}

fn names_a_parent(value: &Value) -> bool {
    !(value.is_null() || *value == 0 || *value == "" || *value == "0")
}

fn take<T: Default + serde::de::DeserializeOwned>(fields: &mut Map<String, Value>, key: &str, kind: &str) -> Result<T> {
    let value: Option<T> = serde_json::from_value(fields.remove(key).unwrap_or_default())
        .map_err(|_| bad(format!("\"{key}\" must be {kind}")))?;
    Ok(value.unwrap_or_default())
}

/// Ids, versions and names such as 2027 are often written as numbers.
fn take_text(fields: &mut Map<String, Value>, key: &str) -> Result<Option<String>> {
    match fields.get(key) {
        Some(Value::Number(_)) => Ok(fields.remove(key).map(|number| number.to_string())),
        _ => take(fields, key, "a string"),
    }
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<&'a str>,
    categories: Vec<Node<'a>>,
}

#[derive(Serialize)]
struct Node<'a> {
    id: &'a str,
    name: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    selectable: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    synonyms: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    examples: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Node<'a>>,
}

/// Writes the layout that [`Taxonomy::parse`] reads.
impl Serialize for Taxonomy {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let categories = nest(&self.categories, None, &mut 0);
        Document { name: self.name.as_deref(), version: self.version.as_deref(), categories }.serialize(serializer)
    }
}

/// The children of `parent`, which start at `next`.
fn nest<'a>(categories: &'a [Category], parent: Option<usize>, next: &mut usize) -> Vec<Node<'a>> {
    let mut nodes = Vec::new();
    while let Some(category) = categories.get(*next).filter(|category| category.parent == parent) {
        let Category { id, name, synonyms, examples, selectable, leaf, .. } = category;
        *next += 1;
        let children = nest(categories, Some(*next - 1), next);
        nodes.push(Node { id, name, selectable: *selectable && !leaf, synonyms, examples, children });
    }
    nodes
}
