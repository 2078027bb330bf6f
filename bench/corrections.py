"""Corrections against `train`, on the same rows of gumtree.

Usage: python bench/corrections.py DATA_FOLDER
"""

import random

import sets

DRAWS = 3


def main() -> None:
    train, test = sets.read("gumtree", "train"), sets.read("gumtree", "test")
    sets.show_header("Rows", "`learn`", "`train`")
    for count in [100, 500]:
        learned, trained = 0.0, 0.0
        for seed in range(DRAWS):
            rows = random.Random(seed).sample(train, count)
            learned += sets.scores_after_learning("gumtree", rows, test)["exact_match"]
            sets.train("gumtree", rows)
            trained += sets.scores(test)["exact_match"]
        sets.show([count, learned / DRAWS, trained / DRAWS])


if __name__ == "__main__":
    main()
