#!/usr/bin/env python3
"""Times Vitrine's forward pass against PyTorch, ONNX Runtime and OpenVINO, and prints a Markdown table.

All four compute in float32 and keep every layer's attention. docs/reference/measurements.md has the method.
Needs a built Vitrine, and torch, transformers 5, onnx, onnxruntime and openvino.
"""

import argparse
import os
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub
import onnxruntime
import openvino
import torch
import transformers
from measuring import paired_ratio, print_cells, report_of


@dataclass(frozen=True)
class Geometry:
    layers: int
    width: int
    heads: int
    patch: int


@dataclass(frozen=True)
class Row:
    title: str
    source: str | Geometry  # a hub id, or the shape of a checkpoint with random weights
    input_size: int
    runs: int


ROWS = {
    "b32": Row("ViT-B/32", Geometry(12, 768, 12, 32), 224, runs=3),
    "b16": Row("ViT-B/16", "google/vit-base-patch16-224", 224, runs=3),
    "b16-384": Row("ViT-B/16", Geometry(12, 768, 12, 16), 384, runs=1),
    "l16": Row("ViT-L/16", Geometry(24, 1024, 16, 16), 224, runs=1),
    "h14": Row("ViT-H/14", Geometry(32, 1280, 16, 14), 224, runs=1),
    "dinov2-s-224": Row("DINOv2-S/14", "facebook/dinov2-small", 224, runs=5),
    "dinov2-s": Row("DINOv2-S/14", "facebook/dinov2-small", 448, runs=2),
    "swin-t": Row("Swin-T", "microsoft/swin-tiny-patch4-window7-224", 224, runs=5),
    "resnet-50": Row("ResNet-50", "microsoft/resnet-50", 224, runs=5),
}
HEADINGS = (
    "Model",
    "Input",
    "Threads",
    "Vitrine ms",
    "PyTorch ms",
    "ONNX Runtime ms",
    "OpenVINO ms",
    "To PyTorch",
    "To the fastest",
    "Share of peak",
    "Peak MB",
)


def checkpoint_for(row: Row, scratch: Path) -> Path:
    if isinstance(row.source, str):
        return Path(huggingface_hub.snapshot_download(row.source, allow_patterns=["*.json", "model.safetensors"]))
    config = transformers.ViTConfig(
        num_hidden_layers=row.source.layers,
        hidden_size=row.source.width,
        intermediate_size=4 * row.source.width,
        num_attention_heads=row.source.heads,
        patch_size=row.source.patch,
        image_size=row.input_size,
        num_labels=1000,
    )
    with torch.device("meta"):  # The library's own initialisation takes longer than the measurements.
        net = transformers.ViTForImageClassification(config)
    for name, parameter in net.to_empty(device="cpu").named_parameters():
        parameter.data.uniform_(-0.03, 0.03).add_(1 if "norm" in name and name.endswith("weight") else 0)
    folder = scratch / "checkpoint"
    net.save_pretrained(folder)
    transformers.ViTImageProcessorPil(size={"width": row.input_size, "height": row.input_size}).save_pretrained(folder)
    return folder


def load_peer(folder: Path) -> Any:
    """The checkpoint as a PyTorch module that returns a flat tuple: its outputs, then each layer's attention."""
    (architecture,) = transformers.AutoConfig.from_pretrained(folder).architectures
    net = getattr(transformers, architecture).from_pretrained(folder, attn_implementation="eager")
    net.config.output_attentions = net.config.model_type != "resnet"
    net.register_forward_hook(lambda _, __, output: (output[0], *output.get("attentions", ())))
    return net.eval().requires_grad_(False)


def export_onnx(net: Any, pixels: Any, file: Path) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Tracing warns about every shape that it fixes.
        torch.onnx.export(net, (pixels,), str(file), input_names=["pixels"], dynamo=False, do_constant_folding=False)


def time_vitrine(program: Path, folder: Path, row: Row, threads: int) -> dict[str, Any]:
    command = [str(program), "bench", "--json", "--runs", str(row.runs), "--threads", str(threads)]
    command += ["--input-size", str(row.input_size), "--model", str(folder)]
    return report_of(command)


def time_peer(run: Callable[[], object], runs: int) -> float:
    """The median in milliseconds, after one run that is not counted."""
    marks = []
    for _ in range(runs + 1):
        run()
        marks.append(time.perf_counter())
    time.sleep(0.3)  # The peers' threads spin for a while, which would slow whoever is next.
    return 1000 * statistics.median(end - start for start, end in zip(marks, marks[1:], strict=False))


def time_pytorch(net: Any, pixels: Any, runs: int, threads: int) -> float:
    torch.set_num_threads(threads)
    with torch.inference_mode():
        return time_peer(lambda: net(pixels), runs)


def time_onnxruntime(file: Path, pixels: Any, runs: int, threads: int) -> float:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
    return time_peer(lambda: session.run(None, {"pixels": pixels.numpy()}), runs)


def time_openvino(file: Path, pixels: Any, runs: int, threads: int) -> float:
    # Without the first setting, OpenVINO computes in bfloat16 where the CPU has it.
    settings = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": threads, "PERFORMANCE_HINT": "LATENCY"}
    request = openvino.Core().compile_model(str(file), "CPU", settings).create_infer_request()
    return time_peer(lambda: request.infer(pixels.numpy(), share_outputs=True), runs)


def measure(row: Row, program: Path, thread_counts: list[int], rounds: int, scratch: Path) -> str:
    """Prints a line of the table for each thread count, and returns Vitrine's instruction set."""
    folder = checkpoint_for(row, scratch)
    net = load_peer(folder)
    pixels = torch.randn(1, 3, row.input_size, row.input_size)
    export_onnx(net, pixels, scratch / "model.onnx")

    for threads in thread_counts:
        turns = [
            time_vitrine(program, folder, row, threads)
            | {"pytorch_ms": time_pytorch(net, pixels, row.runs, threads)}
            | {"onnx_ms": time_onnxruntime(scratch / "model.onnx", pixels, row.runs, threads)}
            | {"openvino_ms": time_openvino(scratch / "model.onnx", pixels, row.runs, threads)}
            for _ in range(rounds)
        ]
        keys = ("forward_ms", "pytorch_ms", "onnx_ms", "openvino_ms")
        ours, *peers = ([turn[key] for turn in turns] for key in keys)
        fastest = [min(times) for times in zip(*peers, strict=True)]
        share = statistics.median(turn["gflop_per_second"] / turn["peak_gflop_per_second"] for turn in turns)
        print_cells(
            row.title,
            f"{row.input_size} px",
            threads,
            *(f"{statistics.median(times):.0f}" for times in (ours, *peers)),
            paired_ratio(ours, peers[0]),
            paired_ratio(ours, fastest),
            f"{share:.0%}",
            f"{max(turn['peak_bytes'] for turn in turns) / 1e6:.0f}",
        )
    return str(turns[0]["cpu_target"])


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vitrine", type=Path, default=Path(__file__).resolve().parents[1] / "build" / "vitrine")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    parser.add_argument("--threads", nargs="+", type=positive, default=sorted({1, cores}), help="default: 1 and all")
    parser.add_argument("--rounds", type=positive, default=9, help="turns that each runtime takes; default: 9")
    parser.add_argument("--scratch", type=Path, help="an existing folder with 5 GB free; default: the system's")
    arguments = parser.parse_args()
    if not arguments.vitrine.is_file():
        parser.error(f"{arguments.vitrine} does not exist. Build it, or name it with --vitrine.")

    torch.manual_seed(0)
    transformers.logging.disable_progress_bar()
    print_cells(*HEADINGS)
    print_cells("---", *["---:"] * (len(HEADINGS) - 1))
    for name in arguments.rows:
        with tempfile.TemporaryDirectory(dir=arguments.scratch) as scratch:
            target = measure(
                ROWS[name], arguments.vitrine.resolve(), arguments.threads, arguments.rounds, Path(scratch)
            )
    print(f"\nVitrine on {target}, PyTorch {torch.__version__}, ONNX Runtime {onnxruntime.__version__},", end=" ")
    print(f"OpenVINO {openvino.__version__}.")


if __name__ == "__main__":
    main()
