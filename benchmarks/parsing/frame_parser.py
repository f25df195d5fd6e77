"""The parser's accuracy, calibration and memory: the tables of model_cards/frame-parser.md.

python -m benchmarks.parsing.frame_parser --framenet runs/framenet --treebank en_ewt-ud-test.conllu --split test
"""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from benchmarks.measuring import print_table, run_command
from frame_parsing.annotation.annotation_parts import join_parts
from framesem import Annotation, FrameParser, read_annotations
from framesem.parser_training import framenet_files, score_frames, score_syntax
from framesem.training.parsing.scoring import parse_gold, with_known_elements
from framesem.training.parsing.tuning import judge_elements, judge_frames

# The spaces that a person would not type.
TOKENISERS_SPACES = re.compile(
    r" +(?=[.,;:!?%)\]](?: |$)|''|n't\b|'(?:s|m|d|re|ve|ll)\b)|(?<=s) (?=' )|(?<=[(\[$]) +|(?<=``) +| +$", re.IGNORECASE
)


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--framenet", required=True, help="where NLTK's FrameNet is, or will be, kept as annotations")
    flags.add_argument("--treebank", required=True, help="the same split of UD English EWT")
    flags.add_argument("--split", choices=["dev", "test"], default="dev")
    flags.add_argument("--parser", help="default: the bundled one")
    flags.add_argument("--parts", nargs="+", choices=["accuracy", "scaling"], default=["accuracy", "scaling"])
    arguments = flags.parse_args()

    files = framenet_files(arguments.framenet)
    gold = list(read_annotations(files[arguments.split]))
    parser = FrameParser.from_pretrained(arguments.parser)
    if "accuracy" in arguments.parts:
        tokenised, typed = score_frames(parser, gold), score_frames(parser, [detokenised(a) for a in gold])
        commonest = commonest_frame_accuracy(list(read_annotations(files["train"])), gold, parser)
        rows = [(name, score, typed[name]) for name, score in tokenised.items()]
        print_table(
            ["FrameNet", "Tokenised", "As typed"], [*rows, ("baseline: the unit's commonest frame", commonest, "")]
        )
        print_table(["EWT", "F1"], score_syntax(parser, list(read_annotations(arguments.treebank))).items())
        print_calibration(parser, gold)
    if "scaling" in arguments.parts:
        print_scaling([detokenised(annotation).text for annotation in gold[:500]], arguments.parser)


def detokenised(annotation: Annotation) -> Annotation:
    """The same annotation over the text as people type it: no space before a comma, and curly quotes."""
    characters = list(annotation.text)
    for found in TOKENISERS_SPACES.finditer(annotation.text):
        characters[found.start() : found.end()] = [""] * len(found[0])
    for found in re.finditer("``|''", annotation.text):
        characters[found.start() : found.end()] = ["“" if found[0] == "``" else "”", ""]
    moved = list(accumulate(map(len, characters), initial=0))
    text = "".join(characters).replace("'", "’")
    return join_parts(text, [(annotation, lambda span: (moved[span[0]], moved[span[1]]))])


def commonest_frame_accuracy(train: Sequence[Annotation], gold: Sequence[Annotation], parser: FrameParser) -> float:
    counts = Counter((frame.lexical_unit, frame.frame) for annotation in train for frame in annotation.frames)
    lexicon, right = parser.lexicon, []
    for frame in (frame for annotation in gold for frame in annotation.frames):
        listed = [lexicon.frames[lexicon.units[unit].frame] for unit in lexicon.units_named(frame.lexical_unit or "")]
        right.append(frame.frame == max(listed, key=lambda name: counts[frame.lexical_unit, name], default=None))
    return 100 * sum(right) / len(right)


def print_calibration(parser: FrameParser, gold: Sequence[Annotation]) -> None:
    known = with_known_elements(gold)
    kinds = {
        "Frames from text": judge_frames(gold, parse_gold(parser, gold)),
        "Frames of given targets": judge_frames(gold, parse_gold(parser, gold, "target")),
        "Elements of given frames": judge_elements(known, parse_gold(parser, known, "target", "frame")),
    }
    rows = []
    for kind, judged in kinds.items():
        near = defaultdict(list)
        for score, is_right in judged:
            near[round(score * 10)].append(is_right)
        shares = {tenth: f"{100 * sum(right) / len(right):.0f}% of {len(right)}" for tenth, right in near.items()}
        rows.append([kind, *(shares.get(tenth, "") for tenth in range(4, 11))])
    print_table(["Right, of those scored near", *(f"{tenth / 10}" for tenth in range(4, 11))], rows)


def print_scaling(sentences: list[str], parser: str | None) -> None:
    """The whole command. Loading is timed on one sentence, and taken off."""
    command, rows = ["parse", "--json", "--layers=frames,syntax", f"--model={parser or 'parser'}", "--file"], []
    with tempfile.TemporaryDirectory() as folder:
        for lines in (sentences[:1], sentences, sentences * 10):
            (file := Path(folder, "input.txt")).write_text("\n".join(lines), encoding="utf-8")
            rows.append((len(lines), *run_command(*command, str(file))))
    loading = rows[0][1]
    print_table(
        ["Sentences", "CPU seconds after loading", "Peak MB"],
        [(n, total - loading, peak) for n, total, peak in rows[1:]],
    )


if __name__ == "__main__":
    main()
