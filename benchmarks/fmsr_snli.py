"""fmsr-snli beside its bare encoder, and the memory of `framesem match`: the figures of model_cards/fmsr-snli.md.

python benchmarks/fmsr_snli.py snli/test.jsonl
"""

import argparse
from collections import defaultdict

import torch
from measuring import print_table, run_command
from scipy.stats import binomtest
from tqdm.auto import tqdm

from framesem import FMSRConfig, load_pipeline
from framesem._examples import read_examples
from framesem._labels import LabelSet
from framesem.training._matching_models import label_names
from modeling_frames.classifiers import load_classifier
from modeling_frames.weight_updates import checksum

BATCH = 64


@torch.inference_mode()
def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("file", help="labelled SNLI pairs")
    flags.add_argument("--model", default="fmsr-snli")
    flags.add_argument("--backbone", default="cross-encoder/nli-MiniLM2-L6-H768")
    arguments = flags.parse_args()

    pipeline = load_pipeline(arguments.model)
    model, processor = pipeline.model, pipeline.processor
    bare, _, _ = load_classifier(arguments.backbone, FMSRConfig, {"id2label": model.config.id2label})
    # One pass of the encoder then serves all three rows.
    if bare.output_layer is None or checksum(bare.encoder.state_dict()) != checksum(model.fmsr.encoder.state_dict()):
        flags.error("the model was not trained on this backbone, frozen")
    bare_output = bare.output_layer.to(model.device)

    labels = LabelSet(label_names(model))
    rows = [row for row in read_examples(arguments.file, pairs=True) if labels.encode(row) is not None]
    rows.sort(key=lambda row: len(row.text) + len(row.text_pair or ""))
    processor.annotate(text for row in rows for text in (row.text, row.text_pair))
    right: dict[str, list[bool]] = defaultdict(list)
    for start in tqdm(range(0, len(rows), BATCH)):
        batch = rows[start : start + BATCH]
        inputs = processor([row.text for row in batch], [row.text_pair for row in batch], return_tensors="pt")
        encoded = model.fmsr(**inputs.to(model.device))
        for name, logits in {
            "bare encoder": bare_output(encoded.context),
            "FMSR": model.classifier(encoded.pooler_output),
            "FMSR, frame branch zeroed": model.classifier(torch.cat([encoded.context, 0 * encoded.frames], -1)),
        }.items():
            right[name] += [
                found == labels.encode(row) for found, row in zip(logits.argmax(-1).tolist(), batch, strict=True)
            ]

    table = []
    for name, answers in right.items():
        changes = [ours for ours, theirs in zip(answers, right["bare encoder"], strict=True) if ours != theirs]
        p_value = binomtest(sum(changes), len(changes)).pvalue if changes else ""
        table.append((name, 100 * sum(answers) / len(answers), sum(changes), len(changes) - sum(changes), p_value))
    print_table([f"{len(rows)} pairs", "Accuracy", "Mended", "Broken", "McNemar's p"], table, digits=2)
    pair = "A man is playing a guitar.", "Someone is making music."
    print_table(["framesem match: seconds", "Peak MB"], [run_command("match", "--model", arguments.model, *pair)])


if __name__ == "__main__":
    main()
