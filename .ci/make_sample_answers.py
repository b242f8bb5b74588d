"""Writes sample_answers.json: transformers' top five for each sample photo. Needs torch, transformers and Pillow."""

import io
import json
from pathlib import Path

import torch
import transformers
from PIL import Image, ImageCms

MODEL = "google/vit-base-patch16-224"
HERE = Path(__file__).resolve().parent


def in_srgb(path: Path) -> Image.Image:
    """The samples are all upright and opaque, so only their colours need converting."""
    stored = Image.open(path)
    photo = stored.convert("RGB")
    if profile := stored.info.get("icc_profile"):
        ImageCms.profileToProfile(photo, io.BytesIO(profile), ImageCms.createProfile("sRGB"), inPlace=True)
    return photo


def main() -> None:
    processor = transformers.AutoImageProcessor.from_pretrained(MODEL, backend="pil")
    model = transformers.ViTForImageClassification.from_pretrained(MODEL, attn_implementation="eager").eval()
    photos = {}
    for path in sorted((HERE.parent / "resources" / "samples").iterdir()):
        if path.suffix in (".jpg", ".png"):
            with torch.no_grad():
                top = model(**processor(in_srgb(path), return_tensors="pt")).logits[0].topk(5)
            photos[path.name] = {
                "indices": top.indices.tolist(),
                "logits": [round(logit, 6) for logit in top.values.tolist()],
            }
    answers = {"model": MODEL, "transformers": transformers.__version__, "photos": photos}
    (HERE / "sample_answers.json").write_text(json.dumps(answers, indent=2) + "\n")


if __name__ == "__main__":
    main()
