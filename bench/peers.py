"""Sets up the peers that bench/speed races against: ONNX encoders, their category vectors, and the npm packages.

Usage: python bench/peers.py DATA_FOLDER PEER_FOLDER
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy
import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModel, AutoTokenizer

import sets
import upstream

PEER = Path(sys.argv[2]).resolve()
PACKAGES = ["onnxruntime-web@1.31.1", "@huggingface/transformers@4.4.0"]
MINILM = "Xenova/all-MiniLM-L6-v2"


def export(tower: Any, example: torch.Tensor, name: str, dtype: torch.dtype, batched: bool = False) -> Path:
    """Fixed shapes let onnxruntime fold constants and capture the graph. Only the native peer has batches."""
    path = PEER / f"{name}.onnx"
    if not path.exists():
        hooks = [
            tower.register_forward_hook(lambda _module, _inputs, output: output.pooler_output.float()),
            tower.register_forward_pre_hook(lambda _module, it: it[0].to(dtype) if it[0].is_floating_point() else it),
        ]
        axes = {"input": {0: "batch"}, "vector": {0: "batch"}} if batched else None
        names = {"input_names": ["input"], "output_names": ["vector"], "dynamic_axes": axes}
        torch.onnx.export(tower.to(dtype), (example,), str(path), opset_version=20, dynamo=False, **names)
        for hook in hooks:
            hook.remove()
    return path


def quantize(source: Path, name: str) -> None:
    # Unsigned weights are no faster.
    if not (PEER / f"{name}.onnx").exists():
        options = {"op_types_to_quantize": ["MatMul"], "per_channel": True, "weight_type": QuantType.QInt8}
        quantize_dynamic(source, PEER / f"{name}.onnx", **options)


def write_names(tree: str, encoders: list[str], *file: Path) -> None:
    """A category's vector is the mean of its name's and its path's."""
    paths = list(sets.selectable(json.loads(sets.run("taxonomy", *file).stdout)["categories"]))
    (PEER / f"{tree}.json").write_text(json.dumps([" > ".join(path) for path in paths]))
    for encoder in (name for name in encoders if not (PEER / f"{tree}.{name}.f32").exists()):
        own = upstream.vectors(encoder, [path[-1] for path in paths])
        both = torch.nn.functional.normalize(own + upstream.vectors(encoder, [", ".join(it[::-1]) for it in paths]))
        both.numpy().tofile(PEER / f"{tree}.{encoder}.f32")
        (both.numpy() * 127 / both.abs().max().item()).round().astype(numpy.int8).tofile(PEER / f"{tree}.{encoder}.i8")


def main() -> None:
    (PEER / MINILM / "onnx").mkdir(parents=True, exist_ok=True)
    subprocess.run(
        ["npm", "install", "--ignore-scripts", "--install-strategy=nested", "--prefix", PEER, *PACKAGES], check=True
    )
    for name in ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"]:
        shutil.copyfile(hf_hub_download(MINILM, name), PEER / MINILM / name)
    upstream.load(AutoTokenizer, "siglip").save_pretrained(PEER / "siglip")

    write_names("built-in", ["small_text"])
    write_names("gumtree", ["small_text", "large_text"], sets.taxonomy("gumtree"))
    write_names("shopify", ["small_text"], sets.taxonomy("shopify-shops"))
    write_names("google", [], sets.taxonomy("shopify-shops").with_name("taxonomy-with-ids.en-US.txt"))

    model, photo = upstream.load(AutoModel, "siglip"), torch.zeros(1, 3, 224, 224)
    quantize(export(model.text_model, torch.zeros(1, 64, dtype=torch.int32), "text.f32", torch.float32), "text.int8")
    quantize(export(model.vision_model, photo, "photo.f32", torch.float32), "photo.int8")
    quantize(export(model.vision_model, photo.repeat(2, 1, 1, 1), "photos.f32", torch.float32, True), "photos.int8")
    export(model.vision_model, photo, "photo.f16", torch.float16)


if __name__ == "__main__":
    main()
