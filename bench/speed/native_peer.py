"""The native peer: onnxruntime's int8 encoders from Python, with gumtree's category vectors worked out beforehand.

Usage: python native_peer.py PEER_FOLDER (--title TEXT | CATALOGUE.csv)    prints a category for each listing
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy
import onnxruntime
from tokenizers import Tokenizer

PEER = Path(sys.argv[1])
MINILM = PEER / "Xenova/all-MiniLM-L6-v2"
PATHS = json.loads((PEER / "gumtree.json").read_text())
TITLE_BATCH, PHOTO_BATCH = 32, 2


def scores(vectors: Any, encoder: str) -> Any:
    products = vectors @ numpy.fromfile(PEER / f"gumtree.{encoder}.f32", numpy.float32).reshape(len(PATHS), -1).T
    return (products - products.mean(1, keepdims=True)) / products.std(1, keepdims=True)


def title_scores(titles: list[str]) -> Any:
    tokenizer = Tokenizer.from_file(str(MINILM / "tokenizer.json"))
    tokenizer.enable_padding()
    session = onnxruntime.InferenceSession(MINILM / "onnx/model_quantized.onnx")
    order, vectors = numpy.argsort([len(title) for title in titles]), numpy.zeros((len(titles), 384), numpy.float32)
    for start in range(0, len(titles), TITLE_BATCH):
        places = order[start : start + TITLE_BATCH]
        encoded = tokenizer.encode_batch([titles[at] for at in places])
        ids, mask = numpy.array([it.ids for it in encoded]), numpy.array([it.attention_mask for it in encoded])
        tokens = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        vectors[places] = (tokens * mask[..., None]).sum(1)
    return scores(vectors, "small_text")


def photo_scores(files: list[str]) -> Any:
    from PIL import Image  # A title alone should not wait for it.

    session, vectors = onnxruntime.InferenceSession(PEER / "photos.int8.onnx"), []
    for start in range(0, len(files), PHOTO_BATCH):
        images = [Image.open(file).convert("RGB") for file in files[start : start + PHOTO_BATCH]]
        pixels = numpy.array([image.resize((224, 224), Image.Resampling.BILINEAR) for image in images], numpy.float32)
        vectors.append(session.run(None, {"input": pixels.transpose(0, 3, 1, 2) / 127.5 - 1})[0])
    return scores(numpy.concatenate(vectors), "large_text")


def main() -> None:
    if sys.argv[2] == "--title":
        total = title_scores([sys.argv[3]])
    else:
        import csv

        with open(sys.argv[2], encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        total = title_scores([row["title"] for row in rows]) + photo_scores([row["photo"] for row in rows])
    print("\n".join(PATHS[best] for best in total.argmax(1)))


if __name__ == "__main__":
    main()
