//! Trees in JSON: nested under the usual keys, as a flat list, or as plain objects whose keys are the names.

use serde_json::Value;

use super::fields::{Fields, cell, field, text_of, typed};
use super::layout::{IDS, Layout, NAMES, PARENTS, PATHS};
use super::parents::{self, Entry};
use super::{Category, Taxonomy, bad, path_list, too_many};
use crate::Result;
use crate::error::Unit;
use crate::text::{is_among, key};

const CHILDREN: &str = "children subcategories categories childcategories childrendata childnodes \
                        childcategorytreenodes subcategory subcats subitems subs sub child items nodes";
/// What else a file or an API may keep its tree under.
const WRAPPERS: &str = "results result data taxonomy tree categorytree rootcategorynode root verticals";

/// Once parsed. The largest tree, with ten keys for each category, stays below it.
const MAX_MEMORY: u64 = 400 << 20;

pub fn read(text: &str) -> Result<Taxonomy> {
    if text.bytes().map(memory_for).sum::<u64>() > MAX_MEMORY {
        return Err(bad(format!("it holds more JSON than a tree of {} categories needs", Taxonomy::MAX_CATEGORIES)));
    }
    let mut value: Value =
        serde_json::from_str(text).map_err(|cause| bad(format!("the JSON is malformed: {cause}")))?;
    let (mut name, mut version) = (None, None);
    while let Value::Object(fields) = &mut value
        && let Some(wrapper) = wrapper(fields)
    {
        (name, version) = (name.or(text_of(fields, "name")?), version.or(text_of(fields, "version")?));
        value = fields[&wrapper].take();
        // Shopify has a flat list for each of its top-level categories.
        if let ("verticals", Value::Array(verticals)) = (wrapper.as_str(), &mut value) {
            let lists = verticals.iter_mut().filter_map(|vertical| vertical.get_mut("categories")?.as_array_mut());
            value = lists.flat_map(std::mem::take).collect();
        }
    }
    Ok(Taxonomy { name, version, ..read_list(members(value)?)? })
}

/// About what the parser allocates for what this byte starts, which can be a hundred times the text.
fn memory_for(byte: u8) -> u64 {
    match byte {
        b'{' => 700,
        b'[' | b',' => 100,
        _ => 0,
    }
}

/// The key that holds the whole tree. Beside other lists it is more likely a category, such as "Children".
fn wrapper(fields: &Fields) -> Option<String> {
    let lists = fields.values().filter(|value| is_list(value)).count();
    let holds_all = |name: &str, value: &Value| lists == 1 || (name == name.to_lowercase() && has_nodes(value));
    let is_usual = |name: &str| is_among(CHILDREN, &key(name)) || is_among(WRAPPERS, &key(name));
    let found = fields.iter().find(|(name, value)| is_list(value) && is_usual(name) && holds_all(name, value));
    found.map(|(name, _)| name.clone())
}

fn read_list(list: Vec<Value>) -> Result<Taxonomy> {
    let objects: Vec<_> = list.iter().filter_map(Value::as_object).collect();
    let parent_of = |fields: &Fields| match field(fields, PARENTS) {
        Some(Value::Object(parent)) => field(parent, IDS).map(cell).unwrap_or_default(),
        parent => parent.map(cell).unwrap_or_default(),
    };
    let names_parent = |fields: &&Fields| !parents::is_none(&parent_of(fields));
    let nests = objects.iter().any(|fields| field(fields, CHILDREN).is_some_and(is_list));
    if objects.iter().any(names_parent) && !(nests && objects.iter().all(names_parent)) {
        let entry = |(value, number): (&Value, usize)| {
            let parent = value.as_object().map(parent_of).unwrap_or_default();
            Ok(Entry {
                category: read_category(value).map_err(|error| error.at(Unit::Category, number))?,
                parent,
                number,
            })
        };
        return parents::build(list.iter().zip(1..).map(entry).collect::<Result<_>>()?, Unit::Category);
    }
    if objects.is_empty() {
        let lines: Vec<_> = list.iter().map(cell).collect();
        return path_list::read_lines(lines.iter().map(String::as_str).zip(1..), Unit::Category);
    }
    // A "name" is taken as it stands. Other keys may hold paths or levels, as a table's columns do.
    let has_path = |fields: &&Fields| field(fields, PATHS).is_some_and(|path| cell(path).contains('>'));
    let is_rows = objects.iter().any(has_path) || objects.iter().all(|fields| field(fields, "name").is_none());
    let keys = std::collections::BTreeSet::from_iter(objects.iter().flat_map(|fields| fields.keys()));
    if let Some(layout) =
        Layout::of(keys.iter().map(|key| key.as_str())).filter(|_| is_rows && !nests && keys.len() < 40)
    {
        let cells = |value: &Value| keys.iter().map(|&key| cell(&value[key])).collect();
        return layout.build(&Vec::from_iter((1..).zip(list.iter().map(cells))), Unit::Category);
    }
    let mut taxonomy = Taxonomy::default();
    read_children(&mut taxonomy, None, list).map(|()| taxonomy)
}

fn read_children(taxonomy: &mut Taxonomy, parent: Option<usize>, children: Vec<Value>) -> Result<()> {
    for (child, number) in children.into_iter().zip(1..) {
        let read = read_category(&child).and_then(|category| Ok((category, children_of(child)?)));
        let pushed = read.and_then(|(category, below)| Ok((taxonomy.push(Category { parent, ..category })?, below)));
        let (index, below) = pushed.map_err(|error| match parent {
            Some(parent) => error.context(format!("child {number} of \"{}\"", taxonomy.path_text(parent))),
            None => error.context(format!("top-level category {number}")),
        })?;
        read_children(taxonomy, Some(index), below)?;
    }
    Ok(())
}

fn read_category(value: &Value) -> Result<Category> {
    let fields = match value {
        Value::String(name) => return Ok(Category { name: name.clone(), ..Category::default() }),
        // eBay keeps a node's own fields one step further in.
        Value::Object(fields) => fields.get("category").and_then(Value::as_object).unwrap_or(fields),
        _ => return Err(bad("a category must be a name, or an object with a \"name\"")),
    };
    Ok(Category {
        id: text_of(fields, IDS)?.unwrap_or_default(),
        name: text_of(fields, NAMES)?.ok_or_else(|| bad("a category needs a \"name\""))?,
        synonyms: typed(fields, "synonyms", "a list of strings")?,
        examples: typed(fields, "examples", "a list of strings")?,
        selectable: typed(fields, "selectable", "true or false")?,
        ..Category::default()
    })
}

fn children_of(value: Value) -> Result<Vec<Value>> {
    let Value::Object(fields) = value else { return Ok(Vec::new()) };
    let mut children = Vec::new();
    for (name, value) in fields {
        // Other keys are the shop's business, unless ignoring them would flatten the tree without a word.
        let seems_to_nest = ["child", "sub", "categor"].iter().any(|word| key(&name).contains(word));
        if is_among(CHILDREN, &key(&name)) && (is_list(&value) || name == "children") {
            children.extend(members(value)?);
        } else if seems_to_nest && value[0].is_object() {
            return Err(bad(format!("\"{name}\" is not read; nest categories under \"children\"")));
        }
    }
    Ok(children)
}

/// The categories of a list, or of an object whose keys are their names or their ids.
fn members(value: Value) -> Result<Vec<Value>> {
    let object = |fields: [(&str, Value); 2]| Value::from_iter(fields);
    let member = |(name, value): (String, Value)| match value {
        Value::Object(mut fields) if field(&fields, NAMES).is_some_and(Value::is_string) => {
            fields.entry("id").or_insert(name.into());
            Ok(fields.into())
        }
        Value::String(path) if name.parse::<u64>().is_ok() => {
            Ok(object([("id", name.into()), ("category", path.into())]))
        }
        Value::Number(id) => Ok(object([("name", name.into()), ("id", id.into())])),
        Value::Null | Value::Array(_) | Value::Object(_) => Ok(object([("name", name.into()), ("children", value)])),
        _ => Err(bad(format!(r#"it is not clear what "{name}" is; write {{"categories": [{{"name": "Shoes"}}]}}"#))),
    };
    match value {
        Value::Array(list) => Ok(list),
        Value::Object(fields) if fields.len() > Taxonomy::MAX_CATEGORIES => Err(too_many()),
        Value::Object(fields) => fields.into_iter().map(member).collect(),
        Value::Null => Ok(Vec::new()),
        _ => Err(bad("\"children\" must be a list")),
    }
}

fn is_list(value: &Value) -> bool {
    value.is_array() || value.is_object()
}

fn has_nodes(value: &Value) -> bool {
    value[0].is_object() || value.as_object().is_some_and(|fields| field(fields, CHILDREN).is_some())
}
