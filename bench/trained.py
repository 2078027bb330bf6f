"""Accuracy after `aislewise train` with default flags, on each set's test rows.

Usage: python bench/trained.py DATA_FOLDER [SET ...]
"""

import re
import sys

import sets

# The set, the quality, how many training rows if not all, and the column that is left out if any.
RUNS: list[tuple[str, str, int | None, str]] = [
    ("gumtree", "compact", None, ""),
    ("gumtree", "best", None, ""),
    ("gumtree", "compact", 100, ""),
    ("gumtree", "compact", 500, ""),
    ("gumtree", "compact", None, "photo"),
    ("myntra", "compact", None, ""),
    ("myntra", "compact", None, "photo"),
    ("instacart", "compact", None, ""),
    ("mwpd-gpc", "compact", None, ""),
    ("mwpd-gpc", "best", None, ""),
    ("mercadona", "best", None, ""),
    ("grocery", "compact", None, ""),
    ("cifar-100", "compact", None, ""),
]
KEYS = ["calibration_error", "coverage_at_90", "confident_share", "confident_whole_share", "confident_accuracy"]


def main() -> None:
    accuracy = ["Exact", "Top 3", "Level 1"]
    confidence = ["Calibration error", "Accepted at 90%", "Confident", "Of a whole path", "Of those, right"]
    sets.show_header("Set", "Quality", "Rows", *accuracy, *confidence, "Fitting, s")
    for name, quality, count, left_out in RUNS:
        if name not in (sys.argv[2:] or [name]):
            continue
        rows, test = (sets.without(left_out, sets.read(name, part)) for part in ["train", "test"])
        rows = sets.shuffled(rows)[:count] if count else rows
        seconds = re.findall(r"rows in (\S+) s", sets.train(name, rows, "--quality", quality))
        scores = sets.scores(test)
        figures = [scores["exact_match"], scores["top3"], scores["level_accuracy"][0], *(scores[key] for key in KEYS)]
        sets.show([f"{name}, titles" if left_out else name, quality, len(rows), *figures, *seconds])


if __name__ == "__main__":
    main()
