"""Writes imagenet-21k.txt and imagenet-heads.txt. Usage: generate.py PATH/TO/timm/data/_info"""

import itertools
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADS = ["imagenet21k_goog", "imagenet22k", "imagenet22k_ms", "imagenet12k", "imagenet21k_miil"]


def ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in itertools.groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def main() -> None:
    info = Path(sys.argv[1])
    lemmas = dict(line.split("\t") for line in (info / "imagenet_synset_to_lemma.txt").read_text().splitlines())
    heads = [(info / f"{head}_synsets.txt").read_text().split() for head in HEADS]
    synsets = list(dict.fromkeys(itertools.chain(*heads)))
    place = {synset: index for index, synset in enumerate(synsets)}
    (HERE / "imagenet-21k.txt").write_text("".join(f"{lemmas[synset]}\n" for synset in synsets))
    lines = [f"{len(head)}\t{ranges([place[synset] for synset in head])}\n" for head in heads]
    (HERE / "imagenet-heads.txt").write_text("".join(lines))


if __name__ == "__main__":
    main()
