"""The labelled sets, and the command line that the benchmarks run on them."""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Row = dict[str, str]

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("AISLEWISE", str(ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/aislewise"))
_scratch = tempfile.TemporaryDirectory(prefix="aislewise-")
SCRATCH = Path(_scratch.name)


def folder(name: str) -> Path:
    """A set's folder, inside the one that is the script's first argument."""
    return Path(sys.argv[1]).resolve() / name


def taxonomy(name: str) -> Path:
    if name == "shopify-shops":
        return folder(name).parent.parent / "taxonomies/shopify-categories.txt"
    return folder(name) / "taxonomy.txt"


def selectable(categories: list[Any], above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for category in categories:
        path = (*above, category["name"])
        if category.get("selectable") or "children" not in category:
            yield path
        yield from selectable(category.get("children", []), path)


def read(name: str, part: str) -> list[Row]:
    with (folder(name) / f"{part}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [{**row, "photo": str(folder(name) / row["photo"])} if "photo" in row else row for row in rows]


def shuffled(rows: list[Row]) -> list[Row]:
    return random.Random(0).sample(rows, len(rows))


def without(column: str, rows: list[Row]) -> list[Row]:
    return [{key: cell for key, cell in row.items() if key != column} for row in rows]


def write(rows: list[Row], name: str = "rows.csv") -> Path:
    path = SCRATCH / name
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    result = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr)
    return result


def train(name: str, rows: list[Row], *flags: object) -> str:
    """Trains the model that `scores` then uses, and returns the summary."""
    return run("train", write(rows), "--taxonomy", taxonomy(name), "-o", SCRATCH / "model", *flags).stderr


def scores(rows: list[Row], *flags: object) -> Any:
    """Of the model that `train` made last, or with `--quality` of one from names alone."""
    model = [] if "--quality" in flags else ["--model", SCRATCH / "model"]
    return json.loads(run("eval", write(rows), "--json", *model, *flags).stdout)


def scores_after_learning(name: str, corrections: list[Row], rows: list[Row], *flags: object) -> Any:
    """Of a compact model from names, built with `flags`, that was given `corrections` through `learn`."""
    program, model = Path(PROGRAM).parent / "examples/corrections", SCRATCH / "names"
    run("build", taxonomy(name), "--quality", "compact", "-o", model, *flags)
    return json.loads(subprocess.check_output([program, model, write(corrections, "learn.csv"), write(rows)]))


def cpu_seconds() -> float:
    """Of this process and its children, on all cores."""
    return sum(os.times()[:4])


def show_header(*cells: str) -> None:
    show(cells)
    print("|---" * len(cells) + "|")


def show(cells: Iterable[object]) -> None:
    """Prints a row of a Markdown table. Fractions become percentages."""
    texts = (f"{100 * cell:.1f}" if isinstance(cell, float) else "" if cell is None else str(cell) for cell in cells)
    print("| " + " | ".join(texts) + " |", flush=True)
