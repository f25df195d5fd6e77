"""fmsr-nli beside its untrained encoder: the figures of its card.

python -m benchmarks.matching.fmsr_nli DATA_FOLDER --half report
"""

import numpy as np
from scipy.stats import binomtest

from benchmarks.matching.pair_sets import inference_sets, probe
from benchmarks.matching.rivals import Rivals, parse_flags
from benchmarks.measuring import print_table

_ENTAILMENT = 0
# The synthetic pairs have these converses. Every other verb of the probe's three kinds is left out of them.
_TRAINED_VERBS = {"buy", "sell", "give", "get", "receive", "teach", "learn"}
_OF_DIRECTION = ("converse", "from_to", "passive")


def main() -> None:
    arguments = parse_flags(__doc__, "fmsr-nli")
    rivals, table = Rivals(arguments.model, arguments.bf16), []
    for name, rows in inference_sets(arguments.data, arguments.half).items():
        labels, probabilities = rivals.answer(rows)
        right = np.argmax(probabilities, -1) == labels
        p_value = binomtest((right[0] & ~right[1]).sum(), max(1, (right[0] != right[1]).sum())).pvalue
        table.append((name, len(rows), *100 * right.mean(1), f"{p_value:.2g}"))
    print_table(["Accuracy", "Pairs", *rivals.columns, "McNemar's p"], table, digits=2)

    rows = probe(arguments.half, "entailment", "contradiction")
    labels, probabilities = rivals.answer(rows)
    right = (np.argmax(probabilities, -1) == _ENTAILMENT) == (labels == _ENTAILMENT)
    groups = {kind: [row.where == kind for row in rows] for kind in dict.fromkeys(row.where for row in rows)}
    groups["The first three, unseen verbs"] = [
        row.where in _OF_DIRECTION and _TRAINED_VERBS.isdisjoint(row.row["verbs"]) for row in rows
    ]
    by_kind = [(name, sum(chosen), *100 * right[:, chosen].mean(1)) for name, chosen in groups.items()]
    print_table(["Entailed or not", "Pairs", *rivals.columns], by_kind, digits=0)


if __name__ == "__main__":
    main()
