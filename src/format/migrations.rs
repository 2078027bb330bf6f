//! Brings a manifest of an earlier format up to the current one. The files that it names are read as they are.

use serde_json::Value;

/// The fitted numbers that were compiled into the release that wrote format 1. They never change. The gates and the
/// weights of early answers are those of format 2, since that release had neither.
const FORMAT_1_PARAMETERS: &str = include_str!("format-1-parameters.json");

pub fn migrate(manifest: &mut Value, format: u64) {
    if format < 2 {
        manifest["parameters"] = serde_json::from_str(FORMAT_1_PARAMETERS).expect("the frozen parameters are JSON");
    }
    manifest["format"] = 2.into();
}
