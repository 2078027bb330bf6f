"""Accuracy on a whole test set, after `train` or `learn` on the rows of only some categories.

Usage: python bench/partial.py DATA_FOLDER [SET ...]
"""

import random
import sys
from statistics import mean
from typing import Any

import sets

SETS = ["instacart", "gumtree", "mwpd-gpc"]
DRAWS = 3
MOST_ROWS_IN_A_CATEGORY = 100
KEYS = ["exact_match", "confident_share", "confident_accuracy"]


def draw(rows: list[sets.Row], count: int, seed: int) -> list[sets.Row]:
    """Rows of `count` random categories."""
    categories = random.Random(seed).sample(sorted({row["category"] for row in rows}), count)
    groups = ([row for row in rows if row["category"] == category] for category in categories)
    return [row for group in groups for row in group[:MOST_ROWS_IN_A_CATEGORY]]


def category_counts(rows: list[sets.Row]) -> list[int]:
    return [3, 10, len({row["category"] for row in rows}) // 2]


def means(scores: list[Any]) -> list[float]:
    return [mean(each[key] for each in scores) for key in KEYS]


def main() -> None:
    figures = ["confident", "right"]
    sets.show_header("Set", "Categories with rows", "`train`: exact", *figures, "`learn`: exact", *figures)
    for name in sys.argv[2:] or SETS:
        train, test = sets.shuffled(sets.read(name, "train")), sets.read(name, "test")
        names = means([sets.scores(test, "--taxonomy", sets.taxonomy(name), "--quality", "compact")])
        sets.show([name, "None: names alone", *names, *names])
        for count in category_counts(train):
            trained, learned = [], []
            for seed in range(DRAWS):
                rows = draw(train, count, seed)
                sets.train(name, rows, "--quality", "compact")
                trained.append(sets.scores(test))
                learned.append(sets.scores_after_learning(name, rows, test))
            sets.show([name, count, *means(trained), *means(learned)])


if __name__ == "__main__":
    main()
