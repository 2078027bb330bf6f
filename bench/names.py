"""Accuracy from names alone, on each set's test rows.

Usage: python bench/names.py DATA_FOLDER
"""

import sets

BOTH = ["compact", "best"]
RUNS = {
    "gumtree": BOTH,
    "myntra": BOTH,
    "instacart": BOTH,
    "mwpd-gpc": BOTH,
    "shopify-shops": BOTH,
    "mercadona": ["best"],
    "grocery": ["compact"],
    "cifar-100": ["compact"],
}
KEYS = ["exact_match", "top3", "calibration_error", "confident_share", "confident_accuracy", "confident_whole_share"]


def main() -> None:
    confidence = ["Confident", "Of those, right", "Of a whole path", "Its levels", "The labels'"]
    sets.show_header("Set", "Quality", "Exact", "Top 3", "Calibration error", *confidence)
    for name, qualities in RUNS.items():
        rows = sets.read(name, "test")
        levels = sum(row["category"].count(">") + 1 for row in rows) / len(rows)
        for quality in qualities:
            scores = sets.scores(rows, "--taxonomy", sets.taxonomy(name), "--quality", quality)
            sets.show(
                [name, quality, *(scores[key] for key in KEYS), f"{scores['confident_depth']:.1f}", f"{levels:.1f}"]
            )


if __name__ == "__main__":
    main()
