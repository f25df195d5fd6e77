"""`FrameProcessor`: a tokenizer, a frame parser and the features made from both, saved and loaded as one."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, BatchFeature, PreTrainedModel, PreTrainedTokenizerBase, ProcessorMixin

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.frame_parser import FrameParser
from frame_parsing.parser_storage import PARSER_FOLDER, save_parser
from frame_parsing.records import FRAMES_AND_SYNTAX, SENTENCE_LAYERS
from modeling_frames.backbones import longest_input
from modeling_frames.errors import InputError, check_version
from modeling_frames.hub_files import fetch, hub_options_in, load_tokenizer, quiet_loading
from modeling_frames.pretrained import DefinitionVectors
from modeling_frames.remote_code import reference, save_code
from processors.annotation_cache import AnnotationCache, Text, is_one
from processors.padding import pad_nested
from processors.tokenizing import TOKENIZER_LOCK

PROCESSOR_VERSION = 1
_CONFIG_NAME = "processor_config.json"
_SETTINGS = ("encoder_decoder", "events", "lettered", "max_length", "select_evidence", "symmetric")
# Saved beside a model, a processor carries only that model's featurizer. So each is an optional import.
_FEATURIZERS = {"fmsr": "pair_features", "ssmrc": "reading_features"}


class FrameProcessor(ProcessorMixin):
    """Turns raw text, or ready annotations, into a model's inputs. It stands where a tokenizer would.

    Args:
        tokenizer: The encoder's tokenizer.
        parser: The parser. The default is the bundled one, on the CPU until `to` or a pipeline moves it.
        max_length: The most tokens in a row. The default is the tokenizer's limit.
        encoder_decoder: Whether questions are laid out for an encoder-decoder, or else for a BERT-like encoder.
        select_evidence: Of a passage that is too long, keep the sentences that bear on the question. False keeps its
            beginning.
        symmetric: Put the shorter text of a pair first, so that the order in which they come cannot matter.
        events: Also parse events and compare the texts word by word, for a model with `compare_events`,
            `compare_syntax` or `both_orders`.
        lettered: Have an encoder-decoder answer with an option's letter, and not with its words. It suits Flan-T5.
        lexicon: A file of your own frames, to add to the parser. Then call `resize_definitions` on your model.
    """

    def __init__(
        self,
        tokenizer: PreTrainedTokenizerBase,
        parser: FrameParser | None = None,
        max_length: int | None = None,
        *,
        encoder_decoder: bool = False,
        select_evidence: bool = True,
        symmetric: bool = False,
        events: bool = False,
        lettered: bool = False,
        lexicon: Any = None,
    ) -> None:
        super().__init__(tokenizer)
        self._cache = AnnotationCache((parser or FrameParser.from_pretrained(device="cpu")).with_lexicon(lexicon))
        self.events = events
        self.max_length = max_length or min(tokenizer.model_max_length, 1_000_000)
        self.encoder_decoder = encoder_decoder
        self.select_evidence = select_evidence
        self.symmetric = symmetric
        self.lettered = lettered

    @property
    def parser(self) -> FrameParser:
        return self._cache.parser

    @parser.setter
    def parser(self, parser: FrameParser) -> None:
        self._cache = AnnotationCache(parser, self.layers)

    @property
    def layers(self) -> tuple[str, ...]:
        """The annotation layers that the parser is asked for."""
        return self._cache.layers

    @property
    def events(self) -> bool:
        return "events" in self.layers

    @events.setter
    def events(self, wanted: bool) -> None:
        self._cache = AnnotationCache(self.parser, SENTENCE_LAYERS if wanted else FRAMES_AND_SYNTAX)

    @classmethod
    def from_backbone(
        cls,
        name_or_path: str | os.PathLike[str],
        *,
        parser: FrameParser | None = None,
        max_length: int | None = None,
        select_evidence: bool = True,
        symmetric: bool = False,
        events: bool = False,
        lettered: bool = False,
        lexicon: Any = None,
        **hub_options: Any,
    ) -> "FrameProcessor":
        """Make the processor for a model that is built on this encoder."""
        with quiet_loading(name_or_path):
            tokenizer = load_tokenizer(name_or_path, **hub_options | {"trust_remote_code": False})
            config = AutoConfig.from_pretrained(name_or_path, **hub_options)
        limit = min(max_length or tokenizer.model_max_length, longest_input(config))
        settings = {"select_evidence": select_evidence, "symmetric": symmetric, "events": events, "lettered": lettered}
        return cls(tokenizer, parser, limit, encoder_decoder=config.is_encoder_decoder, lexicon=lexicon, **settings)

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: str | os.PathLike[str], **options: Any) -> "FrameProcessor":
        """Load a saved processor, with its own parser. `device` and `dtype` are the parser's; see `to`."""
        source = pretrained_model_name_or_path
        hub_options = hub_options_in(options)
        if (path := fetch(source, _CONFIG_NAME, **hub_options)) is None:
            raise InputError(f"{source} holds no readable FrameProcessor (it has no {_CONFIG_NAME}).")
        try:
            settings = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"{source} holds no readable FrameProcessor ({error}).") from None
        check_version(settings.get("format_version"), PROCESSOR_VERSION, f"The processor in {source}")
        # Without it, transformers would guess the tokenizer's class and settings.
        if not fetch(source, "tokenizer_config.json", **hub_options):
            raise InputError(f"The processor in {source} lacks tokenizer_config.json.")
        tokenizer = load_tokenizer(source, trust_remote_code=False, **hub_options)
        # A pipeline passes `dtype` on as its user wrote it.
        dtype: Any = options.get("dtype")
        dtype = getattr(torch, dtype, None) if isinstance(dtype, str) else dtype
        parser = FrameParser.from_pretrained(source, device="cpu", lexicon=options.get("lexicon"), **hub_options)
        parser.to(options.get("device"), dtype)
        # sentence-transformers gives its limit as it would to a tokenizer.
        options = {"max_length": options.get("model_max_length")} | options
        settings |= {name: options[name] for name in _SETTINGS if options.get(name) is not None}
        return cls(tokenizer, parser, **{name: settings[name] for name in _SETTINGS if name in settings})

    def save_pretrained(
        self, save_directory: str | os.PathLike[str], push_to_hub: bool = False, **options: Any
    ) -> list[str]:
        folder = Path(save_directory)
        parser = self.parser
        save_parser(parser.network, parser.tokenizer, parser.lexicon, parser.rolesets, folder / PARSER_FOLDER)
        with TOKENIZER_LOCK:
            self.tokenizer.save_pretrained(folder)
        model = json.loads(config.read_bytes()) if (config := folder / "config.json").exists() else {}
        own = _FEATURIZERS.get(model.get("model_type", ""))
        save_code(folder, FrameProcessor, optional=[own] if own else _FEATURIZERS.values())
        self.to_json_file(folder / _CONFIG_NAME)
        if push_to_hub:
            self.push_to_hub(options.pop("repo_id", folder.name), **options)
        return [str(folder / _CONFIG_NAME)]

    def to(
        self, device: str | int | torch.device | torch.dtype | None = None, dtype: torch.dtype | None = None
    ) -> "FrameProcessor":
        """Move the parser to a device, a precision or both, in place. A pipeline gives it those of its model."""
        self.parser.to(device, dtype)
        return self

    def resize_definitions(self, model: PreTrainedModel) -> None:
        """Give a model a vector for each of the parser's own frames and roles, as a new token needs an embedding."""
        vectors, own = self.parser.network.definitions, self.parser.lexicon.own_rows
        framenet = vectors[sorted(set(range(len(vectors))).difference(own))]
        for table in model.modules():
            if own and isinstance(table, DefinitionVectors):
                table.extend(framenet, vectors[own])
                model.config.definition_count = len(table.weight)

    def to_dict(self) -> dict[str, Any]:
        return {
            "auto_map": {"AutoProcessor": reference(FrameProcessor)},
            "format_version": PROCESSOR_VERSION,
            "processor_class": "FrameProcessor",
            **{name: getattr(self, name) for name in _SETTINGS},
        }

    def __call__(
        self,
        text: Text | Iterable[Text] | Iterable[Iterable[Text]],
        text_pair: Text | Iterable[Text] | None = None,
        *,
        question: Text | Iterable[Text] | None = None,
        choices: Iterable[Text] | Iterable[Iterable[Text]] | None = None,
        return_tensors: str | None = None,
        max_length: int | None = None,
        truncation: bool | str = True,
        return_truncated: bool = False,
        layers: tuple[str, ...] | None = None,
        **tokenizer_options: Any,
    ) -> BatchFeature:
        """Make FMSR's inputs for a text or pair, or SS-MRC's with `question` and `choices`. Each may be a list.

        A text is a string, an `Annotation`, or an annotation's `to_dict()`. Pairs may also come as `[(a, b), ...]`.
        With `return_tensors` the rows are padded into tensors. Without it they are plain lists, as `datasets.map`
        wants, for `collate` to pad later. `return_truncated` adds "truncated", true for each row whose text was cut,
        in place of a warning. Take it out before the model sees the rest. For FMSR,
        `layers=model.config.parsed_layers` parses no more than that model reads.
        """
        if "text_kwargs" in tokenizer_options or "common_kwargs" in tokenizer_options:
            # Callers of any processor, such as sentence-transformers, group their options by medium.
            own: dict[str, Any] = {"return_tensors": return_tensors, "max_length": max_length, "truncation": truncation}
            own |= _for_text(tokenizer_options) | {"layers": layers}
            return self(text, text_pair, question=question, choices=choices, return_truncated=return_truncated, **own)
        if question is None and choices is None:
            matching = self.pair_featurizer(max_length, layers)
            features = matching.features(matching.pairs(text, text_pair), truncation, **tokenizer_options)
            features["truncated"] = list(map(any, features["truncated"]))
        elif question is None or choices is None or text_pair is not None:
            raise InputError("For reading, give text (the passage), question and choices, and no text_pair.")
        elif tokenizer_options.keys() - {"padding"} or not truncation:
            raise InputError("A passage is always fitted to max_length, and takes no other tokenizer options.")
        else:
            reading = self.question_featurizer(max_length)
            questions = reading.questions(*([part] if is_one(text) else part for part in (text, question, choices)))
            features = reading.features(questions, **tokenizer_options)
        if not return_truncated and any(features.pop("truncated")):
            cause = f"Some texts were truncated to fit {max_length or self.max_length} tokens."
            warnings.warn(f"{cause} return_truncated=True tells which.", stacklevel=2)
        if return_tensors:
            return self.pad(features, return_tensors=return_tensors)
        return BatchFeature({name: rows[0] for name, rows in features.items()} if is_one(text) else features)

    def annotate(self, texts: Iterable[Text], layers: tuple[str, ...] | None = None) -> list[Annotation]:
        """Return an annotation for each text. Recent texts are remembered, so each distinct one is parsed once."""
        return self._cache.of_layers(layers).annotate(texts)

    def pad(
        self,
        features: Mapping[str, Sequence[Any]] | Sequence[Mapping[str, Any]],
        padding: bool | str = True,
        max_length: int | None = None,
        pad_to_multiple_of: int | None = None,
        return_tensors: str = "pt",
    ) -> BatchFeature:
        """Pad rows or columns of features into a batch, as `DataCollatorWithPadding` asks a tokenizer to.

        Columns of strings or None are left out. The options apply to tokens; other features are padded to the longest.
        """
        if not isinstance(features, Mapping):
            features = {name: [row[name] for row in features] for name in features[0]}
        batch = {}
        for name, rows in features.items():
            if rows[0] is None or isinstance(rows[0], str):
                continue
            filling = (self.tokenizer.pad_token_id or 0) if name == "input_ids" else 0
            array = pad_nested(rows, filling)
            if name in self.tokenizer.model_input_names:
                length = max(array.shape[-1], (max_length or self.max_length) if padding == "max_length" else 0)
                extra = length + -length % (pad_to_multiple_of or 1) - array.shape[-1]
                array = np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, extra)], constant_values=filling)
            batch[name] = array.astype(np.float32) if array.dtype == np.float64 else array
        return BatchFeature(batch, tensor_type=return_tensors)

    def collate(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """Pad rows of features into a batch, as Trainer's `data_collator`. "label" becomes "labels"."""
        return {"labels" if name == "label" else name: tensor for name, tensor in self.pad(rows).items()}

    @property
    def model_input_names(self) -> list[str]:
        comparison = ["compared_words", "text_tokens"] if self.events else []
        return [*self.tokenizer.model_input_names, "structures", "structure_tokens", *comparison]

    def __getstate__(self) -> dict[str, Any]:
        # `datasets` caches by a hash of this, so it must not change with use.
        self.tokenizer.backend_tokenizer.no_truncation()
        self.tokenizer.backend_tokenizer.no_padding()
        return dict(vars(self))

    def pair_featurizer(self, max_length: int | None = None, layers: tuple[str, ...] | None = None) -> Any:
        try:
            from processors.pair_features import PairFeaturizer
        except ImportError:
            raise InputError("This is a reader's processor. To give it pairs, install framesem.") from None
        cache = self._cache.of_layers(layers)
        return PairFeaturizer(self.tokenizer, cache, max_length or self.max_length, self.symmetric, self.events)

    def question_featurizer(self, max_length: int | None = None) -> Any:
        try:
            from processors.reading_features import QuestionFeaturizer
        except ImportError:
            raise InputError("This is a matcher's processor. To give it questions, install framesem.") from None
        layout = max_length or self.max_length, self.encoder_decoder, self.select_evidence, self.lettered
        return QuestionFeaturizer(self.tokenizer, *layout, self._cache)


def _for_text(options: dict[str, Any]) -> dict[str, Any]:
    ungrouped = {name: value for name, value in options.items() if not name.endswith("_kwargs")}
    return options.get("common_kwargs", {}) | options.get("text_kwargs", {}) | ungrouped
