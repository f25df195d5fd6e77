"""fmsr-snli beside its encoder as published, on SNLI, on revised SNLI and on the role probe: the figures of its card.

python -m benchmarks.matching.fmsr_snli snli/test.jsonl --revised premise_dev.tsv hypothesis_dev.tsv --half second
"""

import argparse

import numpy as np
from scipy.stats import binomtest

from benchmarks.matching.matcher_logits import logits_and_labels, probe_rows
from benchmarks.matching.role_probe import KINDS
from benchmarks.measuring import print_table
from framesem import FMSRForSequenceClassification, FrameProcessor
from framesem.models.loading import load_model
from framesem.tables.examples import Example, read_examples

COLUMNS = ["fmsr-snli", "Frame branch zeroed", "Its encoder"]


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("snli", nargs="?", help="labelled pairs")
    flags.add_argument("--revised", nargs="+", default=[], help="the files of Kaushik, Hovy and Lipton (2020)")
    flags.add_argument("--half", choices=["first", "second"], default="first", help="of each; choose on the first")
    flags.add_argument("--model", default="fmsr-snli")
    flags.add_argument("--backbone", default="cross-encoder/nli-MiniLM2-L6-H768")
    flags.add_argument("--bf16", action="store_true")
    arguments = flags.parse_args()
    model, processor = load_model(arguments.model)
    bare = FMSRForSequenceClassification.from_backbone(
        arguments.backbone, max_structures=0, id2label=model.config.id2label
    )
    models = (model, processor), (bare, FrameProcessor.from_backbone(arguments.backbone, parser=processor.parser))

    def answers_and_labels(rows: list[Example]) -> tuple[np.ndarray, np.ndarray]:
        found = (logits_and_labels(model, processor, rows, arguments.bf16) for model, processor in models)
        logits, labels = zip(*found, strict=True)
        return np.concatenate(logits).argmax(-1), labels[0]

    made_up, entailment = probe_rows("entailment", "contradiction"), model.config.label2id["entailment"]
    answers, labels = answers_and_labels(made_up)
    right, kinds = (answers == entailment) == (labels == entailment), np.array([row.where for row in made_up])
    print_table(["Probe", *COLUMNS], [(kind, *100 * right[:, kinds == kind].mean(1)) for kind in KINDS], digits=0)

    revised = [row for file in arguments.revised for row in half_of(file, arguments.half)]
    snli = list(read_examples(arguments.snli, pairs=True)) if arguments.snli else []
    table = []
    for name, rows in ((f"Revised SNLI, {arguments.half} half", revised), ("SNLI", snli)):
        if rows:
            right = np.equal(*answers_and_labels(rows))
            mended, changed = (right[0] & ~right[2]).sum(), (right[0] != right[2]).sum()
            p_value = binomtest(mended, changed).pvalue if changed else ""
            table.append((name, right.shape[1], *100 * right.mean(1), mended, changed - mended, p_value))
    print_table(["Accuracy", "Pairs", *COLUMNS, "Mended", "Broken", "McNemar's p"], table, digits=2)


def half_of(file: str, half: str) -> list[Example]:
    rows = list(read_examples(file, pairs=True))
    return rows[: len(rows) // 2] if half == "first" else rows[len(rows) // 2 :]


if __name__ == "__main__":
    main()
