"""Training a parser from files of annotations."""

import json
import logging
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import Trainer, TrainingArguments

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.annotation_parts import sentence_annotations
from frame_parsing.formats.annotation_files import read_record, read_records
from frame_parsing.frame_parser import FrameParser
from frame_parsing.lexicon.definitions import definition_table
from frame_parsing.lexicon.lemmas import lemma_rule
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.network.parser_untrained import untrained_network
from frame_parsing.parser_updates import base_weights, encoder_tokenizer, load_encoder
from framesem.hub.licenses import checked_license, derived_license
from framesem.scripts import flag
from framesem.training.common.adapters import add_adapters, merge_adapters
from framesem.training.common.checkpoints import train_or_resume
from framesem.training.common.publishing import finish_folder, run_facts
from framesem.training.parsing.batches import Example, Source, TrainingBatches
from framesem.training.parsing.loss import ParserLoss
from framesem.training.parsing.nltk_corpus import framenet_files
from framesem.training.parsing.scoring import score_frames, score_syntax
from framesem.training.parsing.trainer import batch_trainer, card_results, start_run
from framesem.training.parsing.tuning import tune
from modeling_frames.errors import InputError
from modeling_frames.weight_updates import save_update
from modeling_frames.writing import writing_model

logger = logging.getLogger(__name__)

_RAREST_LEMMA_RULE = 3


@dataclass
class ParserRecipe:
    """The parser's starting point, data and settings. Files may be in any format that `read_annotations` reads."""

    encoder: str | None = flag(None, "Train a new parser on this encoder. Without it, a parser is fine-tuned.")
    encoder_layers: int | None = flag(None, "Keep only the encoder's first layers.")
    parser: str | None = flag(None, "The parser to fine-tune. The default is the bundled one.")
    framenet_dir: str | None = flag(None, "Learn from NLTK's FrameNet too, converted once into this folder.")
    train_files: list[str] = flag([], "Annotations in which every target is marked.")
    exemplar_files: list[str] = flag([], "Annotations in which only some targets are marked.")
    treebank_files: list[str] = flag([], "Annotations of syntax alone.")
    validation_files: list[str] = flag([], "Like train_files; for thresholds, calibration and scores.")
    treebank_validation_files: list[str] = flag([], "Like treebank_files; for scores.")
    train_repeats: int = flag(1, "Passes over train_files in each epoch.")
    exemplar_share: float = flag(1.0, "Learn from this share of the exemplars, drawn with the seed.")
    treebank_repeats: int = flag(1, "Passes over treebank_files in each epoch.")
    batch_words: int = flag(1024, "The words in a batch, on each device.")
    lora_rank: int = flag(96, "The rank of the encoder's update. 0 trains the whole encoder.")
    encoder_learning_rate: float | None = flag(None, "By default learning_rate, or a tenth of it without LoRA.")
    dropout: float | None = flag(None, "In the heads of a new parser.")
    license: str = flag("other", "The Hub's id of the card's licence. It cannot drop the base model's terms.")
    overwrite_output_dir: bool = flag(False, "Start afresh, and replace the checkpoints and the model in output_dir.")

    def __post_init__(self) -> None:
        self.license = checked_license(self.license)


def train_parser(recipe: ParserRecipe, arguments: TrainingArguments) -> dict[str, float]:
    """Train, tune on the validation files, save to `arguments.output_dir`, and return the validation scores.

    A new parser that is trained with LoRA is also saved as an update of its encoder, in the folder "update".
    """
    if recipe.encoder and recipe.parser:
        raise InputError("Give an encoder for a new parser, or a parser to fine-tune, but not both.")
    if not 0 <= recipe.exemplar_share <= 1:
        raise InputError(f"exemplar_share must be from 0 to 1, not {recipe.exemplar_share}.")
    if recipe.encoder_layers is not None and recipe.encoder_layers < 1:
        raise InputError(f"encoder_layers must be at least 1, not {recipe.encoder_layers}.")
    repository = start_run(arguments)
    with arguments.main_process_first(desc="converting FrameNet"):
        converted = framenet_files(recipe.framenet_dir) if recipe.framenet_dir else {}
    framenet = {part: [file] for part, file in converted.items()}
    started = None if recipe.encoder else FrameParser.from_pretrained(recipe.parser, device="cpu")
    lexicon = started.lexicon if started else Lexicon.load()
    exemplars = _examples([*recipe.exemplar_files, *framenet.get("exemplars", ())], Source.EXEMPLAR, lexicon)
    examples = [
        *_examples([*recipe.train_files, *framenet.get("train", ())], Source.FULL_TEXT, lexicon) * recipe.train_repeats,
        *random.Random(arguments.seed).sample(exemplars, round(recipe.exemplar_share * len(exemplars))),
        *_examples(recipe.treebank_files, Source.TREEBANK, lexicon) * recipe.treebank_repeats,
    ]
    if not examples:
        raise InputError("There is nothing to learn from. Give framenet_dir, or files that hold annotations.")
    dev = list(_read([*recipe.validation_files, *framenet.get("dev", ())], lexicon))
    treebank_dev = list(_read(recipe.treebank_validation_files, lexicon))

    parser = started or _new_parser(recipe, lexicon, examples)
    if parser.events:
        logger.warning("Events do not fit a changed encoder, so the new parser has none. --event_files trains them.")
        parser.events = None
    network, start = parser.network, recipe.encoder or recipe.parser or "parser"
    license = derived_license(start, network.config, recipe.license)
    is_update = recipe.encoder and recipe.lora_rank
    base = {name: weight.clone() for name, weight in base_weights(network.encoder).items()} if is_update else {}
    if recipe.lora_rank:
        add_adapters(network.encoder, recipe.lora_rank)
    batches = TrainingBatches(
        examples, parser.inputs, network.config, batch_words=recipe.batch_words, seed=arguments.seed
    )
    optimizer = _optimizer(network.to(arguments.device), recipe, arguments)
    trainer = batch_trainer(ParserLoss(network), batches, arguments, optimizer)
    train_or_resume(trainer, recipe)
    if not trainer.is_world_process_zero():
        return {}

    network.eval()
    if dev:
        tune(parser, dev)
    frames = score_frames(parser, dev) if dev else {}
    syntax = score_syntax(parser, treebank_dev) if treebank_dev else {}
    merge_adapters(network)
    with writing_model(Path(arguments.output_dir)) as partial:
        if is_update:
            save_update(network, partial / "update", base=base, base_name=start, rank=recipe.lora_rank)
        parser.save_pretrained(partial)
        (partial / "eval_results.json").write_text(json.dumps(frames | syntax, indent=2) + "\n")
    trained = [example.annotation for example in examples]
    facts = run_facts(start, arguments, recipe, training_rows=len(set(map(id, trained))))
    facts.license, facts.results = (
        license,
        card_results(frames, dev, trained) + card_results(syntax, treebank_dev, trained),
    )
    finish_folder(arguments.output_dir, facts, repository, arguments.device)
    return frames | syntax


def _read(files: Iterable[str | Path], lexicon: Lexicon) -> Iterator[Annotation]:
    """Read annotations, and refuse a frame or role that the lexicon lacks."""

    def with_known_names(record: Any) -> Annotation:
        annotation = read_record(record)
        for frame in annotation.frames:
            frame_id = lexicon.frame_id(frame.frame)
            for element in frame.elements:
                lexicon.role_id(frame_id, element.role)
        return annotation

    return (annotation for file in files for annotation in read_records(file, with_known_names))


def _examples(files: Iterable[str | Path], source: Source, lexicon: Lexicon) -> list[Example]:
    """Read examples, split into sentences for even batches unless a frame or arc joins two of them."""
    examples = []
    for annotation in _read(files, lexicon):
        parts = list(sentence_annotations(annotation)) if len(annotation.sentences) > 1 else []
        examples += parts if parts and len(parts) == len(annotation.sentences) else [annotation]
    return [Example(annotation, source) for annotation in examples if annotation.text.strip()]


def _new_parser(recipe: ParserRecipe, lexicon: Lexicon, examples: Sequence[Example]) -> FrameParser:
    encoder = load_encoder(str(recipe.encoder), recipe.encoder_layers)
    settings = _syntax_labels({id(example.annotation): example.annotation for example in examples}.values())
    if recipe.dropout is not None:
        settings["dropout"] = recipe.dropout
    network = untrained_network(encoder.config, lexicon, definition_table(), **settings)
    network.encoder.load_state_dict(encoder.state_dict())
    return FrameParser(network, encoder_tokenizer(str(recipe.encoder)), lexicon)


def _syntax_labels(annotations: Iterable[Annotation]) -> dict[str, Any]:
    """Return the config fields that list the treebank's labels, tags and lemma rules."""
    words = [(a.text[word.start : word.end], word) for a in annotations for word in a.words if word.dep]
    if not words:
        return {}
    rules = Counter(lemma_rule(form, word.lemma) for form, word in words if word.lemma)
    common = {rule for rule, count in rules.items() if count >= _RAREST_LEMMA_RULE} | {(False, "", "")}
    return {
        "dependency_labels": sorted({str(word.dep) for _, word in words} | {"root", "dep"}),
        "parts_of_speech": sorted({word.pos or "X" for _, word in words}),
        "lemma_rules": [list(rule) for rule in sorted(common)],
    }


def _optimizer(network: ParserNetwork, recipe: ParserRecipe, arguments: TrainingArguments) -> torch.optim.Optimizer:
    """Build the optimizer that --optim names, with a learning rate of its own for the encoder."""
    rate, encoder_rate = arguments.learning_rate, recipe.encoder_learning_rate
    if encoder_rate is None:
        encoder_rate = rate if recipe.lora_rank else rate / 10
    # An encoder's own biases and norms are not low-rank updates, and need the gentler rate.
    bias_rate = rate / 10 if encoder_rate else 0.0
    trainable = [(name, weight) for name, weight in network.named_parameters() if weight.requires_grad]
    groups = [
        {
            "params": [
                w for name, w in trainable if name.startswith("encoder.") == in_encoder and (w.ndim > 1) == decays
            ],
            "lr": (encoder_rate if decays else bias_rate) if in_encoder else rate,
            "weight_decay": arguments.weight_decay * decays,
        }
        for in_encoder in (False, True)
        for decays in (True, False)
    ]
    try:
        optimizer_class, options = Trainer.get_optimizer_cls_and_kwargs(arguments)
    except (ImportError, ValueError) as error:
        raise InputError(f"Cannot train a parser with --optim {arguments.optim.value}: {error}") from None
    return optimizer_class(groups, **options)
