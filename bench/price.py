"""What quantizing costs in accuracy: the shipped encoders against PyTorch's f32, with the same heads.

The f32 vectors are put into a cache of their own, where the command line finds them and so encodes nothing.
They are kept in F32_CACHE, and an interrupted run goes on where it stopped.

Usage: python bench/price.py DATA_FOLDER F32_CACHE [TRAINING_ROWS]
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from blake3 import blake3

import sets
import upstream

SETS = ["gumtree", "myntra", "grocery"]
WIDTHS = {"small_text": 384, "large_text": 768, "photo": 768}
CACHE = Path(sys.argv[2]).resolve()
BATCH = 256


def example(name: str, *arguments: object, given: bytes = b"") -> str:
    command = ["cargo", "run", "--quiet", "--release", "--example", name, "--", *map(str, arguments)]
    return subprocess.check_output(command, cwd=sets.ROOT, input=given).decode()


def put(encoder: str, records: bytes = b"") -> int:
    """Adds to an encoder's table in the cache, and returns how many vectors that holds."""
    files = json.loads((sets.ROOT / "dist/model/manifest.json").read_text())["parts"][encoder]
    fingerprint = blake3("".join(file["name"] for file in files).encode()).hexdigest()[:32]
    return int(example("memo", CACHE / "vectors" / f"{fingerprint}.redb", WIDTHS[encoder], given=records))


def fill(encoder: str, items: list[str]) -> None:
    """Encodes the items that no earlier run has."""
    path = CACHE / f"{encoder}.f32"
    CACHE.mkdir(parents=True, exist_ok=True)
    kept = path.read_bytes() if path.exists() else b""
    known = {kept[start : start + 16] for start in range(0, len(kept), 16 + 4 * WIDTHS[encoder])}
    keyed = {
        blake3(Path(item).read_bytes() if encoder == "photo" else item.encode()).digest(16): item for item in items
    }
    unread = [(key, item) for key, item in keyed.items() if key not in known]
    for start in range(0, len(unread), BATCH):
        keys, batch = zip(*unread[start : start + BATCH], strict=True)
        records = [key + it.numpy().tobytes() for key, it in zip(keys, upstream.vectors(encoder, batch), strict=True)]
        with path.open("ab") as file:
            file.write(b"".join(records))
    put(encoder, path.read_bytes())


def name_texts(encoder: str, *taxonomy: Path) -> list[str]:
    return example("name_texts", encoder, *taxonomy).splitlines()


def accuracy(name: str, train: list[sets.Row], test: list[sets.Row]) -> list[float]:
    sets.train(name, train, "--quality", "compact")
    from_names = sets.scores(test, "--taxonomy", sets.taxonomy(name), "--quality", "compact")
    return [from_names["exact_match"], sets.scores(test)["exact_match"]]


def main() -> None:
    count = int(sys.argv[3]) if len(sys.argv) > 3 else None
    rows = {name: (sets.shuffled(sets.read(name, "train"))[:count], sets.read(name, "test")) for name in SETS}
    listings = [row for train, test in rows.values() for row in train + test]
    for encoder in ["small_text", "large_text"]:
        texts = [text for name in SETS for text in name_texts(encoder, sets.taxonomy(name))]
        fill(encoder, texts + name_texts(encoder))
    fill("small_text", [" ".join(row["title"].split()) for row in listings if "title" in row])
    fill("photo", [row["photo"] for row in listings])

    shipped = {name: accuracy(name, *rows[name]) for name in SETS}
    counts = [put(encoder) for encoder in WIDTHS]
    os.environ["AISLEWISE_CACHE"] = str(CACHE)
    sets.show_header("Set", "Names alone: f32", "shipped", "Trained: f32", "shipped")
    for name in SETS:
        exact = accuracy(name, *rows[name])
        sets.show([name, exact[0], shipped[name][0], exact[1], shipped[name][1]])
    if counts != [put(encoder) for encoder in WIDTHS]:
        sys.exit("the command line encoded something itself, so the f32 figures are not pure")


if __name__ == "__main__":
    main()
