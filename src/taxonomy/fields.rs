//! The values of a JSON object, under whichever of the usual keys it has them.

use serde_json::{Map, Value};

use super::bad;
use crate::Result;
use crate::text::key;

// The usual names of keys and columns as `key`s, the likeliest first.
pub const IDS: &str = "id categoryid catid termid nodeid taxonomyid entityid gid code categorycode key";
pub const NAMES: &str = "name categoryname catname nodename title label displayname text category kategorie";
pub const PATHS: &str = "path fullpath categorypath fullname breadcrumb breadcrumbs categories productcategory";

pub type Fields = Map<String, Value>;

/// The value under the first of these names, in any letter case and punctuation.
pub fn field<'a>(fields: &'a Fields, names: &str) -> Option<&'a Value> {
    let rank = |name: &str| {
        let key = key(name);
        names.split(' ').position(|usual| usual == key)
    };
    let found =
        fields.iter().filter(|(_, value)| !value.is_null()).filter_map(|(name, value)| Some((rank(name)?, value)));
    found.min_by_key(|(rank, _)| *rank).map(|(_, value)| value)
}

/// Ids, versions and names such as 2027 are often written as numbers.
pub fn text_of(fields: &Fields, names: &str) -> Result<Option<String>> {
    match field(fields, names) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text.trim().into())),
        Some(Value::Number(number)) => Ok(Some(number.to_string())),
        Some(_) => Err(bad(format!("\"{}\" must be a string", names.split(' ').next().unwrap_or(names)))),
    }
}

pub fn typed<T: Default + serde::de::DeserializeOwned>(fields: &Fields, name: &str, kind: &str) -> Result<T> {
    let value = field(fields, name).map(T::deserialize).transpose();
    Ok(value.map_err(|_| bad(format!("\"{name}\" must be {kind}")))?.unwrap_or_default())
}
