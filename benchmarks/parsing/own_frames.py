"""Hide ten FrameNet frames from a parser, give them back as a user's file, and score them with 0, 5 and 20 examples.

    python -m benchmarks.parsing.own_frames --framenet_dir runs/framenet --treebank en_ewt-ud-train.conllu

This trains two parsers from a bare encoder, alike but for those frames, and needs a GPU. With --parser, nothing is
trained first: the frames' own rows are cut out of that parser, whose shared weights have still learned from them.
"""

import json
import random
import re
import tempfile
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import torch
import yaml
from transformers import HfArgumentParser, TrainingArguments, set_seed

from benchmarks.runs import EXAMPLES
from frame_parsing import Annotation, FrameParser
from frame_parsing.formats.annotation_files import read_annotations
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.own_lexicon import WORD_KINDS
from frame_parsing.network.parser_growth import fit_frames
from framesem.training.parsing import scoring
from framesem.training.parsing.corpus import Source, read_corpus
from framesem.training.parsing.nltk_corpus import framenet_files
from framesem.training.parsing.recipe import ParserRecipe
from framesem.training.parsing.starting import new_parser
from framesem.training.parsing.training import fit, train_parser

_FEWEST_TARGETS = 20
# As in "bring_(up).v" and "get [into].v".
_NOTE_IN_NAME = re.compile(r"[ _]*[(\[].*?[)\]]")


def eligible_frames(train: Sequence[Annotation], test: Sequence[Annotation]) -> list[str]:
    """Return, shuffled, the frames that have 20 targets in both parts, and are evoked mostly by verbs."""
    in_train, in_test = (Counter(frame.frame for one in part for frame in one.frames) for part in (train, test))
    verbs = Counter(frame.frame for one in test for frame in one.frames if (frame.lexical_unit or "").endswith(".v"))
    names = [
        name
        for name, count in in_test.items()
        if min(count, in_train[name]) >= _FEWEST_TARGETS and 2 * verbs[name] > count
    ]
    return random.Random(0).sample(sorted(names), len(names))


def only(annotations: Sequence[Annotation], names: Sequence[str]) -> list[Annotation]:
    return [replace(one, frames=tuple(frame for frame in one.frames if frame.frame in names)) for one in annotations]


def without(parser: FrameParser, hidden: Sequence[str]) -> FrameParser:
    lexicon = parser.lexicon.with_frames([one for one in parser.lexicon.stored_frames if one["name"] not in hidden])
    network = deepcopy(parser.network).cpu()
    fit_frames(network, parser.lexicon, lexicon, network.definitions[:0])
    return FrameParser(network, parser.tokenizer, lexicon, parser.rolesets)


def users_file(hidden: Sequence[str]) -> str:
    """Return the frames in YAML, with their definitions, roles and words, and none of their relations."""
    lexicon, frames = Lexicon.load(), {}
    for frame in map(lexicon.frame_id, hidden):
        core = lexicon.core_roles(frame)
        roles = {i: lexicon.roles[i] for i in [*core, *lexicon.roles_of_frame[frame]]}
        units = [unit for unit in lexicon.units if unit.frame == frame and unit.part_of_speech in WORD_KINDS]
        frames[lexicon.frames[frame]] = {
            "definition": lexicon.definitions[frame],
            "words": [_NOTE_IN_NAME.sub("", unit.name) for unit in units],
            "roles": {role.name: {"definition": role.definition, "core": i in core} for i, role in roles.items()},
        }
    return yaml.safe_dump(frames, sort_keys=False)


def examples(train: Sequence[Annotation], hidden: Sequence[str], count: int, *, other_senses: bool) -> list[Annotation]:
    """Draw sentences with one target marked: `count` for each frame, and perhaps as many of its words' other senses."""
    singles = [replace(one, frames=(frame,)) for one in train for frame in one.frames if frame.elements_known]
    random.Random(0).shuffle(singles)
    lexicon, drawn = Lexicon.load(), []
    for name in hidden:
        words = {unit.name for unit in lexicon.units if lexicon.frames[unit.frame] == name and other_senses}
        drawn += [one for one in singles if one.frames[0].frame == name][:count]
        drawn += [one for one in singles if one.frames[0].frame not in hidden and one.frames[0].lexical_unit in words][
            :count
        ]
    return drawn


def score(parser: FrameParser, test: Sequence[Annotation], hidden: Sequence[str]) -> dict[str, float]:
    gold = only(test, hidden)
    known = [one for one in scoring.with_known_elements(gold) if one.frames]
    found = only(scoring.parse_gold(parser, gold), hidden)
    return {
        "role_f1_given_frame": scoring.f1(
            known, scoring.parse_gold(parser, known, "target", "frame"), scoring.elements
        ),
        "frame_f1_from_text": scoring.f1(gold, found, scoring.frames),
        "role_f1_from_text": scoring.f1(gold, found, scoring.elements),
    }


def trained(arguments: Namespace, hidden: Sequence[str], folder: Path) -> FrameParser:
    """Train a parser that never sees the `hidden` frames: their targets are unmarked, and their exemplars gone."""
    files = {"framenet_dir": arguments.framenet_dir, "treebank_files": [arguments.treebank]}
    settings = {"encoder": arguments.encoder, "max_steps": arguments.steps, "warmup_steps": 0.05, "lora_rank": 0}
    speed = {
        "encoder_learning_rate": 3e-4,
        "dataloader_num_workers": arguments.workers,
        "bf16": torch.cuda.is_available(),
    }
    recipe, training = recipe_of("frame_parser.json", folder, save_strategy="no", **files, **settings, **speed)
    set_seed(0)
    corpus = read_corpus(recipe, Lexicon.load(), seed=0)
    parser = without(new_parser(arguments.encoder, arguments.layers, corpus), hidden)
    labelled = []
    for example in corpus.labelled:
        kept = tuple(frame for frame in example.annotation.frames if frame.frame not in hidden)
        if kept or example.source is not Source.EXEMPLAR:
            labelled.append(example._replace(annotation=replace(example.annotation, frames=kept)))
    fit(parser, None, corpus._replace(labelled=labelled), recipe, training)
    return parser


def recipe_of(name: str, folder: Path, **changes: object) -> tuple[ParserRecipe, TrainingArguments]:
    settings = json.loads((EXAMPLES / "recipes" / name).read_text()) | changes
    return HfArgumentParser((ParserRecipe, TrainingArguments)).parse_dict(
        settings | {"output_dir": str(folder), "disable_tqdm": True}
    )


def main() -> None:
    command = ArgumentParser(description=__doc__)
    command.add_argument("--framenet_dir", required=True)
    command.add_argument("--treebank")
    command.add_argument("--parser", help="a trained parser, or 'parser' for the bundled one")
    command.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L12-v2")
    command.add_argument("--layers", type=int, default=6)
    command.add_argument("--steps", type=int, default=1000)
    command.add_argument("--workers", type=int, default=2)
    command.add_argument("--parts", nargs="+", choices=["full", "hidden"], default=["full", "hidden"])
    arguments = command.parse_args()
    files = framenet_files(arguments.framenet_dir)
    train, test = (list(read_annotations(files[part])) for part in ("train", "test"))
    hidden = eligible_frames(train, test)[:10]
    print("Hidden:", *hidden, f"({sum(len(one.frames) for one in only(test, hidden))} targets in test)")

    def report(name: str, parser: FrameParser) -> None:
        scores = score(parser.to("cuda" if torch.cuda.is_available() else "cpu"), test, hidden)
        print(json.dumps({"run": name} | {key: round(value, 1) for key, value in scores.items()}), flush=True)

    given = arguments.parser and FrameParser.from_pretrained(None if arguments.parser == "parser" else arguments.parser)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if "full" in arguments.parts:
            report("fully trained", given or trained(arguments, [], folder / "full"))
        if "hidden" not in arguments.parts:
            return
        start = without(given, hidden) if given else trained(arguments, hidden, folder / "hidden")
        start.save_pretrained(folder / "start")
        (lexicon := folder / "frames.yaml").write_text(users_file(hidden))
        report("0 examples", start.with_lexicon(lexicon))
        for count, other_senses in ((20, False), (5, False), (20, True)):
            name = f"{count} examples" + f", and {count} of other senses" * other_senses
            drawn = examples(train, hidden, count, other_senses=other_senses)
            (marked := folder / "examples.jsonl").write_text("".join(json.dumps(one.to_dict()) + "\n" for one in drawn))
            flags = {"parser": str(folder / "start"), "lexicon": str(lexicon), "exemplar_files": [str(marked)]}
            train_parser(*recipe_of("own_frames.json", folder / name, **flags))
            report(name, FrameParser.from_pretrained(folder / name))


if __name__ == "__main__":
    main()
