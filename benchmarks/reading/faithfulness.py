"""Does the answer depend on the evidence that `--explain` shows? It is removed, beside as many other sentences.

python -m benchmarks.reading.faithfulness mc160.dev.tsv
"""

import argparse
import random
from dataclasses import replace

import numpy as np

from benchmarks.measuring import print_table
from benchmarks.reading.question_sets import BUNDLED, labels_of
from benchmarks.reading.scoring import Reader
from frame_parsing.records import Span
from framesem.tables.question_files import read_questions
from framesem.tables.questions import QuestionRow
from modeling_ssmrc.explanation_ssmrc import explain
from processors.passage_fitting import AnnotatedQuestion


def without(row: QuestionRow, spans: list[Span]) -> QuestionRow:
    passage = row.passage
    for start, end in sorted(spans, reverse=True):
        passage = passage[:start] + passage[end:]
    return replace(row, passage=passage)


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("file", help="labelled questions")
    flags.add_argument("--model", default=BUNDLED)
    arguments = flags.parse_args()
    rows, reader, rng = list(read_questions(arguments.file)), Reader(arguments.model), random.Random(0)
    answers, annotate = reader.logits(rows).argmax(1), reader.annotator(rows)

    removed: dict[str, list[QuestionRow]] = {"Nothing": rows, "The evidence": [], "As many other sentences": []}
    for row, answer in zip(rows, answers, strict=True):
        passage, question, *choices = map(annotate, row.texts)
        shown = explain(AnnotatedQuestion(passage, question, choices), answer, reader.processor.question_featurizer())
        evidence = [(sentence["start"], sentence["end"]) for sentence in shown["evidence"]]
        others = [span for span in passage.sentences if not any(a < span[1] and span[0] < b for a, b in evidence)]
        removed["The evidence"].append(without(row, evidence))
        removed["As many other sentences"].append(without(row, rng.sample(others, min(len(evidence), len(others)))))
    table = []
    for name, shortened in removed.items():
        logits = reader.logits(shortened)
        shares = logits.argmax(1) == labels_of(rows), logits.argmax(1) != answers
        score = np.exp(logits[np.arange(len(rows)), answers]).mean()
        table.append([name, *(100 * share.mean() for share in shares), f"{score:.2f}"])
    print_table(
        [f"Removed, in {len(rows)} questions", "Accuracy", "Answers changed", "Score of the first answer"], table
    )


if __name__ == "__main__":
    main()
