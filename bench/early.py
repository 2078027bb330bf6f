"""Early answers, from a title's words alone, against the full ones and the peer's recipe. Titles only.

The peer's recipe is MiniLM's cosine to the mean of each category's name and path, in PyTorch.

Usage: python bench/early.py DATA_FOLDER
"""

import json
from statistics import mean

import torch

import sets
import upstream

SETS = ["gumtree", "myntra", "instacart", "mwpd-gpc", "shopify-shops", "mercadona"]
MOST_ROWS = 2000


def peer(name: str, rows: list[sets.Row]) -> float:
    paths = list(sets.selectable(json.loads(sets.run("taxonomy", sets.taxonomy(name)).stdout)["categories"]))
    own = upstream.vectors("small_text", [path[-1] for path in paths])
    names = torch.nn.functional.normalize(own + upstream.vectors("small_text", [", ".join(it[::-1]) for it in paths]))
    nearest = (upstream.vectors("small_text", [row["title"] for row in rows]) @ names.T).argmax(dim=1)
    return mean(float(" > ".join(paths[at]) == row["category"]) for at, row in zip(nearest, rows, strict=True))


def main() -> None:
    sets.show_header("Set", "Early", "Full", "The peer's recipe")
    table = []
    for name in SETS:
        rows = sets.without("photo", sets.shuffled(sets.read(name, "test"))[:MOST_ROWS])
        model = ["--taxonomy", sets.taxonomy(name), "--quality", "best" if name == "mercadona" else "compact"]
        early, full = (sets.scores(rows, *model, *flags)["exact_match"] for flags in (["--early"], []))
        table.append([early, full, peer(name, rows)])
        sets.show([name, *table[-1]])
    sets.show(["Mean", *map(mean, zip(*table, strict=True))])


if __name__ == "__main__":
    main()
