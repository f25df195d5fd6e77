"""Hide ten FrameNet frames from a parser, give them back as a user's file, and score them with 0, 5 and 20 examples.

    python -m benchmarks.parsing.own_frames --framenet_dir runs/framenet --treebank en_ewt-ud-train.conllu

This trains two small parsers from a bare encoder, alike but for those frames. With --parser, nothing is
trained first: the frames' own rows are cut out of that parser, whose shared weights have still learned from them.

    python -m benchmarks.parsing.own_frames --model_labelled held-out

This instead gives the bundled parser four frames that FrameNet lacks, written as a user might, with 0 and 5 examples.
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
from frame_parsing.formats.annotation_files import read_annotations, write_annotations
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.own_lexicon import WORD_KINDS, spelled_words
from frame_parsing.network.parser_growth import fit_frames
from framesem.meanings.lexicon_files import read_lexicon
from framesem.training.parsing import scoring
from framesem.training.parsing.corpus import Coverage, read_corpus
from framesem.training.parsing.nltk_corpus import framenet_files
from framesem.training.parsing.own_frames import marked_examples
from framesem.training.parsing.recipe import ParserRecipe
from framesem.training.parsing.starting import new_parser
from framesem.training.parsing.training import fit, train_parser

MODEL_LABELLED = Path(__file__).parents[1] / "model_labelled/own_frames.yaml"
_FEWEST_TARGETS = 20
_SHORT_RUN = {
    "treebank_repeats": 1,
    "batch_words": 800,
    "lora_rank": 0,
    "freeze_embeddings": True,
    "encoder_learning_rate": 3e-4,
    "warmup_steps": 0.05,
    "save_strategy": "no",
}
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
    size = {"encoder": arguments.encoder, "max_steps": arguments.steps, "exemplar_share": arguments.exemplar_share}
    recipe, training = recipe_of("frame_parser.json", folder, **files, **size, **_SHORT_RUN)
    set_seed(0)
    corpus = read_corpus(recipe, Lexicon.load(), seed=0)
    parser = without(new_parser(arguments.encoder, arguments.layers, corpus), hidden)
    labelled = []
    for example in corpus.labelled:
        kept = tuple(frame for frame in example.annotation.frames if frame.frame not in hidden)
        if kept or example.source is not Coverage.EXEMPLAR:
            labelled.append(example._replace(annotation=replace(example.annotation, frames=kept)))
    fit(parser, None, corpus._replace(labelled=labelled), recipe, training)
    return parser


def recipe_of(name: str, folder: Path, **changes: object) -> tuple[ParserRecipe, TrainingArguments]:
    settings = json.loads((EXAMPLES / "recipes" / name).read_text()) | changes
    return HfArgumentParser((ParserRecipe, TrainingArguments)).parse_dict(
        settings | {"output_dir": str(folder), "disable_tqdm": True}
    )


def report(name: str, parser: FrameParser, test: Sequence[Annotation], frames: Sequence[str]) -> None:
    scores = score(parser.to("cuda" if torch.cuda.is_available() else "cpu"), test, frames)
    print(json.dumps({"run": name} | {key: round(value, 1) for key, value in scores.items()}), flush=True)


def taught(lexicon: Path, drawn: Sequence[Annotation], folder: Path, parser: str | None = None) -> FrameParser:
    """Train as docs/own-frames.md does, and return the saved parser."""
    write_annotations(drawn, marked := lexicon.with_name("examples.jsonl"))
    train_parser(
        *recipe_of("own_frames.json", folder, parser=parser, lexicon=str(lexicon), exemplar_files=[str(marked)])
    )
    return FrameParser.from_pretrained(folder)


def model_labelled_frames(half: str, folder: Path) -> None:
    frames = list(yaml.safe_load(MODEL_LABELLED.read_text("utf-8")).items())
    frames = frames[:4] if half == "dev" else frames[4:]
    (lexicon := folder / "frames.yaml").write_text(
        yaml.safe_dump({name: one | {"examples": []} for name, one in frames}, sort_keys=False)
    )
    parser, names = FrameParser.from_pretrained(lexicon=lexicon), [name for name, _ in frames]
    marked = [
        list(marked_examples([entry], parser.lexicon)) for entry in read_lexicon(MODEL_LABELLED) if entry.name in names
    ]
    test = [one for of_frame in marked for one in of_frame[5:]]
    report("0 examples", parser, test, names)
    report(
        "5 examples",
        taught(lexicon, [one for of_frame in marked for one in of_frame[:5]], folder / "taught"),
        test,
        names,
    )


def hidden_frames(arguments: Namespace, folder: Path) -> None:
    files = framenet_files(arguments.framenet_dir)
    train, test = (list(read_annotations(files[part])) for part in ("train", "test"))
    hidden = eligible_frames(train, test)[:10]
    print("Hidden:", *hidden, f"({sum(len(one.frames) for one in only(test, hidden))} targets in test)")
    # No other sentence can have one of these frames, rightly or wrongly, unless a parser guesses at an unlisted word.
    spellings = (
        Lexicon.load().with_frames([one for one in Lexicon.load().stored_frames if one["name"] in hidden]).spellings
    )
    words = {spelling[0] for spelling in spellings}
    test = [one for one in test if only([one], hidden)[0].frames or words.intersection(spelled_words(one.text.lower()))]

    given = arguments.parser and FrameParser.from_pretrained(None if arguments.parser == "parser" else arguments.parser)
    if "full" in arguments.parts:
        report("fully trained", given or trained(arguments, [], folder / "full"), test, hidden)
    if "hidden" in arguments.parts:
        start = without(given, hidden) if given else trained(arguments, hidden, folder / "hidden")
        start.save_pretrained(folder / "start")
        (lexicon := folder / "frames.yaml").write_text(users_file(hidden))
        report("0 examples", start.with_lexicon(lexicon), test, hidden)
        for count, other_senses in ((20, False), (5, False), (20, True)):
            name = f"{count} examples" + f", and {count} of other senses" * other_senses
            drawn = examples(train, hidden, count, other_senses=other_senses)
            report(name, taught(lexicon, drawn, folder / name, str(folder / "start")), test, hidden)


def main() -> None:
    command = ArgumentParser(description=__doc__)
    command.add_argument("--model_labelled", choices=["dev", "held-out"])
    command.add_argument("--framenet_dir", default="runs/framenet")
    command.add_argument("--treebank")
    command.add_argument("--parser", help="a trained parser, or 'parser' for the bundled one")
    command.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L12-v2")
    command.add_argument("--layers", type=int, default=3)
    command.add_argument("--steps", type=int, default=500)
    command.add_argument("--exemplar_share", type=float, default=0.03)
    command.add_argument("--parts", nargs="+", choices=["full", "hidden"], default=["full", "hidden"])
    arguments = command.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.model_labelled:
            model_labelled_frames(arguments.model_labelled, Path(folder))
        else:
            hidden_frames(arguments, Path(folder))


if __name__ == "__main__":
    main()
