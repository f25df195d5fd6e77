"""What fine-tuning on frames alone does to the parser's syntax and events.

python -m benchmarks.parsing.fine_tuning runs/framenet/framenet-dev.jsonl.gz --treebank en_ewt-ud-dev.conllu \
    --propbank propbank/ewt-dev.jsonl --every 4
"""

import argparse
import random
import tempfile
from pathlib import Path

from transformers import TrainingArguments

from benchmarks.measuring import print_table
from framesem import FrameParser, read_annotations, write_annotations
from framesem.parser_training import ParserRecipe, score_events, score_frames, score_syntax, train_parser
from framesem.training.parsing.propbank import read_events

MEASURES = ("frame_f1_from_text", "element_f1_from_text", "labelled_attachment", "verb_argument_f1")


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("frames", help="annotations that the parser has not seen; the rest of them score its frames")
    flags.add_argument("--treebank", required=True)
    flags.add_argument("--propbank", required=True)
    flags.add_argument("--sentences", type=int, default=200)
    flags.add_argument("--every", type=int, default=1, help="score every nth sentence of the treebank and PropBank")
    flags.add_argument("--parser", help="default: the bundled one")
    arguments = flags.parse_args()

    frames = list(read_annotations(arguments.frames))
    random.Random(0).shuffle(frames)
    treebank = list(read_annotations(arguments.treebank))[:: arguments.every]
    propbank = read_events([arguments.propbank])[:: arguments.every]

    def scores(name: str | None) -> list[float]:
        parser = FrameParser.from_pretrained(name)
        found = score_frames(parser, frames[arguments.sentences :])
        found |= score_syntax(parser, treebank) | score_events(parser, propbank)
        return [found[measure] for measure in MEASURES]

    with tempfile.TemporaryDirectory() as folder:
        write_annotations(frames[: arguments.sentences], file := Path(folder, "frames.jsonl"))
        training = TrainingArguments(f"{folder}/tuned", learning_rate=2e-4, save_strategy="no")
        train_parser(ParserRecipe(parser=arguments.parser, train_files=[str(file)]), training)
        rows = [["Before", *scores(arguments.parser)], ["After", *scores(training.output_dir)]]
    print_table([f"Fine-tuned on {arguments.sentences} sentences", *MEASURES], rows)


if __name__ == "__main__":
    main()
