//! The general marketplace tree that ships with aislewise.

use super::Taxonomy;

macro_rules! departments {
    ($($id:literal)*) => {
        [$(include_str!(concat!("../../models/taxonomy/", $id, ".json"))),*]
    };
}

/// In the order in which sellers browse them.
const DEPARTMENTS: [&str; 22] = departments!(
    "womens-fashion" "mens-fashion" "bags-jewellery-accessories" "beauty" "health" "baby-kids" "toys-games"
    "home-furniture" "kitchen-appliances" "household-supplies" "garden" "diy-tools" "phones-computers"
    "tv-audio-cameras" "books-films-games" "sports-outdoors" "hobbies-collectables" "pet-supplies" "food-drink"
    "vehicles-parts" "office-business" "tickets-gift-cards"
);

impl Taxonomy {
    /// Changes whenever the built-in tree does, and costs far less than reading it.
    pub(crate) fn built_in_hash() -> blake3::Hash {
        blake3::hash(DEPARTMENTS.concat().as_bytes())
    }

    /// The general marketplace tree that ships with aislewise.
    pub fn built_in() -> Self {
        let categories = DEPARTMENTS.join(",");
        let json =
            format!(r#"{{"name":"aislewise general marketplace","version":"2027-01","categories":[{categories}]}}"#);
        Self::parse(json.as_bytes(), "the built-in taxonomy").expect("the built-in tree is valid")
    }
}
