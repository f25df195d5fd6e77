"""Say what a frame, role or roleset means, or which of them a word has."""

import shutil
from argparse import ArgumentParser, Namespace

from framesem.cli.flags import add_lexicon
from framesem.meanings.display import draw_meanings
from framesem.meanings.lookup import lookup
from framesem.tables.csv_output import valid_json

# Longer lines of prose are hard to read.
_WIDEST = 120


def add_flags(command: ArgumentParser) -> None:
    about = "such as Choosing, Cognizer, Choosing.Cognizer, buy.01, ARGM-TMP, bought or give up"
    command.add_argument("words", nargs="+", metavar="NAME", help=about)
    command.add_argument("--json", action="store_true", help="print all that is known of it, as a line of JSON")
    add_lexicon(command)


def run(arguments: Namespace) -> None:
    found = lookup(" ".join(arguments.words), lexicon=arguments.lexicon).to_dict()
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    print(valid_json(found) if arguments.json else draw_meanings(found, width))
