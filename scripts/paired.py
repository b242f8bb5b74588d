"""The median of paired ratios, which is what survives a machine whose speed drifts."""

import math
import statistics
from collections.abc import Sequence


def paired_ratio(times: Sequence[float], peer_times: Sequence[float]) -> str:
    """As "0.91 (0.89 to 0.92)", with the sign test's 95% interval. Under nine pairs, that is their whole range."""
    ratios = sorted(time / peer for time, peer in zip(times, peer_times, strict=True))
    count = len(ratios)
    outside = 0
    while sum(math.comb(count, below) for below in range(outside + 2)) / 2**count <= 0.025:
        outside += 1
    return f"{statistics.median(ratios):.2f} ({ratios[outside]:.2f} to {ratios[-1 - outside]:.2f})"
