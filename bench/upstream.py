"""The upstream encoders in PyTorch, at the pinned revisions: what ours are compared with."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from transformers import AutoModel, AutoTokenizer
from transformers.models.siglip import SiglipImageProcessor

ROOT = Path(__file__).resolve().parent.parent
SOURCES = json.loads((ROOT / "models" / "sources.json").read_text())
BATCH = 8


@cache
def load(loader: Any, source: str) -> Any:
    return loader.from_pretrained(SOURCES[source]["repository"], revision=SOURCES[source]["revision"])


def token_ids(encoder: str, text: str) -> list[int]:
    if encoder == "small_text":
        return list(load(AutoTokenizer, "minilm")(text, truncation=True, max_length=128).input_ids)
    tokenizer = load(AutoTokenizer, "siglip")
    return list(tokenizer(text.lower(), truncation=True, padding="max_length", max_length=64).input_ids)


def pixel_values(path: str) -> torch.Tensor:
    """Squashed to 224 by 224, bilinear, and scaled to -1..1."""
    processor = load(SiglipImageProcessor, "siglip")
    return torch.as_tensor(processor(Image.open(path).convert("RGB"), return_tensors="pt").pixel_values)


def vectors(encoder: str, inputs: Sequence[str]) -> torch.Tensor:
    """A vector of length one for each text, or for each path of a photo."""

    def encode(batch: torch.Tensor) -> Any:
        if encoder == "photo":
            return load(AutoModel, "siglip").vision_model(batch).pooler_output
        if encoder == "large_text":
            return load(AutoModel, "siglip").text_model(batch).pooler_output
        return load(AutoModel, "minilm")(batch).last_hidden_state.mean(dim=1)

    # Inputs of one shape go together, so that nothing needs a mask.
    tensors = [pixel_values(it) if encoder == "photo" else torch.tensor([token_ids(encoder, it)]) for it in inputs]
    results: dict[int, torch.Tensor] = {}
    with torch.no_grad():
        for shape in {tensor.shape for tensor in tensors}:
            places = [at for at, tensor in enumerate(tensors) if tensor.shape == shape]
            for start in range(0, len(places), BATCH):
                batch = places[start : start + BATCH]
                results.update(zip(batch, encode(torch.cat([tensors[at] for at in batch])), strict=True))
        return torch.nn.functional.normalize(torch.stack([results[at] for at in range(len(inputs))]))
