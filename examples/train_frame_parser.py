"""Train a frame parser, or fine-tune one on your own annotations. docs/parser.md explains the flags.

The bundled parser:

    accelerate launch examples/train_frame_parser.py examples/recipes/frame_parser.json \
        --treebank_files en_ewt-ud-train.conllu --treebank_validation_files en_ewt-ud-dev.conllu

The bundled parser, fine-tuned:

    python examples/train_frame_parser.py --train_files mine.jsonl --learning_rate 2e-4 --output_dir runs/my-parser

Events, for a finished parser:

    python examples/train_frame_parser.py examples/recipes/events.json --parser runs/my-parser \
        --event_files propbank/ewt-train.jsonl --propbank_frames_dir propbank-frames/frames
"""

from transformers import TrainingArguments

from framesem.parser_training import EventRecipe, ParserRecipe, train_events, train_parser
from framesem.scripts import clear_errors, parse_arguments


def main() -> None:
    recipe, events, arguments = parse_arguments(ParserRecipe, EventRecipe, TrainingArguments)
    scores = train_parser(recipe, arguments) if events == EventRecipe() else train_events(recipe, events, arguments)
    for name, score in scores.items():
        print(f"{name:40}{score:6.2f}")


if __name__ == "__main__":
    with clear_errors():
        main()
