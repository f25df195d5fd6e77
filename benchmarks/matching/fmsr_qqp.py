"""fmsr-qqp beside its baselines, on QQP, on PAWS-Wiki and on the role probe: the figures of its card.

python -m benchmarks.matching.fmsr_qqp qqp/test.jsonl paws_wiki/dev.tsv --half second \
    --baselines runs/plain runs/word-swaps
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.matching.matcher_logits import logits_and_labels, probe_rows
from benchmarks.matching.role_probe import KINDS
from benchmarks.measuring import print_table
from framesem.models.loading import load_model
from framesem.tables.examples import Example, read_examples


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("qqp")
    flags.add_argument("paws")
    flags.add_argument("--half", choices=["first", "second"], default="first", help="of PAWS; choose on the first")
    flags.add_argument("--model", default="fmsr-qqp")
    flags.add_argument("--baselines", nargs="*", default=[], help="runs of examples/recipes/qqp_baseline.json")
    flags.add_argument("--bf16", action="store_true")
    arguments = flags.parse_args()
    models = [load_model(name) for name in (arguments.model, *arguments.baselines)]
    columns = ["fmsr-qqp", "Frame branch zeroed", *(Path(name).name for name in arguments.baselines)]

    def margins_and_labels(rows: list[Example]) -> tuple[np.ndarray, np.ndarray]:
        logits, labels = zip(*(logits_and_labels(*model, rows, arguments.bf16) for model in models), strict=True)
        return np.diff(np.concatenate(logits))[..., 0], labels[0]

    made_up = probe_rows("duplicate", "not_duplicate")
    margins, labels = margins_and_labels(made_up)
    right, kinds = (margins > 0) == labels, np.array([row.where for row in made_up])
    print_table(["Probe", *columns], [(kind, *100 * right[:, kinds == kind].mean(1)) for kind in KINDS], digits=0)

    qqp, paws = (list(read_examples(file, pairs=True)) for file in (arguments.qqp, arguments.paws))
    paws = paws[: len(paws) // 2] if arguments.half == "first" else paws[len(paws) // 2 :]
    for name, rows in (("QQP", qqp), (f"PAWS-Wiki, {arguments.half} half", paws)):
        margins, labels = margins_and_labels(rows)
        table = [
            ("Accuracy", *100 * ((margins > 0) == labels).mean(1)),
            ("AUC", *(100 * roc_auc_score(labels, row) for row in margins)),
        ]
        print_table([f"{name}, {len(rows):,} pairs", *columns], table, digits=2)


if __name__ == "__main__":
    main()
