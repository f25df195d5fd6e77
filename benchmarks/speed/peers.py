"""What a user would run instead of `framesem match`. Each way imports only what it needs, since its start is timed.

python -m benchmarks.speed.peers pipeline cross-encoder/nli-MiniLM2-L6-H768 pairs.jsonl
"""

import json
import sys
from pathlib import Path

BATCH = 32

Pair = dict[str, str]


def by_pipeline(name: str, pairs: list[Pair]) -> list[str]:
    from transformers import pipeline

    return [answer["label"] for answer in pipeline("text-classification", name, device="cpu")(pairs, batch_size=BATCH)]


def by_onnx_runtime(name: str, pairs: list[Pair]) -> list[str]:
    """Converted as --fast converts an encoder, so that only the frames set the two apart."""
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    from framesem.models.onnx_encoder import OnnxEncoder
    from modeling_fmsr.nearby_attention import attend_nearby

    attend_nearby(model := AutoModelForSequenceClassification.from_pretrained(name))
    encoder, tokenizer, labels = OnnxEncoder(model), AutoTokenizer.from_pretrained(name), []
    for start in range(0, len(pairs), BATCH):
        batch = [(pair["text"], pair["text_pair"]) for pair in pairs[start : start + BATCH]]
        logits = encoder(**tokenizer(batch, padding=True, return_tensors="pt")).logits
        labels += [model.config.id2label[index] for index in logits.argmax(-1).tolist()]
    return labels


def main(way: str, name: str, file: str) -> None:
    pairs = list(map(json.loads, Path(file).read_bytes().splitlines()))
    order = sorted(range(len(pairs)), key=lambda row: sum(map(len, pairs[row].values())))
    labels = {"pipeline": by_pipeline, "onnx": by_onnx_runtime}[way](name, [pairs[row] for row in order])
    for _, label in sorted(zip(order, labels, strict=True)):
        print(json.dumps({"label": label}))


if __name__ == "__main__":
    main(*sys.argv[1:])
