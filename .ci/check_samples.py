"""Compares `vitrine classify --json` on the sample photos, read from standard input, with transformers' answers."""

import json
import sys
from pathlib import Path
from typing import Any

# Room for float32 sums taken in another order, and for nothing else. The JPEG and the photos with a colour profile
# get no more: Vitrine and Pillow both use libjpeg-turbo and Little CMS, and arrive at the very same pixels.
LOGIT_LIMIT = 2e-4


def check(name: str, expected: dict[str, Any], result: dict[str, Any]) -> bool:
    if "predictions" not in result:
        print(f"{name}: {result.get('error', 'no result')}")
        return False
    top = result["predictions"][: len(expected["indices"])]
    indices = [prediction["index"] for prediction in top]
    if indices != expected["indices"]:
        print(f"{name}: the top classes are {indices}, not {expected['indices']}")
        return False
    errors = [abs(prediction["logit"] - logit) for prediction, logit in zip(top, expected["logits"], strict=True)]
    print(f"{name}: {top[0]['label']}; logits differ by up to {max(errors):.1e} (limit {LOGIT_LIMIT:.0e})")
    return all(error <= LOGIT_LIMIT for error in errors)


def main() -> int:
    answers = json.loads(Path(__file__).with_name("sample_answers.json").read_text())["photos"]
    results = {Path(result["image"]).name: result for result in json.load(sys.stdin)["results"]}
    passed = [check(name, expected, results.get(name, {})) for name, expected in answers.items()]
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
