"""`framesem dedupe` on the model-labelled tickets: the precision, recall and F1 of the pairs that share a group.

python -m benchmarks.matching.tickets --half dev --scores scores.sqlite

Each baseline takes the matcher's place, with the same candidates and grouping, at its best threshold on the dev half.
"""

import argparse
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from sentence_transformers import CrossEncoder
from sklearn.metrics.cluster import pair_confusion_matrix

from benchmarks.matching.frozen_matchers import BACKBONE
from benchmarks.measuring import print_table
from framesem import load_pipeline
from framesem.duplicates.embedding import EMBEDDING_MODEL, as_matrix, candidates, embed, load_embedder
from framesem.duplicates.entries import Entry
from framesem.duplicates.finder import Finder
from framesem.duplicates.judge import Judge, Texts, discounted
from framesem.models.fingerprints import pipeline_fingerprint
from framesem.models.stored_results import StoredResults, digest, stored_results
from framesem.models.table import MATCHING

TICKETS = Path(__file__).parents[1] / "model_labelled/tickets.jsonl"
_THRESHOLDS = [0.001, 0.002, 0.005, 0.01, *(step / 50 for step in range(1, 50)), 0.99, 0.995]

Ask = Callable[[list[Texts]], Iterable[dict[str, Any]]]


class Half:
    def __init__(self, name: str, embedder: Any) -> None:
        rows = [row for row in map(json.loads, TICKETS.read_bytes().splitlines()) if row["half"] == name]
        self.texts, self.groups = [row["text"] for row in rows], [row["group"] for row in rows]
        self.vectors = embed(embedder, self.texts)

    def scores(self, finder: Finder) -> tuple[float, float, float]:
        entries = [Entry(text, {}, n, key=str(n), vector=self.vectors[n]) for n, text in enumerate(self.texts)]
        found = [result["group"] for result in finder.grouped(entries)]
        (_, wrong), (missed, right) = pair_confusion_matrix(self.groups, found).tolist()
        return (
            100 * right / max(1, right + wrong),
            100 * right / (right + missed),
            200 * right / (2 * right + wrong + missed),
        )

    def recalled(self, neighbours: int, min_similarity: float) -> tuple[int, float]:
        """The number of candidates, and the share of the duplicate pairs that is among them."""
        count, limits = len(self.texts), dict[str, Any](neighbours=neighbours, min_similarity=min_similarity)
        pairs = candidates(as_matrix(self.vectors), range(count), count, **limits)
        duplicates = pair_confusion_matrix(self.groups, self.groups)[1, 1] / 2
        return len(pairs), 100 * sum(self.groups[one] == self.groups[other] for one, other in pairs) / duplicates


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("--half", choices=["dev", "report"], required=True)
    flags.add_argument("--model", default=MATCHING.commands["framesem.cli.dedupe"])
    flags.add_argument("--embedding-model", default=EMBEDDING_MODEL)
    flags.add_argument("--scores", type=Path, default=":memory:", help="a file that keeps the verdicts between runs")
    flags.add_argument("--search", action="store_true", help="also try other settings, on the dev half")
    arguments = flags.parse_args()
    embedder = load_embedder(arguments.embedding_model, "cpu")
    dev, half = Half("dev", embedder), Half(arguments.half, embedder)

    with ExitStack() as stack:
        stored = stack.enter_context(stored_results(arguments.scores))
        judges = {name: matcher(name, stored) for name in dict.fromkeys([arguments.model, "fmsr-qqp"])}
        ours, nli = Finder(embedder, judges[arguments.model]), remembered(nli_asker(), BACKBONE, stored)
        always = Judge(lambda pairs: [{"scores": {"yes": 1.0}}] * len(pairs), "yes", is_symmetric=True)
        baselines = {
            "fmsr-qqp": Finder(embedder, judges["fmsr-qqp"]),
            "Untrained DeBERTa: entailment both ways": Finder(embedder, Judge(nli, "entailed", is_symmetric=False)),
            "Untrained DeBERTa: no contradiction either way": Finder(
                embedder, Judge(nli, "possible", is_symmetric=False)
            ),
            "The embedding's cosine": Finder(embedder, always, weigh=lambda _, cosine: cosine),
        }
        finders = {f"framesem dedupe, with {arguments.model}": ours}
        finders |= {name: at_best_threshold(finder, dev) for name, finder in baselines.items()}
        table = [(name, str(finder.threshold), *half.scores(finder)) for name, finder in finders.items()]
        print_table([f"{len(half.texts)} tickets ({arguments.half})", "Threshold", "Precision", "Recall", "F1"], table)
        if arguments.search:
            search(ours, dev)


def at_best_threshold(finder: Finder, dev: Half) -> Finder:
    return max((replace(finder, threshold=threshold) for threshold in _THRESHOLDS), key=lambda f: dev.scores(f)[2])


def search(finder: Finder, dev: Half) -> None:
    limits = product((5, 10, 20), (0.3, 0.4, 0.5, 0.65))
    table = [(most, str(least), *dev.recalled(most, least)) for most, least in limits]
    print_table(["Neighbours", "Least cosine", "Candidates", "Duplicate pairs among them"], table)
    thresholds, rows = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8), []
    for near, doubt in [(0, 0), *product((0.5, 0.55, 0.6, 0.7), (10, 20))]:
        weighed = replace(finder, weigh=partial(discounted, near=near, doubt=doubt))
        scores = (dev.scores(replace(weighed, threshold=threshold)) for threshold in thresholds)
        rows.append([str(near), doubt, *(f"{f1:.0f} ({precision:.0f})" for precision, _, f1 in scores)])
    print_table(["Near", "Doubt", *(f"F1 (precision) at {threshold}" for threshold in thresholds)], rows)


def matcher(name: str, stored: StoredResults) -> Judge:
    judge = Judge.of(pipeline := load_pipeline(name, device="cpu"), None)
    return replace(judge, ask=remembered(judge.ask, pipeline_fingerprint(pipeline), stored))


def nli_asker() -> Ask:
    model = CrossEncoder(BACKBONE, device="cpu")
    labels = model.model.config.label2id

    def ask(pairs: Sequence[Texts]) -> Iterator[dict[str, Any]]:
        for row in model.predict(list(pairs), apply_softmax=True).tolist():
            yield {"scores": {"entailed": row[labels["entailment"]], "possible": 1 - row[labels["contradiction"]]}}

    return ask


def remembered(ask: Ask, maker: str, stored: StoredResults) -> Ask:
    def ask_once(pairs: list[Texts]) -> list[dict[str, Any]]:
        if new := [pair for pair in pairs if digest(maker, pair) not in stored]:
            stored.add((digest(maker, p), json.dumps(result).encode()) for p, result in zip(new, ask(new), strict=True))
        return [json.loads(stored[digest(maker, pair)]) for pair in pairs]

    return ask_once


if __name__ == "__main__":
    main()
