//! Our own JSON layout, and the categories of any tree that nests.

use serde_json::Value;

use super::fields::{Fields, IDS, NAMES, text_of, typed};
use super::{Category, Taxonomy, bad};
use crate::Result;
use crate::text::{holds_any, key};

pub const OWN_KEYS: [&str; 6] = ["id", "name", "children", "synonyms", "examples", "selectable"];
/// Parts of the keys under which other layouts nest categories.
const NESTING_WORDS: &str = "child sub categor items nodes";
/// Parts of the other keys with which a flat list may say where its categories lie.
const PLACING_WORDS: &str = "ancestor path breadcrumb fullname level depth tier department division segment section \
                             famil aisle class brick group type kid descend branch nested";
/// Once parsed. The largest tree, with ten keys for each category, stays below it.
const MAX_MEMORY: u64 = 400 << 20;

pub fn parse(text: &str) -> Result<Value> {
    if text.bytes().map(memory_for).sum::<u64>() > MAX_MEMORY {
        return Err(bad(format!("it holds more JSON than a tree of {} categories needs", Taxonomy::MAX_CATEGORIES)));
    }
    serde_json::from_str(text).map_err(|cause| bad(format!("the JSON is malformed: {cause}")))
}

/// About what the parser allocates for what this byte starts, which can be a hundred times the text.
fn memory_for(byte: u8) -> u64 {
    match byte {
        b'{' => 700,
        b'[' | b',' => 100,
        _ => 0,
    }
}

/// Whether a document is in our layout, with no other key that might hold a part of the tree.
pub fn is_own(document: &Value) -> bool {
    let Some(top) = document["categories"].as_array() else { return false };
    let is_flat = top.iter().all(|category| category["children"][0].is_null());
    top.iter().all(|category| category.is_object() && is_own_category(category, is_flat))
}

fn is_own_category(category: &Value, is_flat: bool) -> bool {
    let Value::Object(fields) = category else { return true };
    let is_own_field = |(name, value): (&String, &Value)| match value {
        Value::Array(children) if name == "children" => children.iter().all(|child| is_own_category(child, is_flat)),
        _ if name == "children" => value.is_null(),
        _ if OWN_KEYS.contains(&name.as_str()) => true,
        _ => {
            let (key, is_list) = (key(name), value.is_array() || value.is_object());
            let may_nest = (is_list || is_flat) && holds_any(&key, NESTING_WORDS);
            !(key.contains("parent") || may_nest || (is_flat && holds_any(&key, PLACING_WORDS)))
        }
    };
    fields.contains_key("name") && fields.iter().all(is_own_field)
}

pub fn read_own(document: Value) -> Result<Taxonomy> {
    let Value::Object(mut fields) = document else { return Err(bad("it has no \"categories\"")) };
    let (name, version) = (text_of(&fields, "name")?, text_of(&fields, "version")?);
    let top = take_list(&mut fields, "categories");
    let taxonomy = read_nested(top, |mut category| Ok(take_list(&mut category, "children")))?;
    Ok(Taxonomy { name, version, ..taxonomy })
}

fn take_list(fields: &mut Fields, name: &str) -> Vec<Value> {
    fields.get_mut(name).and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default()
}

type ChildrenOf = fn(Fields) -> Result<Vec<Value>>;

pub fn read_nested(top: Vec<Value>, children_of: ChildrenOf) -> Result<Taxonomy> {
    let mut taxonomy = Taxonomy::default();
    push_all(&mut taxonomy, None, top, children_of).map(|()| taxonomy)
}

fn push_all(taxonomy: &mut Taxonomy, parent: Option<usize>, list: Vec<Value>, children_of: ChildrenOf) -> Result<()> {
    for (value, number) in list.into_iter().zip(1..) {
        let pushed = read_category(&value).and_then(|category| {
            let children = if let Value::Object(fields) = value { children_of(fields)? } else { Vec::new() };
            Ok((taxonomy.push(Category { parent, ..category })?, children))
        });
        let (index, children) = pushed.map_err(|error| match parent {
            Some(parent) => error.context(format!("child {number} of \"{}\"", taxonomy.path_text(parent))),
            None => error.context(format!("top-level category {number}")),
        })?;
        push_all(taxonomy, Some(index), children, children_of)?;
    }
    Ok(())
}

pub fn read_category(value: &Value) -> Result<Category> {
    let fields = match value {
        Value::String(name) => return Ok(Category { name: name.clone(), ..Category::default() }),
        // eBay keeps a node's own fields one step further in.
        Value::Object(fields) => fields.get("category").and_then(Value::as_object).unwrap_or(fields),
        _ => return Err(bad("a category must be a name, or an object with a \"name\"")),
    };
    Ok(Category {
        id: text_of(fields, IDS)?.unwrap_or_default(),
        name: text_of(fields, NAMES)?.ok_or_else(|| bad("a category needs a \"name\""))?,
        ..read_details(fields)?
    })
}

/// All that a category's fields say, except its id and its name.
pub fn read_details(fields: &Fields) -> Result<Category> {
    Ok(Category {
        synonyms: typed(fields, "synonyms", "a list of strings")?,
        examples: typed(fields, "examples", "a list of strings")?,
        selectable: typed(fields, "selectable", "true or false")?,
        ..Category::default()
    })
}
