//! Our own layout: nested JSON.

use serde::Serialize;

use super::{Category, Taxonomy};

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
