"""Fits numbers of models/parameters.json by coordinate search from their present values. It reads no test row.

Each number whose path starts with PREFIX is scaled up and down, in ever smaller steps, while that pays. Those of
`training` and `corrections` are judged after examples of only some categories, on other rows of all of them. The rest
are judged from names alone. Thresholds, which trade coverage for precision, are a choice and not a fit: leave them out.

Usage: python bench/fit.py DATA_FOLDER PREFIX [SET ...]      such as `qualities.compact.alone.title`
"""

import json
import sys
from collections.abc import Iterator
from statistics import mean
from typing import Any

import partial
import sets

FILE = sets.ROOT / "models/parameters.json"
PREFIX = sys.argv[2]
SETS = sys.argv[3:] or ["gumtree", "myntra", "instacart", "mwpd-gpc"]
VALIDATION_ROWS = 1500
FACTORS = [1.5, 1.2]
# A smaller gain is within the rows' noise.
LEAST_GAIN = 0.002
# Calibration is what settles the overall size of the scores, which the ranking does not see.
CALIBRATION_WEIGHT = 0.25


def numbers(node: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Each number's path, the object or list that holds it, and its key there."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(value, dict | list):
            yield from numbers(value, f"{path}{key}.")
        else:
            yield f"{path}{key}", node, key


def scores_of(name: str, *flags: object) -> Iterator[Any]:
    rows = sets.shuffled(sets.read(name, "train"))
    validation, rest = rows[:VALIDATION_ROWS], rows[VALIDATION_ROWS:]
    if not PREFIX.startswith(("training", "corrections")):
        validation = sets.without("photo", validation) if ".alone.title" in PREFIX else validation
        validation = sets.without("title", validation) if ".alone.photo" in PREFIX else validation
        quality = "best" if PREFIX.startswith("qualities.best") else "compact"
        early = ["--early"] if ".early" in PREFIX else []
        yield sets.scores(validation, "--taxonomy", sets.taxonomy(name), "--quality", quality, *early, *flags)
        return
    for count in partial.category_counts(rest):
        examples = partial.draw(rest, count, seed=count)
        if PREFIX.startswith("corrections"):
            yield sets.scores_after_learning(name, examples, validation, *flags)
        else:
            sets.train(name, examples, "--quality", "compact", *flags)
            yield sets.scores(validation)


def merit(parameters: Any) -> float:
    candidate = sets.SCRATCH / "parameters.json"
    candidate.write_text(json.dumps(parameters))
    scores = [each for name in SETS for each in scores_of(name, "--parameters", candidate)]
    return float(
        mean((it["exact_match"] + it["top3"]) / 2 - CALIBRATION_WEIGHT * it["calibration_error"] for it in scores)
    )


def main() -> None:
    parameters = json.loads(FILE.read_text())
    chosen = [
        (path, holder, key) for path, holder, key in numbers(parameters) if path.startswith(PREFIX) and holder[key]
    ]
    if not chosen:
        sys.exit(f"no number's path starts with {PREFIX}")
    best = merit(parameters)
    print(f"At present: {best:.4f}", flush=True)
    for factor in (step for size in FACTORS for step in (size, 1 / size)):
        for path, holder, key in chosen:
            while True:
                before = holder[key]
                # Counts have to stay whole.
                holder[key] = (
                    round(before * factor) if key in ("neighbours", "small_tree") else round(before * factor, 6)
                )
                if (trial := merit(parameters)) < best + LEAST_GAIN:
                    holder[key] = before
                    break
                best = trial
                print(f"{path} = {holder[key]}: {best:.4f}", flush=True)
                FILE.write_text(json.dumps(parameters, indent=2) + "\n")


if __name__ == "__main__":
    main()
