"""`framesem dedupe` on the model-labelled tickets: the precision, recall and F1 of the pairs that share a group.

python -m benchmarks.matching.tickets --half dev --scores scores.sqlite

The tickets are also run with greetings and sign-offs added at random, and behind one long template.
Each baseline takes the matcher's place, with the same candidates and grouping, at its best threshold on the dev half.
"""

import argparse
import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from sentence_transformers import CrossEncoder
from sklearn.metrics.cluster import pair_confusion_matrix

from benchmarks.matching.frozen_matchers import BACKBONE
from benchmarks.measuring import print_table
from framesem import load_pipeline
from framesem.duplicates.embedding import EMBEDDING_MODEL, as_matrix, candidates, embed, load_embedder
from framesem.duplicates.entries import DedupeRow
from framesem.duplicates.finder import DuplicateFinder
from framesem.duplicates.scorer import ComparedTexts, DuplicateScorer, discounted
from framesem.models.fingerprints import pipeline_fingerprint
from framesem.models.stored_results import Run, StoredResults, remembered, stored_results
from framesem.runtime import Runtime

TICKETS = Path(__file__).parents[1] / "model_labelled/tickets.jsonl"
_THRESHOLDS = [0.001, 0.002, 0.005, 0.01, *(step / 50 for step in range(1, 50)), 0.99, 0.995]
# Each half has its own courtesies.
_GREETINGS = {
    "dev": ["Hi.", "Hello team,", "Good morning!", "Dear Sir or Madam,\n\n", "hey", "Hope you're well.", "Quick one:"],
    "held-out": [
        "Hi there!",
        "Dear support,\n",
        "Hello,",
        "Good evening.",
        "hi",
        "Sorry to bother you.",
        "Hey folks -",
    ],
}
_SIGN_OFFS = {
    "dev": ["Thanks!", "Cheers, Sam", "\n\nKind regards,\nPriya Nair\nAcme Ltd", "thx", "Please advise.", "Any ideas?"],
    "held-out": [
        *("Thank you.", "Many thanks in advance, Lena", "\n\nBest wishes,\nTom O'Brien", "Sent from my iPhone"),
        *("thanks", "Keep me posted."),
    ],
}
_TEMPLATE = "This message was sent through the contact form on our website by a customer who was signed in at the time."


class Half:
    """One half of the tickets, each passed through `change`."""

    def __init__(self, name: str, embedder: Any, change: Callable[[str], str] = str) -> None:
        rows = map(json.loads, TICKETS.read_bytes().splitlines())
        own = [row for row in rows if (row["half"] == "dev") == (name == "dev")]
        self.texts, self.groups = [change(row["text"]) for row in own], [row["group"] for row in own]
        self._embedder = embedder

    def scores(self, finder: DuplicateFinder) -> tuple[float, float, float]:
        """Return the precision, recall and F1."""
        results = finder.group([DedupeRow(text, place) for place, text in enumerate(self.texts)]).results
        found = [result["group"] for result in results]
        (_, wrong), (missed, right) = pair_confusion_matrix(self.groups, found).tolist()
        return (
            100 * right / max(1, right + wrong),
            100 * right / (right + missed),
            200 * right / (2 * right + wrong + missed),
        )

    def recalled(self, neighbours: int, min_similarity: float) -> tuple[int, float]:
        """Return the number of candidates, and the share of the duplicate pairs that is among them."""
        count, limits = len(self.texts), dict[str, Any](neighbours=neighbours, min_similarity=min_similarity)
        pairs = candidates(as_matrix(embed(self._embedder, self.texts)), range(count), count, **limits)
        duplicates = pair_confusion_matrix(self.groups, self.groups)[1, 1] / 2
        return len(pairs), 100 * sum(self.groups[one] == self.groups[other] for one, other in pairs) / duplicates


class CachingEmbedder:
    """Encodes each text once, since the tickets are grouped at many thresholds."""

    device = "cpu"

    def __init__(self, name: str) -> None:
        self._embedder, self._vectors = load_embedder(name, Runtime("cpu")), dict[str, Any]()

    def encode(self, texts: list[str], **options: Any) -> np.ndarray:
        if new := [text for text in texts if text not in self._vectors]:
            self._vectors.update(zip(new, self._embedder.encode(new, **options), strict=True))
        return np.stack([self._vectors[text] for text in texts])


def with_courtesies(text: str, half: str) -> str:
    """Add a greeting to half of the tickets and a sign-off to half, at random but the same in every run."""
    choose = random.Random(text).choice
    greeting, sign_off = (choose([choose(table[half]), ""]) for table in (_GREETINGS, _SIGN_OFFS))
    return f"{greeting} {text} {sign_off}".strip()


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    flags.add_argument("--half", choices=["dev", "held-out"], required=True)
    flags.add_argument("--model", default="fmsr-same")
    flags.add_argument("--embedding-model", default=EMBEDDING_MODEL)
    flags.add_argument("--scores", type=Path, default=":memory:", help="a file that keeps the verdicts between runs")
    flags.add_argument("--no-baselines", action="store_true", help="score only dedupe itself")
    flags.add_argument("--search", action="store_true", help="also try other settings, on the dev half")
    arguments = flags.parse_args()
    embedder: Any = CachingEmbedder(arguments.embedding_model)
    dev, half = Half("dev", embedder), Half(arguments.half, embedder)
    changes: dict[str, Callable[[str], str]] = {
        "The same, with greetings and sign-offs": partial(with_courtesies, half=arguments.half),
        "The same, after a template": lambda text: f"{_TEMPLATE} {text}",
    }

    with stored_results(arguments.scores) as stored:
        ours = DuplicateFinder(embedder, scorer := matcher(arguments.model, stored))
        runs = {f"framesem dedupe, with {arguments.model}": (ours, half)}
        runs |= {name: (ours, Half(arguments.half, embedder, change)) for name, change in changes.items()}
        if not arguments.no_baselines:
            runs |= {name: (at_best_threshold(one, dev), half) for name, one in baselines(embedder, stored).items()}
        table = [(name, str(finder.threshold), *tickets.scores(finder)) for name, (finder, tickets) in runs.items()]
        print_table([f"{len(half.texts)} tickets ({arguments.half})", "Threshold", "Precision", "Recall", "F1"], table)
        if arguments.search:
            search(ours, scorer, dev)


def baselines(embedder: Any, stored: StoredResults) -> dict[str, DuplicateFinder]:
    nli = partial(DuplicateScorer, remembered(nli_asker(), stored, BACKBONE), is_symmetric=False)
    always = DuplicateScorer(lambda pairs: [{"scores": {"yes": 1.0}}] * len(pairs), "yes", is_symmetric=True)
    return {
        "fmsr-qqp": DuplicateFinder(embedder, matcher("fmsr-qqp", stored)),
        "Untrained DeBERTa: entailment both ways": DuplicateFinder(embedder, nli("entailed")),
        "Untrained DeBERTa: no contradiction either way": DuplicateFinder(embedder, nli("possible")),
        "The embedding's cosine": DuplicateFinder(embedder, replace(always, weigh=lambda _, cosine: cosine)),
    }


def at_best_threshold(finder: DuplicateFinder, dev: Half) -> DuplicateFinder:
    return max((replace(finder, threshold=threshold) for threshold in _THRESHOLDS), key=lambda f: dev.scores(f)[2])


def search(finder: DuplicateFinder, scorer: DuplicateScorer, dev: Half) -> None:
    limits = product((5, 10, 20), (0.3, 0.4, 0.5, 0.65))
    table = [(most, str(least), *dev.recalled(most, least)) for most, least in limits]
    print_table(["Neighbours", "Least cosine", "Candidates", "Duplicate pairs among them"], table)
    thresholds, rows = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8), []
    for near, rate in [(0, 0), *product((0.5, 0.55, 0.6, 0.7), (10, 20))]:
        weighed = replace(finder, scorer=replace(scorer, weigh=partial(discounted, near=near, rate=rate)))
        scores = (dev.scores(replace(weighed, threshold=threshold)) for threshold in thresholds)
        rows.append([str(near), rate, *(f"{f1:.0f} ({precision:.0f})" for precision, _, f1 in scores)])
    print_table(["Near", "Rate", *(f"F1 (precision) at {threshold}" for threshold in thresholds)], rows)


def matcher(name: str, stored: StoredResults) -> DuplicateScorer:
    scorer = DuplicateScorer.of(pipeline := load_pipeline(name, device="cpu"), None)
    return replace(scorer, ask=remembered(scorer.ask, stored, pipeline_fingerprint(pipeline)))


def nli_asker() -> Run:
    model = CrossEncoder(BACKBONE, device="cpu")
    labels = model.model.config.label2id

    def ask(pairs: Sequence[ComparedTexts]) -> Iterator[dict[str, Any]]:
        for row in model.predict(list(pairs), apply_softmax=True).tolist():
            yield {"scores": {"entailed": row[labels["entailment"]], "possible": 1 - row[labels["contradiction"]]}}

    return ask


if __name__ == "__main__":
    main()
