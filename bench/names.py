"""Accuracy from names alone, on each set's test rows.

Usage: python bench/names.py DATA_FOLDER
"""

import sets

RUNS = {
    "gumtree": ["compact", "best"],
    "myntra": ["compact"],
    "grocery": ["compact"],
    "cifar-100": ["compact"],
    "instacart": ["compact"],
    "mwpd-gpc": ["compact", "best"],
    "mercadona": ["best"],
}
KEYS = ["exact_match", "top3", "calibration_error", "confident_share", "confident_accuracy"]


def main() -> None:
    sets.show_header("Set", "Quality", "Exact", "Top 3", "Calibration error", "Confident", "Of those, right")
    for name, qualities in RUNS.items():
        for quality in qualities:
            flags = ["--taxonomy", sets.folder(name) / "taxonomy.txt", "--quality", quality]
            scores = sets.scores(sets.read(name, "test"), *flags)
            sets.show([name, quality, *(scores[key] for key in KEYS)])


if __name__ == "__main__":
    main()
