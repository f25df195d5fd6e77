"""How much of a question's own story stays in the window when it ends a long passage.

python -m benchmarks.reading.evidence mc500.dev.tsv
"""

import argparse
import random
from dataclasses import replace
from statistics import mean

from benchmarks.measuring import print_table
from frame_parsing.annotation.annotation_parts import join_parts
from framesem import FrameProcessor
from framesem.tables.question_files import read_questions
from framesem.tables.questions import QuestionRow
from processors.evidence import PassageIndex
from processors.passage_fitting import AnnotatedQuestion

WORDS = 3000


def stories_before(rows: list[QuestionRow]) -> dict[str, list[str]]:
    """For each story, the others that go before it to make a long passage."""
    stories = sorted({row.passage for row in rows})
    before: dict[str, list[str]] = {story: [] for story in stories}
    for number, (story, others) in enumerate(before.items()):
        for other in random.Random(number).sample(stories, len(stories)):
            if other != story and sum(len(part.split()) for part in [*others, story]) < WORDS:
                others.insert(0, other)
    return before


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("file", help="questions on short stories")
    flags.add_argument("--backbone", default="google/flan-t5-base", help="whose tokenizer and window to use")
    arguments = flags.parse_args()

    processor, rows = FrameProcessor.from_backbone(arguments.backbone), list(read_questions(arguments.file))
    processor.annotate(text for row in rows for text in row.texts)
    shares: dict[bool, list[float]] = {False: [], True: []}
    for story, others in stories_before(rows).items():
        parts = [*others, story]
        text = "\n\n".join(parts)
        starts = [text.index(part) for part in parts]
        moves = [lambda span, by=start: (span[0] + by, span[1] + by) for start in starts]
        passage = join_parts(text, list(zip(processor.annotate(parts), moves, strict=True)))
        evidence = PassageIndex(passage)
        own = {index for index, (start, _) in enumerate(evidence.words) if start >= starts[-1]}
        for row in (row for row in rows if row.passage == story):
            question, *choices = processor.annotate(row.texts[1:])
            for select_evidence, found in shares.items():
                fitter = replace(processor.question_featurizer(), select_evidence=select_evidence)
                kept = fitter.fit(AnnotatedQuestion(passage, question, choices), evidence).kept
                found.append(100 * sum(len(own.intersection(words)) for words in kept) / len(own))
    table = [
        (name, mean(found), 100 * mean(share >= 50 for share in found))
        for name, found in zip(("The beginning", "The evidence"), shares.values(), strict=True)
    ]
    print_table([f"{len(rows)} questions", "% of the story kept", "% with at least half of it"], table)


if __name__ == "__main__":
    main()
