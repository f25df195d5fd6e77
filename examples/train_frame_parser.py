"""Train a frame parser, or fine-tune one on your own annotations. docs/parser.md explains the flags.

The bundled parser, fine-tuned on any mix of frames, syntax and events:

    python examples/train_frame_parser.py --train_files mine.jsonl --learning_rate 2e-4 --output_dir runs/my-parser

A new parser:

    accelerate launch examples/train_frame_parser.py examples/recipes/frame_parser.json \
        --treebank_files en_ewt-ud-train.conllu --event_files propbank/ewt-train.jsonl

A smaller copy of that one, which learns from it on plain text too:

    python examples/train_frame_parser.py examples/recipes/distilled_parser.json --parser runs/frame-parser \
        --treebank_files en_ewt-ud-train.conllu --event_files propbank/ewt-train.jsonl --plain_files sentences.txt
"""

from transformers import TrainingArguments

from framesem.parser_training import ParserRecipe, train_parser
from framesem.scripts import clear_errors, parse_arguments


def main() -> None:
    recipe, arguments = parse_arguments(ParserRecipe, TrainingArguments)
    for name, score in train_parser(recipe, arguments).items():
        print(f"{name:40}{score:6.2f}")


if __name__ == "__main__":
    with clear_errors():
        main()
