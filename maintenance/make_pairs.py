"""Write the synthetic pairs of fmsr-nli and fmsr-same, as JSON Lines. bundled_pairs/README.md has the command."""

import argparse
import json
import random
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import mean

from frame_parsing import FrameParser
from framesem.scripts import clear_errors
from framesem.training.common.annotations import annotator
from framesem.training.common.disk_cache import DiskCache
from framesem.training.synthetic_pairs.clauses import CONVERSES
from maintenance.bundled_pairs.corpora import read_corpora, worth_parsing
from maintenance.bundled_pairs.training_set import as_rows, overlap_auc, parsed_pairs, unparsed_pairs

PROBED_KINDS = ("converse", "from_to", "passive")


def probed_verbs(probe: Path) -> set[str]:
    rows = map(json.loads, probe.read_text(encoding="utf-8").splitlines())
    return {verb for row in rows if row["kind"] in PROBED_KINDS for verb in row["verbs"]} - CONVERSES.keys()


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("data_folder", type=Path, help="It has a folder for each corpus.")
    flags.add_argument("out", type=Path)
    flags.add_argument("--count", type=int, default=10_000)
    flags.add_argument("--seed", type=int, default=0)
    flags.add_argument(
        "--leave_out_verbs_of", type=Path, help="A probe, whose verbs no pair that moves roles may have."
    )
    flags.add_argument("--without_parser", action="store_true", help="Write the control, which only swaps words.")
    arguments = flags.parse_args()

    chance, sources = random.Random(arguments.seed), read_corpora(arguments.data_folder)
    unseen = probed_verbs(arguments.leave_out_verbs_of) if arguments.leave_out_verbs_of else set()
    if arguments.without_parser:
        found = unparsed_pairs(sources, unseen, chance)
    else:
        sources = worth_parsing(sources, chance)
        texts, parser = [source.text for source in sources], FrameParser.from_pretrained()
        annotate = annotator(texts, parser, DiskCache())
        found = parsed_pairs(sources, list(map(annotate, texts)), unseen, chance)
    pairs = list(islice(found, arguments.count))
    rows = as_rows(pairs, sources)
    arguments.out.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")

    for field in ("label", "split", "source", "kind"):
        print(f"{field}:", ", ".join(f"{name} {n}" for name, n in Counter(row[field] for row in rows).most_common()))
    print(f"Words in a text: {mean(len(text.split()) for pair in pairs for text in pair[:2]):.1f}")
    print(f"AUC of shared words: {100 * overlap_auc(pairs, 1):.1f}; of word pairs: {100 * overlap_auc(pairs, 2):.1f}")


if __name__ == "__main__":
    with clear_errors():
        main()
