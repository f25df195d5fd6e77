"""Training a parser's events layer. Its encoder and its other heads stay as they are."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import TrainingArguments

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.events.event_layer import EventLayer
from frame_parsing.events.event_network import EventConfig, EventNetwork
from frame_parsing.frame_parser import FrameParser
from frame_parsing.lexicon.rolesets import Rolesets
from frame_parsing.text.text_alignment import skeleton
from framesem.hub.licenses import derived_license
from framesem.scripts import flag
from framesem.training.common.checkpoints import train_or_resume
from framesem.training.common.publishing import finish_folder, run_facts
from framesem.training.events.batches import EventBatches, encode_examples
from framesem.training.events.loss import EventLoss
from framesem.training.events.propbank import read_events, read_frame_files, with_light_verbs
from framesem.training.events.scoring import score_events
from framesem.training.parsing.trainer import batch_trainer, card_results, start_run
from framesem.training.parsing.training import ParserRecipe
from modeling_frames.errors import InputError
from modeling_frames.writing import writing_model


@dataclass
class EventRecipe:
    """The events layer's data. Files hold annotations, or PropBank as benchmarks/README.md rebuilds it."""

    event_files: list[str] = flag([], "Train the events layer, and nothing else, on texts with every event marked.")
    event_validation_files: list[str] = flag([], "Like event_files; for scores.")
    event_test_files: list[str] = flag([], "Like event_files; examples that repeat their sentences are left out.")
    propbank_frames_dir: str | None = flag(None, "Start a new layer, with the rolesets and examples in this folder.")
    longest_example: int = flag(25, "Leave out the rolesets' examples that have more words.")
    event_batch_positions: int = flag(2400, "A batch's words, each counted once and again for each predicate near it.")


def train_events(recipe: ParserRecipe, events: EventRecipe, arguments: TrainingArguments) -> dict[str, float]:
    """Train the events of `recipe.parser`, save the whole parser to `arguments.output_dir`, and return its scores."""
    if recipe.encoder or recipe.framenet_dir or recipe.train_files or recipe.exemplar_files or recipe.treebank_files:
        raise InputError("Events are learned on a finished parser. Train that first, then name it with --parser.")
    sentences, dev = read_events(events.event_files), read_events(events.event_validation_files)
    if not any(annotation.events for annotation in sentences):
        raise InputError("There is nothing to learn from. Give event_files that hold events.")
    repository = start_run(arguments)
    parser = FrameParser.from_pretrained(recipe.parser, device=arguments.device)
    start = recipe.parser or "parser"
    license = derived_license(start, parser.network.config, recipe.license)
    examples: list[Annotation] = []
    if events.propbank_frames_dir:
        rolesets, examples = read_frame_files(events.propbank_frames_dir, parser.lexicon)
        examples = [example for example in examples if len(example.text.split()) <= events.longest_example]
        examples = _not_in([*dev, *read_events(events.event_test_files)], examples)
        layer = _new_layer(parser, with_light_verbs(rolesets, sentences))
    else:
        layer = parser.events or _new_layer(parser, Rolesets.load())
    with torch.autocast(arguments.device.type, torch.bfloat16, enabled=arguments.bf16):
        encoded = encode_examples(parser, layer.inputs, sentences, are_complete=True)
        encoded += encode_examples(parser, layer.inputs, examples, are_complete=False)
    batches = EventBatches(encoded, layer.inputs, positions=events.event_batch_positions, seed=arguments.seed)
    trainer = batch_trainer(EventLoss(layer.network), batches, arguments)
    train_or_resume(trainer, recipe, events)
    if not trainer.is_world_process_zero():
        return {}

    # The scores are those of the weights as they are stored.
    parser.events = EventLayer(layer.network.half().to(parser.network.device, torch.float32), layer.rolesets)
    scores = score_events(parser, dev) if dev else {}
    with writing_model(Path(arguments.output_dir)) as partial:
        parser.save_pretrained(partial)
        (partial / "eval_results.json").write_text(json.dumps(scores, indent=2) + "\n")
    facts = run_facts(start, arguments, events, training_rows=len(sentences) + len(examples))
    facts.license, facts.results = license, card_results(scores, dev, sentences)
    finish_folder(arguments.output_dir, facts, repository, arguments.device)
    return scores


def _not_in(held_out: Sequence[Annotation], examples: Sequence[Annotation]) -> list[Annotation]:
    """Return the examples that are no part of a held-out sentence, however they are tokenised."""
    held = "\n".join(skeleton(annotation.text).lower() for annotation in held_out)
    return [example for example in examples if skeleton(example.text).lower() not in held]


def _new_layer(parser: FrameParser, rolesets: Rolesets) -> EventLayer:
    config = parser.network.config
    if not config.dependency_labels:
        raise InputError("Events build on syntax, and this parser was trained without a treebank.")
    sizes = config.encoder_config.hidden_size, config.dependency_labels, config.parts_of_speech, len(rolesets.all)
    return EventLayer(EventNetwork(EventConfig(*sizes)), rolesets)
