"""Time and memory to train on 50,000 made-up titles in 3,000 categories, with no title or name in the cache.

Usage: python bench/scale.py DATA_FOLDER GOOGLE_TAXONOMY_FILE
"""

import os
import random
import resource
import sys
import time
from pathlib import Path

import sets

ROWS = 50_000
CATEGORIES = 3_000


def main() -> None:
    chance, fresh = random.Random(0), f"{time.time_ns():x}"[-6:]
    lines = Path(sys.argv[2]).read_text(encoding="utf-8").splitlines()[1:]
    paths = [*chance.sample([line.split(" - ", 1)[1] for line in lines], CATEGORIES - 1), f"Lot {fresh}"]
    filler = [word for row in sets.read("gumtree", "train") for word in row["title"].split()]
    rows = []
    for index in range(ROWS):
        path = paths[index % CATEGORIES]
        words = chance.choices(path.replace(">", "").split()[-4:], k=2) + chance.choices(filler, k=5)
        rows.append({"title": " ".join([*chance.sample(words, len(words)), fresh]), "category": path})
    # The encoders and the concepts stay, but no vector of a name does.
    cache = Path(os.environ.get("AISLEWISE_CACHE", Path.home() / ".cache/aislewise"))
    for kept in ["sources", "parts"]:
        (sets.SCRATCH / kept).symlink_to(cache / kept)
    os.environ["AISLEWISE_CACHE"] = str(sets.SCRATCH)
    start = time.perf_counter()
    print(sets.run("train", sets.write(rows), "--quality", "compact", "-o", sets.SCRATCH / "model").stderr)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    print(f"{time.perf_counter() - start:.0f} s in all, {megabytes:.0f} MB at the peak")


if __name__ == "__main__":
    main()
