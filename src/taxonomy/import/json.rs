//! Trees in other programs' JSON: nested under the usual keys, as a flat list, or as objects whose keys are the names.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use serde_json::Value;

use super::grid::{Grid, MAX_CELLS, Record};
use super::layout::{Layout, PARENTS};
use super::parents::{self, Entry};
use super::unused::{self, DETAIL_WORDS, PROSE_WORDS};
use super::{Import, lists};
use crate::Result;
use crate::error::Unit;
use crate::taxonomy::fields::{Fields, IDS, NAMES, field, text_of};
use crate::taxonomy::json::{OWN_KEYS, read_category, read_details, read_nested};
use crate::taxonomy::{SEPARATOR, Taxonomy, bad, too_many};
use crate::text::{holds_any, is_among, key};

const CHILDREN: &str = "children subcategories categories childcategories categorychildren childrendata childnodes \
                        childcategorytreenodes subcategory subcats subitems subs sub child items nodes";
/// What else a file or an API may keep its tree under.
const WRAPPERS: &str = "results result data taxonomy tree categorytree rootcategorynode root verticals";
/// Parts of the keys that may hold a leaf's children, although they do not say so.
const LOWER_LEVEL_WORDS: &str = "kid descend branch nested level type group class famil aisle section department brick";

pub fn read(mut value: Value) -> Result<Import> {
    unwrap_connections(&mut value);
    let is_shaped_as_ours = value["categories"][0]["name"].is_string();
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
    let Import { taxonomy, left_out } = read_list(members(value)?, is_shaped_as_ours)?;
    Ok(Import { taxonomy: Taxonomy { name, version, ..taxonomy }, left_out })
}

/// Turns GraphQL's `{"edges": [{"node": …}]}` and `{"nodes": […]}` into plain lists.
fn unwrap_connections(value: &mut Value) {
    if let Some(edges) = value.get_mut("edges").and_then(Value::as_array_mut)
        && edges.iter().all(|edge| edge["node"].is_object())
    {
        *value = edges.iter_mut().map(|edge| edge["node"].take()).collect();
    } else if value["nodes"].is_array() && value.as_object().is_some_and(|fields| field(fields, NAMES).is_none()) {
        *value = value["nodes"].take();
    }
    match value {
        Value::Array(list) => list.iter_mut().for_each(unwrap_connections),
        Value::Object(fields) => fields.values_mut().for_each(unwrap_connections),
        _ => (),
    }
}

/// The key that holds the whole tree. Beside other lists it is more likely a category, such as "Children".
fn wrapper(fields: &Fields) -> Option<String> {
    let lists = fields.values().filter(|value| is_list(value)).count();
    let is_wrapper = |name: &str, value: &Value| {
        if is_among(CHILDREN, &key(name)) || is_among(WRAPPERS, &key(name)) {
            lists == 1 || (name == name.to_lowercase() && has_nodes(value))
        } else {
            name.starts_with(char::is_lowercase)
                && value[0].is_object()
                && (lists == 1 || key(name).contains("categor"))
        }
    };
    fields.iter().find(|(name, value)| is_list(value) && is_wrapper(name, value)).map(|(name, _)| name.clone())
}

fn read_list(list: Vec<Value>, is_shaped_as_ours: bool) -> Result<Import> {
    let objects: Vec<_> = list.iter().filter_map(Value::as_object).collect();
    if objects.is_empty() {
        let lines: Vec<_> = list.iter().map(cell).collect();
        return lists::read(lines.iter().map(String::as_str).zip(1..), Unit::Category).map(Import::from);
    }
    let nests =
        objects.iter().any(|fields| children(fields).next().is_some() || field(fields, NAMES).is_some_and(is_list));
    if !nests && objects.len() == list.len() {
        let grid = grid_of(&objects)?;
        if let Some(layout) = Layout::of(grid.header.iter().map(String::as_str)) {
            let Import { taxonomy, mut left_out } = read_flat(&list, &grid, &layout, is_shaped_as_ours)?;
            left_out.retain(|name| !OWN_KEYS.contains(&name.as_str()));
            return Ok(Import { taxonomy, left_out });
        }
    }
    let is_flat = has_references(&objects);
    let list = Value::Array(list);
    let mut left_out = unused_keys(&list);
    left_out
        .retain(|name| !(is_flat && (is_among(PARENTS, &key(name)) || list[0][name][0].is_object() && name == "path")));
    let taxonomy = if is_flat { read_references(members(list)?) } else { read_nested(members(list)?, children_of) };
    Ok(Import { taxonomy: taxonomy?, left_out })
}

fn read_flat(list: &[Value], grid: &Grid, layout: &Layout, is_shaped_as_ours: bool) -> Result<Import> {
    let has_only_names = layout.parent.or(layout.path).is_none() && layout.levels.is_empty();
    let names = layout.name.filter(|&name| has_only_names && key(&grid.header[name]) == "name");
    let are_paths = |name| -> Result<bool> {
        let paths = lists::with_arrows(&Vec::from_iter(grid.column(name)))?;
        Ok(2 * paths.iter().filter(|path| path.contains('>')).count() > paths.len())
    };
    let import = match names {
        // A "name" is taken as it stands, unless most are paths.
        Some(name) if is_shaped_as_ours || !are_paths(name)? => {
            let taxonomy = read_nested(list.to_vec(), children_of)?;
            let used = Vec::from_iter(layout.id.into_iter().chain([name]));
            Import { left_out: unused::check(grid, layout, &used, &taxonomy)?, taxonomy }
        }
        _ => layout.read(grid)?,
    };
    // With one level, any list of named things is suspect.
    let may_be_children = |name: &&String| {
        let holds_named = |value: &Value| value[name][0].as_object().is_some_and(|first| field(first, NAMES).is_some());
        ![DETAIL_WORDS, PROSE_WORDS].iter().any(|words| holds_any(&key(name), words)) && list.iter().any(holds_named)
    };
    match import.left_out.iter().filter(|_| import.taxonomy.depth() == 1 && !is_shaped_as_ours).find(may_be_children) {
        Some(name) => Err(not_read(name)),
        None => Ok(import),
    }
}

fn not_read(key: &str) -> crate::Error {
    bad(format!("\"{key}\" is not read; nest categories under \"children\""))
}

fn grid_of(objects: &[&Fields]) -> Result<Grid> {
    let names = objects.iter().flat_map(|fields| fields.keys()).collect::<BTreeSet<_>>();
    let columns: BTreeMap<_, _> = names.into_iter().map(|name| (key(name), name.clone())).collect();
    if columns.len() * objects.len() > MAX_CELLS {
        return Err(bad(format!("as a table, it has more than {MAX_CELLS} cells")));
    }
    let record = |(&fields, number): (&&Fields, usize)| {
        let details = check_unread_children(fields).and_then(|()| read_details(fields));
        let values: HashMap<_, _> = fields.iter().map(|(name, value)| (key(name), value)).collect();
        let cells = columns.keys().map(|key| values.get(key).map(|value| reference(value)).unwrap_or_default());
        let mut record = Record::new(number, cells);
        record.details = Some(details.map_err(|error| error.at(Unit::Category, number))?.into());
        Ok(record)
    };
    let records = objects.iter().zip(1..).map(record).collect::<Result<_>>()?;
    Ok(Grid { header: columns.into_values().collect(), records, unit: Unit::Category })
}

/// Whether a list that nests is flat all the same: it names parents, or its children stand in it as well.
fn has_references(objects: &[&Fields]) -> bool {
    let with_parents = objects.iter().filter(|fields| !parents::is_none(&parent_of(fields))).count();
    let names: HashMap<_, _> =
        objects.iter().filter_map(|it| Some((cell(field(it, IDS)?), field(it, NAMES)))).collect();
    let is_listed = |child: &Value| {
        let name = child.as_object().and_then(|fields| field(fields, NAMES));
        names.get(&reference(child)).is_some_and(|&listed| name.is_none() || name == listed)
    };
    (1..objects.len()).contains(&with_parents) || objects.iter().flat_map(|fields| children(fields)).any(is_listed)
}

/// Each category counts once, however often it is mentioned: in the list, as a child, or as a step of another's path.
fn read_references(list: Vec<Value>) -> Result<Taxonomy> {
    let mut steps = Vec::new();
    for (value, number) in list.iter().zip(1..) {
        let path =
            value["path"].as_array().filter(|path| path.iter().all(Value::is_object)).map_or(&[][..], Vec::as_slice);
        let above = |at: usize| at.checked_sub(1).map(|above| reference(&path[above])).unwrap_or_default();
        steps.extend(path.iter().enumerate().map(|(at, step)| (step.clone(), number, Some(above(at)))));
    }
    let listed = list.into_iter().zip(1..).map(|(value, number)| (value, number, None));
    let mut waiting: VecDeque<_> = listed.chain(steps).collect();
    let (mut entries, mut places) = (Vec::<Entry>::new(), HashMap::<String, usize>::new());
    while let Some((value, number, holder)) = waiting.pop_front() {
        let (own, at) = (reference(&value), |error: crate::Error| error.at(Unit::Category, number));
        match (places.get(&own), holder) {
            (Some(&place), Some(holder)) if parents::is_none(&entries[place].parent) => entries[place].parent = holder,
            (Some(_), Some(_)) => (),
            (_, holder) => {
                let parent = holder.or(value.as_object().map(parent_of)).unwrap_or_default();
                let category = read_category(&value).map_err(at)?;
                if !category.id.is_empty() {
                    places.insert(own.clone(), entries.len());
                }
                entries.push(Entry { reference: category.id.clone(), category, parent, number });
            }
        }
        if let Value::Object(fields) = value {
            waiting
                .extend(children_of(fields).map_err(at)?.into_iter().map(|child| (child, number, Some(own.clone()))));
        }
    }
    parents::build(entries, Unit::Category)
}

fn parent_of(fields: &Fields) -> String {
    field(fields, PARENTS).map(reference).unwrap_or_default()
}

/// The values in a category's lists of children.
fn children(fields: &Fields) -> impl Iterator<Item = &Value> {
    let lists = fields.iter().filter(|(name, _)| is_among(CHILDREN, &key(name))).map(|(_, list)| list);
    lists.flat_map(|list| {
        list.as_array().into_iter().flatten().chain(list.as_object().into_iter().flat_map(Fields::values))
    })
}

fn children_of(fields: Fields) -> Result<Vec<Value>> {
    check_unread_children(&fields)?;
    let lists = fields.into_iter().filter(|(name, value)| holds_children(name, value));
    Ok(lists.map(|(_, list)| members(list)).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn holds_children(name: &str, value: &Value) -> bool {
    is_among(CHILDREN, &key(name)) && (is_list(value) || name == "children")
}

/// Other keys are the shop's business, unless ignoring them would flatten the tree without a word.
fn check_unread_children(fields: &Fields) -> Result<()> {
    let is_leaf = children(fields).next().is_none();
    let seems_to_nest = |(name, value): &(&String, &Value)| {
        let (key, first) = (key(name), &value[0]);
        let is_named = first.as_object().is_some_and(|first| field(first, NAMES).is_some());
        let is_lower_level = (is_named && holds_any(&key, LOWER_LEVEL_WORDS)) || first.get(name.as_str()).is_some();
        let lies_above = holds_any(&key, "path parent");
        let says_so = first.is_object() && holds_any(&key, "child sub categor");
        !holds_children(name, value) && !lies_above && (says_so || (is_leaf && is_lower_level))
    };
    fields.iter().find(seems_to_nest).map_or(Ok(()), |(name, _)| Err(not_read(name)))
}

/// The keys of these categories, and of all below them, that are not read.
pub fn unused_keys(list: &Value) -> Vec<String> {
    let (mut waiting, mut unused) = (Vec::from_iter(list.as_array().into_iter().flatten()), BTreeSet::new());
    while let Some(category) = waiting.pop() {
        let Value::Object(fields) = category else { continue };
        let is_read =
            |value| [IDS, NAMES].iter().any(|names| field(fields, names).is_some_and(|it| std::ptr::eq(it, value)));
        let others = fields.iter().filter(|(name, _)| !OWN_KEYS.contains(&name.as_str()));
        unused.extend(others.filter(|(name, value)| !holds_children(name, value) && !is_read(*value)).map(|it| it.0));
        waiting.extend(children(fields));
    }
    unused.into_iter().cloned().collect()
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

/// A value as a table would hold it. A list is the names of a path, and an object stands for its name.
fn cell(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().into(),
        Value::Number(number) => number.to_string(),
        Value::Array(names) => names.iter().map(cell).collect::<Vec<_>>().join(SEPARATOR),
        Value::Object(fields) => field(fields, NAMES).or_else(|| field(fields, IDS)).map(cell).unwrap_or_default(),
        Value::Bool(true) => "true".into(),
        Value::Bool(false) | Value::Null => String::new(),
    }
}

/// As [`cell`], but an object stands for its id if it has one.
fn reference(value: &Value) -> String {
    cell(value.as_object().and_then(|fields| field(fields, IDS)).unwrap_or(value))
}

fn is_list(value: &Value) -> bool {
    value.is_array() || value.is_object()
}

fn has_nodes(value: &Value) -> bool {
    value[0].is_object() || value.as_object().is_some_and(|fields| field(fields, CHILDREN).is_some())
}
