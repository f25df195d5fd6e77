"""Trains a parser on any mix of frames, syntax, events and plain text, and saves it."""

import json
import logging
from copy import copy
from dataclasses import replace
from pathlib import Path
from textwrap import shorten
from typing import Any

import torch
from pytorch_optimizer import SOAP
from transformers import Trainer, TrainingArguments

from frame_parsing.frame_parser import FrameParser
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.parser_updates import base_weights
from framesem.hub.licenses import derived_license
from framesem.meanings.lexicon_files import read_lexicon
from framesem.training.common.adapters import add_adapters
from framesem.training.common.checkpoints import train_or_resume
from framesem.training.common.publishing import finish_folder, run_facts
from framesem.training.parsing.batches import TrainingBatches
from framesem.training.parsing.corpus import Corpus, read_corpus
from framesem.training.parsing.event_scoring import score_events
from framesem.training.parsing.loss import ParserLoss
from framesem.training.parsing.own_frames import freeze_all_but_own_frames, with_doubted_units
from framesem.training.parsing.recipe import ParserRecipe
from framesem.training.parsing.scoring import score_frames, score_syntax
from framesem.training.parsing.starting import checked_teacher, new_parser, reshaped
from framesem.training.parsing.trainer import batch_trainer, card_results, start_run
from framesem.training.parsing.tuning import tune
from modeling_frames.errors import InputError
from modeling_frames.weight_updates import save_update
from modeling_frames.writing import writing_model

logger = logging.getLogger(__name__)

# The share of events that may have an unknown roleset.
_SLIPS = 0.01
# Preconditioning the wide side of a feed-forward layer, or the rows of a table, would cost more than it saves.
_SOAP_OPTIONS: dict[str, Any] = {"max_precondition_dim": 512, "precondition_frequency": 25}


def train_parser(recipe: ParserRecipe, arguments: TrainingArguments) -> dict[str, float]:
    """Train, tune on the validation files, save to `arguments.output_dir`, and return the validation scores.

    A new parser that is trained with LoRA is also saved as an update of its encoder, in the folder "update".
    """
    recipe.check()
    repository = start_run(arguments)
    own = read_lexicon(recipe.lexicon)
    started = None if recipe.encoder else FrameParser.from_pretrained(recipe.parser, device="cpu")
    teacher = FrameParser.from_pretrained(recipe.teacher, device="cpu") if recipe.teacher else None
    known = started or teacher
    with arguments.main_process_first(desc="converting FrameNet"):
        corpus = read_corpus(recipe, known.lexicon if known else Lexicon.load(), arguments.seed, own)
    parser = reshaped(
        started or new_parser(str(recipe.encoder), recipe.encoder_layers, known or corpus), recipe, corpus
    ).with_lexicon(own)
    _check_rolesets(parser, corpus)
    network, start = parser.network, recipe.encoder or recipe.parser or "parser"
    license = derived_license(start, network.config, recipe.license)
    is_update = (
        recipe.encoder and recipe.lora_rank and not (own or parser.lexicon.own_frames or recipe.intermediate_size)
    )
    base = {name: weight.clone() for name, weight in base_weights(network.encoder).items()} if is_update else {}

    if recipe.teacher_encoder:
        teacher = train_teacher(parser, corpus, recipe, arguments)
    elif teacher := started if recipe.learns_from_its_start else teacher:
        teacher = teacher.with_lexicon([entry for entry in own if teacher.rolesets or not entry.is_roleset])
    fit(parser, teacher, corpus, recipe, arguments)
    parser = with_doubted_units(parser, corpus.annotations())
    if arguments.process_index:
        return {}

    if corpus.frame_dev:
        tune(parser, corpus.frame_dev)
    scorers = (score_frames, corpus.frame_dev), (score_syntax, corpus.treebank_dev), (score_events, corpus.event_dev)
    scored = [(score(parser, dev), dev) for score, dev in scorers if dev]
    scores = {name: value for some, _ in scored for name, value in some.items()}
    with writing_model(Path(arguments.output_dir)) as partial:
        if is_update:
            save_update(network, partial / "update", base=base, base_name=start, rank=recipe.lora_rank)
            if parser.rolesets:
                parser.rolesets.save(partial / "update")
        parser.save_pretrained(partial)
        (partial / "eval_results.json").write_text(json.dumps(scores, indent=2) + "\n")
    trained = corpus.annotations()
    facts = run_facts(start, arguments, recipe, training_rows=len(trained) + len(corpus.plain))
    facts.license, facts.results = license, [row for some, dev in scored for row in card_results(some, dev, trained)]
    finish_folder(arguments.output_dir, facts, repository, arguments.device)
    return scores


def train_teacher(
    student: FrameParser, corpus: Corpus, recipe: ParserRecipe, arguments: TrainingArguments
) -> FrameParser:
    """Train a parser with the student's labels on `recipe.teacher_encoder`, and save it in teacher/parser."""
    teacher = new_parser(str(recipe.teacher_encoder), None, student)
    # A mismatch is refused now, and not after the training.
    checked_teacher(teacher, student).requires_grad_(True)
    recipe = replace(recipe, lora_rank=0, freeze_embeddings=False, encoder_learning_rate=recipe.teacher_learning_rate)
    arguments = copy(arguments)
    arguments.output_dir = str(Path(arguments.output_dir, "teacher"))
    arguments.max_steps, arguments.resume_from_checkpoint = recipe.teacher_steps, None
    fit(teacher, None, corpus, recipe, arguments)
    if arguments.should_save:
        teacher.save_pretrained(Path(arguments.output_dir, "parser"))
    return teacher


def fit(
    parser: FrameParser, teacher: FrameParser | None, corpus: Corpus, recipe: ParserRecipe, arguments: TrainingArguments
) -> None:
    """Train `parser` in place: on the gold labels where there are some, and on the teacher's everywhere else."""
    network, adapted = parser.network, None
    if recipe.own_frames_only:
        if arguments.weight_decay:
            raise InputError("Weight decay would change FrameNet's frames too, so own_frames_only takes none.")
        freeze_all_but_own_frames(parser)
    elif recipe.encoder_learning_rate == 0:
        for shared in (network.encoder, network.shape, network.norm):
            shared.requires_grad_(False)
    elif recipe.lora_rank:
        adapted = add_adapters(network.encoder, recipe.lora_rank)
    if recipe.freeze_embeddings:
        network.encoder.get_input_embeddings().requires_grad_(False)
    if network.entity_head:
        # It is trained apart, on whole documents.
        network.entity_head.requires_grad_(False)
    frozen = checked_teacher(teacher, parser).to(arguments.device) if teacher else None
    batches = TrainingBatches(
        corpus.labelled + (corpus.plain if teacher else []),
        parser,
        is_taught=teacher is not None,
        batch_words=recipe.batch_words,
        seed=arguments.seed,
    )
    loss = ParserLoss(parser, frozen, shares_states=recipe.learns_from_its_start).to(arguments.device)
    trainer = batch_trainer(loss, batches, arguments, _optimizer(loss, recipe, arguments))
    train_or_resume(trainer, recipe)
    if adapted:
        adapted.merge_and_unload()
    network.eval()


def _check_rolesets(parser: FrameParser, corpus: Corpus) -> None:
    """Refuse examples whose rolesets the parser lacks. A rare slip, as PropBank's own corpus has, gets a warning."""
    used = [event.roleset for annotation in corpus.annotations() for event in annotation.events if event.roleset]
    if unknown := [name for name in used if not parser.rolesets or name not in parser.rolesets.ids]:
        names = shorten(", ".join(dict.fromkeys(unknown)), 80)
        fault = f"The parser lacks the rolesets of {len(unknown)} events ({names}). Define them in --lexicon."
        if len(unknown) > _SLIPS * len(used):
            raise InputError(fault)
        logger.warning("%s Until then, only their arguments are learned.", fault)


def _optimizer(loss: ParserLoss, recipe: ParserRecipe, arguments: TrainingArguments) -> torch.optim.Optimizer:
    """Build the optimizer that the flags name, with a learning rate of its own for the encoder."""
    rate, encoder_rate = arguments.learning_rate, recipe.encoder_learning_rate
    if encoder_rate is None:
        encoder_rate = rate if recipe.lora_rank else rate / 10
    trainable = [(name, weight) for name, weight in loss.named_parameters() if weight.requires_grad]
    groups = [
        {
            "params": [w for name, w in trainable if (".encoder." in name) == in_encoder and (w.ndim > 1) == decays],
            # An encoder's own biases and norms are not low-rank updates, and need the gentler rate.
            "lr": (encoder_rate if decays or not recipe.lora_rank else rate / 10) if in_encoder else rate,
            "weight_decay": arguments.weight_decay * decays,
        }
        for in_encoder in (False, True)
        for decays in (True, False)
    ]
    if recipe.soap:
        return SOAP(groups, betas=(arguments.adam_beta1, arguments.adam_beta2), **_SOAP_OPTIONS)
    try:
        optimizer_class, options = Trainer.get_optimizer_cls_and_kwargs(arguments)
    except (ImportError, ValueError) as error:
        raise InputError(f"Cannot train a parser with --optim {arguments.optim.value}: {error}") from None
    return optimizer_class(groups, **options)
