#!/usr/bin/env python3
"""Times the forward pass of two builds in turns, and prints the new one's time as a share of the old one's.

That is the median over the rounds. In brackets is its 95% interval, or under nine rounds their whole range.
Other options, such as --model and --threads, go to "vitrine bench".
"""

import argparse
import statistics

from measuring import paired_ratio, report_of


def forward_ms(program: str, options: list[str]) -> float:
    return float(report_of([program, "bench", "--json", "--runs", "2", *options])["forward_ms"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", help="the program before the change")
    parser.add_argument("new", help="the program after it")
    parser.add_argument("--rounds", type=int, default=30, help="default: 30")
    arguments, options = parser.parse_known_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    old: list[float] = []
    new: list[float] = []
    turns = [(arguments.old, old), (arguments.new, new)]
    for _ in range(arguments.rounds):
        for program, times in turns:
            times.append(forward_ms(program, options))
        turns.reverse()  # So that neither always comes second.
    print(f"Old {statistics.median(old):.1f} ms, new {statistics.median(new):.1f} ms: {paired_ratio(new, old)}")


if __name__ == "__main__":
    main()
