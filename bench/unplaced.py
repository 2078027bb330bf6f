"""How often `confident` is given to gibberish, and to products that a tree has no place for.

Usage: python bench/unplaced.py DATA_FOLDER
"""

import random
import string

import sets

# Whose titles, and in whose tree: clothes among groceries, and groceries among clothes.
MISFITS = [("myntra", "instacart"), ("myntra", "mercadona"), ("instacart", "myntra")]
TREES = ["gumtree", "myntra", "instacart", "mwpd-gpc", "shopify-shops", "mercadona"]
ROWS = 300


def gibberish() -> list[str]:
    chance = random.Random(0)
    alphabets = [string.ascii_lowercase, "asdfghjkl", "qwertyuiop", string.digits, string.ascii_letters + string.digits]

    def word(alphabet: str) -> str:
        return "".join(chance.choices(alphabet, k=chance.randint(3, 10)))

    return [" ".join(word(alphabet) for _ in range(chance.randint(1, 4))) for alphabet in alphabets * (ROWS // 5)]


def confident_share(titles: list[str], tree: str, quality: str) -> float:
    # Scoring wants a label, and any will do.
    label = sets.read(tree, "test")[0]["category"]
    rows = [{"title": title, "category": label} for title in titles]
    return float(sets.scores(rows, "--taxonomy", sets.taxonomy(tree), "--quality", quality)["confident_share"])


def clothes_or_food(name: str) -> list[str]:
    """Without what both kinds of shop sell."""
    shared = ("personal care", "household", "babies", "other", "missing", "free items")
    rows = [row for row in sets.read(name, "test") if not row["category"].lower().startswith(shared)]
    return [row["title"] for row in sets.shuffled(rows)[:ROWS]]


def main() -> None:
    sets.show_header("Titles", "Tree", "Confident at compact", "At best")
    runs = [("gibberish", gibberish(), tree) for tree in TREES]
    runs += [(name, clothes_or_food(name), tree) for name, tree in MISFITS]
    for name, titles, tree in runs:
        compact = None if tree == "mercadona" else confident_share(titles, tree, "compact")
        sets.show([name, tree, compact, confident_share(titles, tree, "best")])


if __name__ == "__main__":
    main()
