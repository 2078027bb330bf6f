use aislewise::internal::files::Diff;
use proptest::prelude::*;

use crate::support::{parse, seeded, trees};

#[test]
fn without_shared_ids_matches_by_name_are_marked() {
    let old = parse("Home > Radios\nHome > Mug\nPets > Cats\nPets > Dogs\nAudio > Amps");
    let new = parse("1 - Home > Mugs\n2 - Audio > Radios\n3 - Audio > Amps\n4 - Animals > Cats\n5 - Animals > Dogs");
    let expected = "renamed  Home > Mug  ->  Home > Mugs  (uncertain)\nrenamed  Pets  ->  Animals  (uncertain)\n\
                    moved    Home > Radios  ->  Audio > Radios  (uncertain)\n";
    assert_eq!(Diff::new(&old, &new).to_string(), expected);
    let renumbered = Diff::new(&parse("1 - Hats\n2 - Mugs"), &parse("1 - Bags\n2 - Hats\n3 - Mugs")).to_string();
    assert_eq!(renumbered, "added    Bags\n");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_tree_does_not_differ_from_itself(taxonomy in trees()) {
        prop_assert_eq!(Diff::new(&taxonomy, &taxonomy).to_string(), "");
    }
}
