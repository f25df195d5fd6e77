"""Do a matcher's explanations agree with its score, and name the change that a pair was made with?

python -m benchmarks.matching.differences synthetic.jsonl
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.measuring import print_table
from framesem import load_pipeline
from framesem.tables.examples import read_examples
from modeling_fmsr.differences_fmsr import differences

# For each rewrite that changes the meaning, the kinds that name it rightly.
_NAMES = {
    "swap": {"swapped_roles"},
    "from_to": {"swapped_roles"},
    "negation": {"negation"},
    "opposite": {"opposite"},
    "number": {"number"},
    "name": {"name"},
    "date": {"name", "number"},
    "thing": {"added", "dropped"},
}
_GRAVE = {"swapped_roles", "negation", "opposite", "number", "name"}


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("synthetic", type=Path, help="what make_pairs.py wrote; its dev rows are read")
    flags.add_argument("--model", default="fmsr-nli")
    arguments = flags.parse_args()
    rows = [row for row in read_examples(arguments.synthetic, pairs=True) if row.row["split"] == "dev"]
    match = load_pipeline(arguments.model)
    annotations = iter(match.processor.annotate(text for row in rows for text in row.texts))
    pairs = list(zip(annotations, annotations, strict=True))
    answers = match([{"text": one, "text_pair": other} for one, other in pairs])

    found = defaultdict(list)
    for row, pair, answer in zip(rows, pairs, answers, strict=True):
        # The rules alone. The pipeline shows what they find only for a pair that it rejects.
        kinds = [one["kind"] for one in differences(*pair, match.processor.parser.lexicon)]
        is_rejected, is_grave = answer["label"] not in ("entailment", "duplicate"), not _GRAVE.isdisjoint(kinds)
        expected = _NAMES.get(row.row["kind"])
        is_right = not expected.isdisjoint(kinds[:1]) if expected else not is_grave
        outcome = is_rejected, is_right, is_rejected == is_grave, is_rejected and not kinds
        for group in (row.row["kind"], "Another meaning") if expected else ("The same meaning",):
            found[group].append(outcome)
        found["All"].append(outcome)
    groups = (*_NAMES, "Another meaning", "The same meaning", "All")
    table = [(group, len(found[group]), *100 * np.mean(found[group], axis=0)) for group in groups if found[group]]
    columns = "Rejected", "Named rightly", "The rules and the label agree", "Rejected, with nothing named"
    print_table(["Synthetic pairs", "Pairs", *columns], table, digits=0)


if __name__ == "__main__":
    main()
