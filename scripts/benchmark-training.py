#!/usr/bin/env python3
"""Times a training step in Vitrine and in PyTorch, and prints a Markdown table.

Both train the same model in float32, with the same batch, optimizer and clipping. docs/reference/measurements.md
has the method. Needs a built Vitrine, and torch, transformers 5 and Pillow.
"""

import argparse
import os
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from measuring import paired_ratio, print_cells, report_of
from PIL import Image

CLASSES = 10
BASE = "google/vit-base-patch16-224"


@dataclass(frozen=True)
class Row:
    title: str
    base: str | None  # a hub id, or None for the small model
    input_size: int
    batch: int
    steps: int


ROWS = {
    "small": Row("Small ViT, AdamW", None, 32, batch=64, steps=41),
    "b16-96": Row("ViT-B/16, SGD", BASE, 96, batch=20, steps=5),
    "b16": Row("ViT-B/16, SGD", BASE, 224, batch=8, steps=3),
}


def write_photos(folder: Path, count: int) -> None:
    for index in range(count):
        (folder / str(index % CLASSES)).mkdir(parents=True, exist_ok=True)
        noise = torch.randint(256, (32, 32, 3), dtype=torch.uint8)
        Image.fromarray(noise.numpy()).save(folder / str(index % CLASSES) / f"{index}.png")


def time_vitrine(program: Path, row: Row, threads: int, scratch: Path) -> tuple[float, int]:
    """The median step in milliseconds, and the peak memory in bytes."""
    flags = f"--json --steps {row.steps} --batch {row.batch} --input-size {row.input_size} --threads {threads}"
    command = [str(program), "train", str(scratch / "photos"), "-o", str(scratch / "model"), *flags.split()]
    command += ["--hold-out", "0", "--snapshot-space", "0"]
    command += ["--model", row.base] if row.base else ["--from-scratch"]
    report = report_of(command)
    return float(report["step_ms"]), int(report["peak_bytes"])


def peer_for(row: Row) -> tuple[Any, Any]:
    """The model, with PyTorch's fused attention, and its fused optimizer."""
    if row.base:
        net = transformers.ViTForImageClassification.from_pretrained(
            row.base, image_size=row.input_size, num_labels=CLASSES, ignore_mismatched_sizes=True
        )
        return net, torch.optim.SGD(net.parameters(), lr=0.01, momentum=0.9, fused=True)
    sizes = {"hidden_size": 64, "num_hidden_layers": 4, "num_attention_heads": 4, "intermediate_size": 128}
    config = transformers.ViTConfig(image_size=row.input_size, patch_size=4, num_labels=CLASSES, **sizes)
    net = transformers.ViTForImageClassification(config)
    return net, torch.optim.AdamW(net.parameters(), lr=0.002, weight_decay=0.05, fused=True)


def time_pytorch(row: Row, threads: int) -> float:
    """The median in milliseconds, after one step that is not counted."""
    torch.set_num_threads(threads)
    net, optimizer = peer_for(row)
    pixels = torch.randn(row.batch, 3, row.input_size, row.input_size)
    classes = torch.arange(row.batch) % CLASSES
    marks = []
    for _ in range(row.steps + 1):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(net(pixels).logits, classes).backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 1.0)
        optimizer.step()
        marks.append(time.perf_counter())
    time.sleep(0.3)  # Its threads spin for a while, which would slow whoever is next.
    return 1000 * statistics.median(end - start for start, end in zip(marks, marks[1:], strict=False))


def measure(row: Row, program: Path, threads: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_photos(Path(scratch, "photos"), row.batch * row.steps)
        turns = [
            (*time_vitrine(program, row, threads, Path(scratch)), time_pytorch(row, threads)) for _ in range(rounds)
        ]
    ours, peak, theirs = (statistics.median(column) for column in zip(*turns, strict=True))
    times = (f"{ours:.0f}", f"{theirs:.0f}", paired_ratio([turn[0] for turn in turns], [turn[2] for turn in turns]))
    print_cells(row.title, f"{row.input_size} px", row.batch, threads, *times, f"{peak / 1e6:.0f}")


def main() -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vitrine", type=Path, default=Path(__file__).resolve().parents[1] / "build" / "vitrine")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    parser.add_argument("--threads", nargs="+", type=int, default=[cores], help="default: all")
    parser.add_argument("--rounds", type=int, default=1, help="turns that each takes; default: 1")
    arguments = parser.parse_args()
    if not arguments.vitrine.is_file():
        parser.error(f"{arguments.vitrine} does not exist. Build it, or name it with --vitrine.")

    torch.manual_seed(0)
    transformers.logging.disable_progress_bar()
    print_cells("Model", "Input", "Batch", "Threads", "Vitrine ms", "PyTorch ms", "To PyTorch", "Peak MB")
    print_cells("---", *["---:"] * 7)
    for name in arguments.rows:
        for threads in arguments.threads:
            measure(ROWS[name], arguments.vitrine.resolve(), threads, arguments.rounds)
    print(f"\nPyTorch {torch.__version__}, transformers {transformers.__version__}.")


if __name__ == "__main__":
    main()
