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
from torch import Tensor
from transformers import Trainer, TrainingArguments, set_seed

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.annotation_parts import sentence_annotations
from frame_parsing.formats.annotation_files import read_record, read_records
from frame_parsing.frame_parser import FrameParser
from frame_parsing.lexicon.definitions import definition_table
from frame_parsing.lexicon.lemmas import lemma_rule
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.network.parser_untrained import untrained_network
from frame_parsing.parser_storage import find_parser
from frame_parsing.parser_updates import base_weights, encoder_tokenizer, load_encoder
from framesem.hub.licenses import checked_license, derived_license
from framesem.scripts import flag
from framesem.training.common.adapters import add_adapters, merge_adapters, unmerge_factors
from framesem.training.common.checkpoints import train_or_resume
from framesem.training.common.devices import use_one_device
from framesem.training.common.publishing import finish_folder, parser_facts, reserve_repository
from framesem.training.common.whole_batches import batch_trainer, check_batch_flags
from framesem.training.parsing.batches import Example, Source, TrainingBatches
from framesem.training.parsing.loss import ParserLoss
from framesem.training.parsing.nltk_corpus import framenet_files
from framesem.training.parsing.scoring import score_frames, score_syntax
from framesem.training.parsing.tuning import tune
from modeling_frames.errors import InputError
from modeling_frames.hub_files import UPDATE_NAME
from modeling_frames.weight_updates import Update, save_update
from modeling_frames.writing import writing_model

logger = logging.getLogger(__name__)

_RAREST_LEMMA_RULE = 3


@dataclass
class ParserRecipe:
    """What a parser starts from and learns from. Files may be in any format that `read_annotations` reads."""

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

    With LoRA, a new parser, or one that was an update of the same rank, is also saved as one, in "update".
    """
    if recipe.encoder and recipe.parser:
        raise InputError("Give an encoder for a new parser, or a parser to fine-tune, but not both.")
    if not 0 <= recipe.exemplar_share <= 1:
        raise InputError(f"exemplar_share must be from 0 to 1, not {recipe.exemplar_share}.")
    check_batch_flags(arguments)
    repository = reserve_repository(arguments)
    use_one_device(arguments)
    set_seed(arguments.seed)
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
    base_name, base = _add_adapters(network, recipe)
    batches = TrainingBatches(
        examples, parser.inputs, network.config, batch_words=recipe.batch_words, seed=arguments.seed
    )
    encoder_rate = recipe.encoder_learning_rate or arguments.learning_rate / (1 if recipe.lora_rank else 10)
    optimizer = _optimizer(network.to(arguments.device), encoder_rate, arguments)
    trainer = batch_trainer(ParserLoss(network), batches, arguments, optimizer)
    train_or_resume(trainer, recipe)
    if not trainer.is_world_process_zero():
        return {}

    network.eval()
    if dev:
        tune(parser, dev)
    scores = (score_frames(parser, dev) if dev else {}) | (score_syntax(parser, treebank_dev) if treebank_dev else {})
    output = Path(arguments.output_dir)
    merge_adapters(network)
    with writing_model(output) as partial:
        if base_name:
            save_update(network, partial / "update", base=base, base_name=base_name, rank=recipe.lora_rank)
        parser.save_pretrained(partial)
        (partial / "eval_results.json").write_text(json.dumps(scores, indent=2) + "\n")
    finish_folder(arguments, parser_facts(start, arguments, recipe, license, scores), repository)
    return scores


def _read(files: Iterable[str | Path], lexicon: Lexicon) -> Iterator[Annotation]:
    def with_known_names(record: Any) -> Annotation:
        annotation = read_record(record)
        for frame in annotation.frames:
            frame_id = lexicon.frame_id(frame.frame)
            for element in frame.elements:
                lexicon.role_id(frame_id, element.role)
        return annotation

    return (annotation for file in files for annotation in read_records(file, with_known_names))


def _examples(files: Iterable[str | Path], source: Source, lexicon: Lexicon) -> list[Example]:
    """Long texts are taken apart so that batches can be even, unless a frame or arc joins two sentences."""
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


def _add_adapters(network: ParserNetwork, recipe: ParserRecipe) -> tuple[str | None, dict[str, Tensor]]:
    """Returns the encoder that the result can be stored as an update over, if there is one, and its weights."""
    if not recipe.lora_rank:
        return None, {}
    base = {name: weight.clone() for name, weight in base_weights(network.encoder).items()} if recipe.encoder else {}
    add_adapters(network.encoder, recipe.lora_rank)
    if recipe.encoder:
        return recipe.encoder, base
    if not (stored := find_parser(recipe.parser) / UPDATE_NAME).exists():
        return None, {}
    update = Update(stored)
    if {len(down) for _, down in update.factors().values()} != {recipe.lora_rank}:
        return None, {}
    layers = network.config.encoder_config.num_hidden_layers
    base = base_weights(load_encoder(update.base_name, layers, **update.base_options({})))
    unmerge_factors(network, update.factors(), base)
    return update.base_name, base


def _syntax_labels(annotations: Iterable[Annotation]) -> dict[str, Any]:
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


def _optimizer(network: ParserNetwork, encoder_rate: float, arguments: TrainingArguments) -> torch.optim.Optimizer:
    trainable = [(name, weight) for name, weight in network.named_parameters() if weight.requires_grad]
    groups = [
        {
            "params": [
                w for name, w in trainable if name.startswith("encoder.") == in_encoder and (w.ndim > 1) == decays
            ],
            # An encoder's own biases and norms are not low-rank updates, and need the gentler rate.
            "lr": (encoder_rate if decays else arguments.learning_rate / 10) if in_encoder else arguments.learning_rate,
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
