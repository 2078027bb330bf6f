//! Which columns of a header each hold one level of a path, and in which order.

use std::collections::HashSet;

use crate::text::{is_among, key};

const NOUNS: &str = "category department dept aisle rayon kategorie catégorie categorie categoría categoria";
/// Beside products these mean other things too, as a tax class does.
const VAGUE_NOUNS: &str = "division segment section family class brick commodity group gruppe famille familia";
/// These name a level only with a number, an ordinal or "sub".
const COUNTED_NOUNS: &str = "level l lvl tier cat ebene niveau nivel livello";
const SUBS: &str = "sub child unter sous sotto";
/// From the one above the top down.
const ORDINALS: [&str; 7] = [
    "parent ober",
    "top main master root haupt",
    "first primary",
    "second secondary",
    "third tertiary",
    "fourth",
    "fifth",
];
const FILLERS: &str = "product item st nd rd th";
/// A kind of product is the lowest level.
const TYPES: &str = "producttype articletype itemtype subtype";

#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub column: usize,
    /// The column of this level's ids.
    pub id: Option<usize>,
    pub heading: Heading,
}

/// How plainly a column's name says that it is a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Clear,
    Vague,
    Type,
}

/// The levels of a header, from the top down.
pub fn of<'a>(header: impl IntoIterator<Item = &'a str>) -> Vec<Level> {
    let keys: Vec<_> = header.into_iter().map(key).collect();
    let find = |name: &str| keys.iter().position(|key| key == name);
    let (mut ranked, mut seen) = (Vec::<(Rank, Level)>::new(), HashSet::new());
    for (column, key) in keys.iter().enumerate() {
        let stem = key.trim_end_matches("name").trim_end_matches("title");
        let Some((mut rank, heading)) = rank(stem) else { continue };
        // "Group" lies below the "Subcategory" before it, as "Category" does not.
        if rank == (0, 0) && heading == Heading::Vague {
            rank = ranked.last().map_or(rank, |(before, _)| *before);
        }
        // Beside "Segment name", "Segment" holds codes.
        let has_names = key != stem || ["name", "title"].iter().all(|end| find(&format!("{stem}{end}")).is_none());
        if has_names && seen.insert(stem.trim_start_matches("product").trim_start_matches("item")) {
            let id = ["id", "code", ""].iter().find_map(|end| find(&format!("{stem}{end}")).filter(|&id| id != column));
            ranked.push((rank, Level { column, id, heading }));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    // So is a bare "Type", if it stands right after the others.
    let after = |(_, last): &(Rank, Level)| Some(last.column + 1).filter(|&next| Some(next) == find("type"));
    let lowest = ranked.last().and_then(|last| TYPES.split(' ').find_map(find).or(after(last)));
    let lowest = lowest.map(|column| Level { column, id: None, heading: Heading::Type });
    ranked.into_iter().map(|(_, level)| level).chain(lowest).collect()
}

/// What sorts levels from the top down: how often a name says "sub", and its number.
type Rank = (usize, i64);

/// `None` unless a whole key is made of words for levels.
fn rank(mut rest: &str) -> Option<(Rank, Heading)> {
    let (mut subs, mut number, mut words) = (0, None, Vec::new());
    while !rest.is_empty() {
        let digits = &rest[..rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len()];
        let known = [NOUNS, VAGUE_NOUNS, COUNTED_NOUNS, SUBS, FILLERS].into_iter().chain(ORDINALS);
        let starts = known.flat_map(|words| words.split(' ')).chain([digits]).filter(|word| rest.starts_with(word));
        let word = starts.max_by_key(|word| word.len()).filter(|word| !word.is_empty())?;
        let ordinal = ORDINALS.iter().position(|words| is_among(words, word)).map(|at| at as i64 - 1);
        number = word.parse().ok().or(number).or(ordinal);
        subs += usize::from(is_among(SUBS, word));
        words.push(word);
        rest = &rest[word.len()..];
    }
    let has = |nouns| words.iter().any(|word| is_among(nouns, word));
    let heading = match (has(COUNTED_NOUNS), has(NOUNS)) {
        (true, _) => (number.is_some() || subs > 0).then_some(Heading::Clear),
        (false, true) => Some(Heading::Clear),
        (false, false) => has(VAGUE_NOUNS).then_some(Heading::Vague),
    };
    Some(((subs, number.unwrap_or(0)), heading?))
}
