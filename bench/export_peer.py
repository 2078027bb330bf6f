"""Exports the photo encoder to ONNX for onnxruntime-web, in f32, f16 and int8.

Usage: python bench/export_peer.py FOLDER
"""

import sys
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModel

import upstream


def export(dtype: torch.dtype, target: Path) -> None:
    tower = upstream.load(AutoModel, "siglip").vision_model.to(dtype)
    hook = tower.register_forward_hook(lambda _module, _inputs, output: output.pooler_output.float())
    cast = tower.register_forward_pre_hook(lambda _module, inputs: (inputs[0].to(dtype),))
    # Fixed shapes let onnxruntime fold constants and capture the graph.
    names = {"input_names": ["pixels"], "output_names": ["vector"]}
    torch.onnx.export(tower, (torch.zeros(1, 3, 224, 224),), str(target), opset_version=20, dynamo=False, **names)
    hook.remove()
    cast.remove()


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    export(torch.float32, folder / "f32.onnx")
    export(torch.float16, folder / "f16.onnx")
    # Unsigned weights are no faster on WebAssembly.
    quantize_dynamic(
        folder / "f32.onnx",
        folder / "int8.onnx",
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        weight_type=QuantType.QInt8,
    )


if __name__ == "__main__":
    main()
