"""Accuracy of the built-in taxonomy on 400 model-labelled listings, whose labels are in labels.csv.

Usage: python bench/built_in.py DATA_FOLDER
"""

import csv

import sets

SETS = ["gumtree", "shopify-shops"]


def labelled(name: str) -> list[sets.Row]:
    rows = {row["id"]: row for row in sets.read(name, "test")}
    with (sets.ROOT / "bench/labels.csv").open(encoding="utf-8", newline="") as file:
        labels = [(rows[line["id"]], line["label"]) for line in csv.DictReader(file) if line["set"] == name]
    return [{"title": row["title"], "photo": row.get("photo", ""), "category": label} for row, label in labels if label]


def main() -> None:
    each = {name: labelled(name) for name in SETS}
    every = [row for rows in each.values() for row in rows]
    sets.show_header("Listings", "Rows", "Compact: exact", "top 3", "Best: exact", "top 3")
    for name, rows in {"All, as they come": every, **each, "All, titles only": sets.without("photo", every)}.items():
        both = [sets.scores(rows, "--quality", quality) for quality in ["compact", "best"]]
        sets.show([name, len(rows), *(scores[key] for scores in both for key in ["exact_match", "top3"])])


if __name__ == "__main__":
    main()
