"""Time and peak memory to classify made-up titles, and ten times as many.

Usage: python bench/flat_memory.py [ROWS]    (by default 50,000, against 500,000)
"""

import os
import random
import sys
import time

import sets

KINDS = ["oak table", "leather boots", "steel kettle", "wool jumper", "road bike", "phone case", "garden hose"]
DETAILS = ["red", "black", "large", "small", "vintage", "new", "set of 2", "handmade", "size 42", "with box"]


def measure(rows: int) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    chance, catalogue = random.Random(0), sets.SCRATCH / "titles.csv"
    with catalogue.open("w", encoding="utf-8") as file:
        file.write("sku,title\n")
        for sku in range(rows):
            file.write(f"{sku},{chance.choice(KINDS)} {' '.join(chance.sample(DETAILS, 3))} {sku:06}\n")
    command = [sets.PROGRAM, "classify", str(catalogue), "-o", str(sets.SCRATCH / "out.csv"), "--quality", "compact"]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sets.PROGRAM, command, os.environ), 0)
    if status != 0:
        sys.exit("classify failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def main() -> None:
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000
    # Weights and names go into the cache first, so that neither run pays for them.
    measure(1)
    for count in [rows, 10 * rows]:
        seconds, megabytes = measure(count)
        print(f"{count:,} titles: {seconds:.1f} s, {megabytes:.0f} MB at the peak")


if __name__ == "__main__":
    main()
