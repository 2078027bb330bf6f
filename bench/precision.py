"""How close our encoders come to PyTorch's f32 vectors, on the first rows of a labelled set.

Usage: python bench/precision.py SET_FOLDER
"""

import csv
import subprocess
import sys
from pathlib import Path

import torch

import upstream

SHIPPED_ROWS = 200
PLAIN_ROWS = 20


def cosines(encoder: str, inputs: list[str], expected: torch.Tensor, *form: str) -> str:
    command = ["cargo", "run", "--quiet", "--release", "--example", "vectors", "--", encoder, *form]
    lines = "\n".join(inputs).encode()
    output = subprocess.run(command, input=lines, stdout=subprocess.PIPE, cwd=upstream.ROOT, check=True).stdout
    ours = torch.frombuffer(bytearray(output), dtype=torch.float32).reshape(len(inputs), -1)
    cosine = (ours * expected[: len(inputs)]).sum(dim=1)
    return f"{cosine.mean():.6f} | {cosine.min():.6f}"


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    with (folder / "train.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))[:SHIPPED_ROWS]
    titles = [" ".join(row["title"].split()) for row in rows]
    photos = [str(folder / row["photo"]) for row in rows]
    print("| Encoder | Plain, mean | Plain, lowest | Shipped, mean | Shipped, lowest |\n|---|---|---|---|---|")
    for encoder, inputs in [("small_text", titles), ("large_text", titles), ("photo", photos)]:
        expected = upstream.vectors(encoder, inputs)
        plain = cosines(encoder, inputs[:PLAIN_ROWS], expected, "plain")
        print(f"| {encoder} | {plain} | {cosines(encoder, inputs, expected)} |", flush=True)


if __name__ == "__main__":
    main()
