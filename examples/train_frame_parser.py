"""Train a frame parser, or fine-tune one on your own annotations. docs/parser.md explains the flags.

The bundled parser:

    accelerate launch examples/train_frame_parser.py examples/recipes/frame_parser.json \
        --treebank_files en_ewt-ud-train.conllu --treebank_validation_files en_ewt-ud-dev.conllu

The bundled parser, fine-tuned:

    python examples/train_frame_parser.py --train_files mine.jsonl --learning_rate 2e-4 --output_dir runs/my-parser
"""

from transformers import TrainingArguments

from framesem.parser_training import ParserRecipe, train_parser
from framesem.scripts import clear_errors, parse_arguments


def main() -> None:
    recipe, arguments = parse_arguments(ParserRecipe, TrainingArguments)
    for name, score in train_parser(recipe, arguments).items():
        print(f"{name:32}{score:6.2f}")


if __name__ == "__main__":
    with clear_errors():
        main()
