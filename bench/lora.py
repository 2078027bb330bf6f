"""What low-rank adapters and the removal of stop words add. These figures set defaults, so no test row is used.

Usage: python bench/lora.py DATA_FOLDER
"""

import re
import time
import zlib

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

import sets
from sets import Row

TITLE_ROWS = 5000
PHOTO_CATEGORIES = 6
PHOTOS_IN_A_CATEGORY = 4


def without_stop_words(rows: list[Row]) -> list[Row]:
    def content(title: str) -> str:
        return " ".join(word for word in title.split() if word.lower() not in ENGLISH_STOP_WORDS)

    return [{**row, "title": content(row["title"]) or row["title"]} for row in rows]


def main() -> None:
    sets.show_header("Set", "Training rows", "Held-out rows", "Default", "No stop words", "Adapters", "Their run, s")
    for name in ["gumtree", "instacart"]:
        rows = sets.shuffled(sets.without("photo", sets.read(name, "train")))
        held_out = [row for row in rows if zlib.adler32(row["title"].lower().encode()) % 4 == 0]
        rows = [row for row in rows if zlib.adler32(row["title"].lower().encode()) % 4 != 0][:TITLE_ROWS]
        exact = []
        shorter = without_stop_words(rows), without_stop_words(held_out)
        for (training, scored), flags in [
            ((rows, held_out), []),
            (shorter, []),
            ((rows, held_out), ["--lora", "text"]),
        ]:
            start = time.perf_counter()
            sets.train(name, training, *flags)
            took = round(time.perf_counter() - start)
            exact.append(sets.scores(scored)["exact_match"])
        sets.show([name, len(rows), len(held_out), *exact, took])

    rows = sets.shuffled(sets.read("grocery", "train"))
    categories = sorted({row["category"] for row in rows})[:PHOTO_CATEGORIES]
    by_category = [[row for row in rows if row["category"] == category] for category in categories]
    sample = [row for members in by_category for row in members[:PHOTOS_IN_A_CATEGORY]]
    start = time.perf_counter()
    losses = re.findall(r"loss in epoch \d+: (\S+)", sets.train("grocery", sample, "--lora", "photo"))
    print(f"\nPhoto adapters on {len(sample)} photos: loss {' to '.join(losses)}, {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
