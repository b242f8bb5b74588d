"""What the benchmarks share."""

import json
import math
import shutil
import statistics
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

# A child's peak memory starts from its parent's, so a small interpreter stands between this one and Vitrine.
RUN_AND_PRINT_PEAK = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(status)
"""


def report_of(command: Sequence[str]) -> dict[str, Any]:
    """The JSON that a command of Vitrine prints, with its "peak_bytes"."""
    if not shutil.which(command[0]):
        sys.exit(f"There is no program at {command[0]}.")
    done = subprocess.run([sys.executable, "-c", RUN_AND_PRINT_PEAK, *command], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    report, _, peak_bytes = done.stdout.strip().rpartition("\n")
    return {**json.loads(report), "peak_bytes": int(peak_bytes)}


def paired_ratio(times: Sequence[float], peer_times: Sequence[float]) -> str:
    """The median ratio of neighbouring runs, which a machine whose speed drifts does not move.

    As "0.91 (0.89 to 0.92)", with the sign test's 95% interval. Under nine pairs, that is their whole range.
    """
    ratios = sorted(time / peer for time, peer in zip(times, peer_times, strict=True))
    count = len(ratios)
    outside = 0
    while sum(math.comb(count, below) for below in range(outside + 2)) / 2**count <= 0.025:
        outside += 1
    return f"{statistics.median(ratios):.2f} ({ratios[outside]:.2f} to {ratios[-1 - outside]:.2f})"


def print_cells(*cells: object) -> None:
    """A row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)
