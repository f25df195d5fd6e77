"""ssmrc-mctest beside untrained Flan-T5-base and two controls, and how well it is calibrated: its card's figures.

python -m benchmarks.reading.ssmrc_mctest MCTEST_FOLDER race_middle/validation.jsonl dream/dev.json
"""

import argparse
import random
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from benchmarks.measuring import print_table
from benchmarks.reading import question_sets
from benchmarks.reading.question_sets import labels_of, paired_p, with_interval
from benchmarks.reading.scoring import Reader
from frame_parsing import Annotation
from framesem.tables.questions import QuestionRow
from processors.alignment.event_matches import MATCHES

COVERAGES, MIN_SCORES = (0.9, 0.8, 0.6), (0.6, 0.8, 0.9)
_BINS = 10
_OF_WORDS_ALONE = ("mentioned", "mentioned_if_not", "in_question")


def sets_of(arguments: argparse.Namespace) -> dict[str, list[QuestionRow]]:
    split, half = arguments.split, "dev" if arguments.split == "dev" else "report"
    sets = {f"MC{size} {split}": question_sets.mctest(arguments.mctest, split, (size,)) for size in (160, 500)}
    return sets | {
        "RACE-middle dev": question_sets.first_questions(arguments.race),
        "DREAM dev": question_sets.first_questions(arguments.dream),
        f"Synthetic role swaps, {split}": question_sets.role_swaps(question_sets.mctest(arguments.mctest, split)),
        f"Model-labelled, {half}": question_sets.model_labelled(half),
    }


def without_structure(reader: Reader, rows: list[QuestionRow]) -> np.ndarray:
    """The matches that only compare words stay on, so that their gain is not credited to events."""
    model, kept = reader.model.ssmrc, torch.tensor([name in _OF_WORDS_ALONE for name in MATCHES])
    with ExitStack() as hooks:
        if model.fusion_branch:
            hooks.enter_context(model.fusion_branch.register_forward_hook(lambda _, __, output: 0 * output))
        if model.event_branch:
            hooks.enter_context(model.event_branch.register_forward_pre_hook(lambda _, m: m[0] * kept.to(m[0])))
        return reader.logits(rows)


def with_shuffled_labels(annotation: Annotation) -> Annotation:
    """The roles change places within each event and frame, and the dependency labels within the text."""
    rng = random.Random(annotation.text)

    def shuffled(parts: tuple[Any, ...], *labels: str) -> tuple[Any, ...]:
        pairs = zip(parts, rng.sample(parts, len(parts)), strict=True)
        return tuple(replace(part, **{name: getattr(other, name) for name in labels}) for part, other in pairs)

    frames = tuple(replace(frame, elements=shuffled(frame.elements, "role")) for frame in annotation.frames)
    events = tuple(
        replace(event, arguments=shuffled(event.arguments, "label", "role"), agent_span=None, patient_span=None)
        for event in annotation.events
    )
    return replace(annotation, words=shuffled(annotation.words, "dep"), frames=frames, events=events)


def calibration(logits: np.ndarray, labels: np.ndarray) -> list[Any]:
    """The expected calibration error, the accuracy at each coverage, and what each least score keeps."""
    scores, right = np.exp(logits.max(1)), logits.argmax(1) == labels
    error = abs(np.bincount((scores * _BINS).astype(int).clip(max=_BINS - 1), scores - right)).sum() / len(right)
    surest_first = right[np.argsort(-logits.max(1), kind="stable")]
    covered = [100 * surest_first[: round(share * len(right))].mean() for share in COVERAGES]
    kept = (right[scores >= least] for least in MIN_SCORES)
    return [100 * error, *covered, *(f"{100 * own.mean():.1f} on {len(own) / len(right):.0%}" for own in kept)]


def main() -> None:
    flags = question_sets.data_flags(__doc__)
    flags.add_argument("--split", choices=["dev", "test"], default="dev", help="of MCTest and the model-labelled check")
    arguments = flags.parse_args()

    by_words, untrained = (Reader(question_sets.UNTRAINED, by_words=way) for way in (True, False))
    reader = Reader(arguments.model)
    accuracies, calibrations = [], []
    for name, rows in sets_of(arguments).items():
        labels, ours, before = labels_of(rows), reader.logits(rows), untrained.logits(rows)
        controls = without_structure(reader, rows), reader.logits(rows, with_shuffled_labels)
        right, *others = (logits.argmax(1) == labels for logits in (ours, by_words.logits(rows), before, *controls))
        compared = (f"{100 * other.mean():.1f}, p {paired_p(rows, right, other)}" for other in others)
        accuracies.append([name, len(rows), with_interval(right), *compared])
        calibrations += [[name, *calibration(ours, labels)], ["The same, untrained", *calibration(before, labels)]]
    others_names = "Untrained, by words", "Untrained, by letter", "Structure off", "Labels shuffled"
    print_table(["", "Questions", "SS-MRC", *others_names], accuracies)
    coverages = [f"Surest {share:.0%}" for share in COVERAGES]
    print_table(["", "Calibration error", *coverages, *(f"Score ≥ {least}" for least in MIN_SCORES)], calibrations)


if __name__ == "__main__":
    main()
