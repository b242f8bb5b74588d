#!/usr/bin/env python3
"""Times whole commands, from start to exit, in forward passes of the same build. Prints a Markdown table."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from measuring import paired_ratio, print_cells, report_of

PHOTO = "sample:camera"
COMMANDS = {
    "`classify`": ["classify", PHOTO],
    "`export --view rollout`": ["export", PHOTO, "--view", "rollout"],
    "`export --view relevance`": ["export", PHOTO, "--view", "relevance"],
    "`export --view deletion`, two classes": [
        *("export", PHOTO, "--view", "deletion", "--class", "tripod", "--class", "reflex camera")
    ],
    "`export --view sweep-heads`": ["export", PHOTO, "--view", "sweep-heads"],
}


def forward_seconds(program: str) -> float:
    return float(report_of([program, "bench", "--json", "--runs", "5"])["forward_ms"]) / 1000


def seconds_of(program: str, arguments: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        output = ["-o", str(Path(folder) / "figure.png")] if arguments[0] == "export" else []
        start = time.perf_counter()
        subprocess.run([program, *arguments, *output], check=True, capture_output=True)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vitrine", default="build/vitrine", help="default: build/vitrine")
    parser.add_argument("--rounds", type=int, default=9, help="default: 9")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    print_cells("Command", "Seconds", "Forward passes")
    print_cells("---", "---:", "---:")
    for name, command in COMMANDS.items():
        forwards: list[float] = []
        times: list[float] = []
        for _ in range(arguments.rounds):
            forwards.append(forward_seconds(arguments.vitrine))
            times.append(seconds_of(arguments.vitrine, command))
        print_cells(name, f"{statistics.median(times):.2f}", paired_ratio(times, forwards))


if __name__ == "__main__":
    main()
