"""Builds the parser that a run starts from: a new one, or a saved one with fewer layers or other heads."""

from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

import numpy as np

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.frame_parser import FrameParser
from frame_parsing.lexicon.definitions import definition_table
from frame_parsing.lexicon.lemmas import lemma_rule
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.rolesets import Rolesets
from frame_parsing.network.parser_inputs import ParserInputs, WordBatch
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.network.parser_untrained import untrained_network
from frame_parsing.parser_updates import encoder_tokenizer, load_encoder
from frame_parsing.text.segmentation import split_words
from framesem.training.parsing.corpus import Corpus
from framesem.training.parsing.pruning import narrow_feed_forward
from framesem.training.parsing.recipe import ParserRecipe
from modeling_frames.backbones import keep_layers, layers_of
from modeling_frames.errors import InputError

_RAREST_LEMMA_RULE = 3
_SAMPLED_SENTENCES = 500
_SYNTAX_LABELS = ("dependency_labels", "parts_of_speech", "lemma_rules")


def new_parser(encoder_name: str, layers: int | None, like: FrameParser | Corpus) -> FrameParser:
    """Return an untrained parser with the labels of another parser, or with FrameNet's and those of a corpus."""
    encoder = load_encoder(encoder_name, layers)
    if isinstance(like, Corpus):
        lexicon, definitions, rolesets = Lexicon.load(), definition_table(), None
        labels = _syntax_labels(like.annotations())
    else:
        lexicon, definitions, rolesets = like.lexicon, like.network.definitions, like.rolesets
        labels = {name: getattr(like.network.config, name) for name in (*_SYNTAX_LABELS, "roleset_count")}
    network = untrained_network(encoder.config, lexicon, definitions, **labels)
    network.encoder.load_state_dict(encoder.state_dict())
    return FrameParser(network, encoder_tokenizer(encoder_name), lexicon, rolesets)


def reshaped(parser: FrameParser, recipe: ParserRecipe, corpus: Corpus) -> FrameParser:
    """Return a copy with the recipe's sizes, and a head for the corpus's events. It keeps each weight that fits."""
    old = deepcopy(parser.network)
    config, rolesets = old.config, corpus.rolesets or parser.rolesets
    if not rolesets and any(example.annotation.events for example in corpus.labelled):
        rolesets = Rolesets.load()
    if rolesets and not config.dependency_labels:
        raise InputError("Events build on syntax, and this parser has none. Train a new one with a treebank.")
    if not _same_rolesets(rolesets, parser.rolesets):
        old.event_head = None
    config.roleset_count = len(rolesets.all) if rolesets else 0
    if recipe.lstm_layers:
        config.element_lstm_layers = config.event_lstm_layers = recipe.lstm_layers

    stack = layers_of(old.encoder)
    count = min(recipe.encoder_layers or len(stack), len(stack))
    for place, kept in enumerate(np.linspace(0, len(stack) - 1, count).round()):
        stack[place] = stack[int(kept)]
    config.encoder_config = keep_layers(old.encoder, count).config
    if recipe.intermediate_size:
        narrow_feed_forward(old, recipe.intermediate_size, _sample(parser.inputs, corpus))
    if recipe.dropout is not None:
        config.dropout = recipe.dropout
        rates = [name for name, rate in vars(config.encoder_config).items() if "dropout" in name and rate]
        config.encoder_config.update(dict.fromkeys(rates, recipe.dropout / 2))

    network = ParserNetwork(config)
    shapes = {name: weight.shape for name, weight in network.state_dict().items()}
    network.load_state_dict({n: w for n, w in old.state_dict().items() if shapes.get(n) == w.shape}, strict=False)
    return FrameParser(network, parser.tokenizer, parser.lexicon, rolesets)


def checked_teacher(teacher: FrameParser, student: FrameParser) -> ParserNetwork:
    """Return the teacher's network, frozen. Both read one batch, so their tokens and labels must be the same."""
    theirs, ours = teacher.network.config, student.network.config
    for what, is_same in {
        "vocabulary": teacher.tokenizer.get_vocab() == student.tokenizer.get_vocab(),
        "lexicon": teacher.lexicon.compressed == student.lexicon.compressed,
        "labels of syntax": all(getattr(theirs, name) == getattr(ours, name) for name in _SYNTAX_LABELS),
    }.items():
        if not is_same:
            raise InputError(f"The teacher must have the same {what} as the parser that learns from it.")
    if not _same_rolesets(teacher.rolesets, student.rolesets):
        teacher.network.event_head = None
    return teacher.network.eval().requires_grad_(False)


def _sample(inputs: ParserInputs, corpus: Corpus) -> Iterator[WordBatch]:
    """Yield sentences from all over the corpus, each as a batch of its own."""
    examples = corpus.labelled + corpus.plain
    for example in examples[:: max(1, len(examples) // _SAMPLED_SENTENCES)]:
        text = example.annotation.text
        yield inputs.words([[text[start:end] for start, end in split_words(text)][: inputs.window_size]])


def _same_rolesets(one: Rolesets | None, other: Rolesets | None) -> bool:
    return one is other or (one is not None and other is not None and one.ids == other.ids)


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
