"""Corrections against `train`, on the same rows of gumtree.

Usage: python bench/corrections.py DATA_FOLDER
"""

import random
import subprocess

import sets

DRAWS = 3


def main() -> None:
    train, test = sets.read("gumtree", "train"), sets.read("gumtree", "test")
    program = ["cargo", "run", "--quiet", "--release", "--example", "corrections", "--"]
    sets.show_header("Rows", "`learn`", "`train`")
    for count in [100, 500]:
        learned, trained = 0.0, 0.0
        for seed in range(DRAWS):
            rows = random.Random(seed).sample(train, count)
            files = [sets.taxonomy("gumtree"), sets.write(rows), sets.folder("gumtree") / "test.csv"]
            learned += float(subprocess.check_output([*program, *map(str, files)], cwd=sets.ROOT))
            sets.train("gumtree", rows)
            trained += sets.scores(test)["exact_match"]
        sets.show([count, learned / DRAWS, trained / DRAWS])


if __name__ == "__main__":
    main()
