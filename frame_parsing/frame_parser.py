"""The parser's public class: load it, give it texts, get annotations."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from numbers import Real
from pathlib import Path
from typing import Any, Literal, overload

import torch
from tokenizers import Tokenizer
from transformers.utils import PushToHubMixin

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.stored_records import read_layers
from frame_parsing.decoding.parser_text import ParsedText
from frame_parsing.decoding.window_encoder import WindowEncoder
from frame_parsing.entities.entity_linking import find_entities
from frame_parsing.events.event_inputs import EventInputs
from frame_parsing.events.event_pass import write_events
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.rolesets import Rolesets
from frame_parsing.network.parser_inputs import ParserInputs
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.parser_storage import load_parser, save_loader, save_parser
from frame_parsing.records import FRAMES_AND_SYNTAX
from frame_parsing.text.limits import check_text
from modeling_frames.backbones import longest_input
from modeling_frames.errors import InputError, located

GivenTargets = Sequence[Mapping[str, Any]]
Layers = str | Iterable[str] | None

# The number of batches whose windows are sorted by length together.
_SORTED_BATCHES = 32
_SORTED_TEXTS = 16_384


class FrameParser(PushToHubMixin):
    """Finds the FrameNet frames, PropBank events, Universal Dependencies syntax and entities of English text."""

    def __init__(
        self, network: ParserNetwork, tokenizer: Tokenizer, lexicon: Lexicon, rolesets: Rolesets | None = None
    ) -> None:
        self.network = network.eval()
        self.tokenizer = tokenizer
        self.lexicon = lexicon
        self.rolesets = rolesets
        encoder = network.config.encoder_config
        self.inputs = ParserInputs(
            tokenizer, lexicon, pad_id=encoder.pad_token_id or 0, longest_input=longest_input(encoder)
        )
        labels, tags = network.config.dependency_labels, network.config.parts_of_speech
        self._event_inputs = EventInputs(rolesets, labels, tags) if rolesets else None
        self._encoder = WindowEncoder(network, self.inputs)

    @classmethod
    def from_pretrained(
        cls,
        name_or_path: str | os.PathLike[str] | None = None,
        *,
        device: str | int | torch.device | None = None,
        dtype: torch.dtype | Literal["auto"] = "auto",
        lexicon: Any = None,
        **hub_options: Any,
    ) -> "FrameParser":
        """Load the bundled parser, or the one in a folder or Hub repository, which may be a saved model's.

        The default `device` is the GPU, if there is one, and the default `dtype` is float32.
        `lexicon` is a file of your own frames; see `with_lexicon`.
        `hub_options` are `revision`, `token`, `cache_dir` and the like.
        """
        if device is None:
            device = "cuda" if torch.cuda.is_available() else "cpu"
        parser = cls(*load_parser(name_or_path, **hub_options)).with_lexicon(lexicon, **hub_options)
        return parser.to(device, None if dtype == "auto" else dtype)

    def with_lexicon(self, lexicon: Any, **hub_options: Any) -> "FrameParser":
        """Return a parser that also has the frames, words and rolesets of a file. docs/own-frames.md describes it."""
        if not lexicon:
            return self
        try:
            from framesem.meanings.own_frames import extended_parser
        except ModuleNotFoundError:
            raise InputError("To add a lexicon to a parser, install framesem.") from None
        return extended_parser(self, lexicon, **hub_options)

    def save_pretrained(self, folder: str | os.PathLike[str], max_shard_size: object = None) -> None:
        """Write the whole parser, with its encoder, its lexicon and the code that loads it without framesem.

        It is never sharded, whatever `max_shard_size` a `push_to_hub` passes on.
        """
        save_parser(self.network, self.tokenizer, self.lexicon, self.rolesets, Path(folder))
        save_loader(Path(folder))

    def to(
        self, device: str | int | torch.device | torch.dtype | None = None, dtype: torch.dtype | None = None
    ) -> "FrameParser":
        """Move the parser to a device, a precision or both, in place, as `torch.nn.Module.to` does."""
        if isinstance(device, torch.dtype):
            device, dtype = None, device
        # Summing over spans takes double precision, which Apple's GPUs lack.
        if device is not None and torch.device(device).type == "mps":
            device = "cpu"
        self.network.to(device=device, dtype=dtype)
        return self

    def require_events(self) -> EventInputs:
        """Return the builder of the events head's inputs, or raise an `InputError` that says how to get the head."""
        if self._event_inputs is None:
            raise InputError("This parser has no events layer. The bundled one has, and docs/events.md trains one.")
        return self._event_inputs

    def __reduce__(self) -> tuple[type, tuple[ParserNetwork, Tokenizer, Lexicon, Rolesets | None]]:
        # Without the caches of words, which cannot be pickled.
        return type(self), (self.network, self.tokenizer, self.lexicon, self.rolesets)

    @property
    def layers(self) -> tuple[str, ...]:
        """The layers that this parser can find."""
        optional = {"events": self.rolesets, "entities": self.network.entity_head}
        return FRAMES_AND_SYNTAX + tuple(layer for layer, part in optional.items() if part)

    @overload
    def parse(  # type: ignore[overload-overlap]
        self,
        texts: str,
        *,
        targets: GivenTargets | None = ...,
        layers: Layers = ...,
        min_score: float = ...,
        sentence_per_line: bool = ...,
    ) -> Annotation: ...

    @overload
    def parse(
        self,
        texts: Iterable[str],
        *,
        targets: Sequence[GivenTargets | None] | None = ...,
        layers: Layers = ...,
        min_score: float = ...,
        sentence_per_line: bool = ...,
    ) -> list[Annotation]: ...

    def parse(
        self,
        texts: Any,
        *,
        targets: Any = None,
        layers: Layers = None,
        min_score: float = 0.0,
        sentence_per_line: bool = False,
    ) -> Any:
        """Return an `Annotation` for each text, in order; or for a single string, its `Annotation`.

        Args:
            texts: Raw text of any number of sentences, each text up to 1,000,000 characters. None and NaN, as in
                a table's empty cell, give an empty annotation.
            targets: For each text, the targets to use instead of finding them, as in
                `[{"target": [[5, 10]], "frame": "Choosing"}]`. "frame" and "lexical_unit" are optional.
                The frames come back in the same order. None in place of a list lets the parser find that text's.
            layers: Which of "frames", "syntax", "events" and "entities" to find. The default is all that it has.
            min_score: Leave out the frames, events and roles that score less.
            sentence_per_line: Each line is one sentence already, and is not split further.
        """
        if isinstance(texts, str) or _is_empty_cell(texts):
            return next(self._parse([(texts, targets)], layers, min_score, sentence_per_line))
        texts = list(texts)
        if targets is not None and len(targets) != len(texts):
            raise InputError(f"There are {len(texts)} texts but {len(targets)} lists of targets. Give one for each.")
        return list(
            self._parse(zip(texts, targets or repeat(None), strict=False), layers, min_score, sentence_per_line)
        )

    def parse_stream(
        self, texts: Iterable[str], *, layers: Layers = None, min_score: float = 0.0, sentence_per_line: bool = False
    ) -> Iterator[Annotation]:
        """Parse like `parse`, but read and yield as it goes, so that memory does not grow with the input."""
        return self._parse(
            zip([texts] if isinstance(texts, str) else texts, repeat(None)), layers, min_score, sentence_per_line
        )

    def _parse(
        self,
        texts: Iterable[tuple[Any, GivenTargets | None]],
        layers: Layers,
        min_score: float,
        sentence_per_line: bool,
    ) -> Iterator[Annotation]:
        if not 0 <= min_score <= 1:
            raise InputError(f"The minimum score must be from 0 to 1, not {min_score}.")
        layers = self.layers if layers is None else read_layers(layers)
        if "events" in layers:
            self.require_events()
        if "entities" in layers and "entities" not in self.layers:
            raise InputError("This parser has no entities layer. The bundled one has.")
        waiting: list[ParsedText] = []
        word_count = 0
        for number, (given, targets) in enumerate(texts, 1):
            text = "" if _is_empty_cell(given) else given
            check_text(text, f"Text {number}")
            with located(f"Text {number}"):
                waiting.append(ParsedText(text, self.inputs, targets=targets, sentence_per_line=sentence_per_line))
            word_count += sum(len(window.words) for window in waiting[-1].windows)
            if word_count >= _SORTED_BATCHES * self._encoder.batch_words or len(waiting) >= _SORTED_TEXTS:
                yield from self._finish(waiting, layers, min_score)
                waiting, word_count = [], 0
        yield from self._finish(waiting, layers, min_score)

    @torch.inference_mode()
    def _finish(self, texts: list[ParsedText], layers: tuple[str, ...], min_score: float) -> list[Annotation]:
        for encoded in self._encoder.encode(window for text in texts for window in text.windows):
            if "frames" in layers:
                encoded.write_frames(min_score, with_heads="syntax" in layers)
            if "events" in layers:
                write_events(self.network, self.require_events(), encoded.windows, encoded.states, min_score)
            if "entities" in layers:
                encoded.keep_states()
        if "entities" not in layers:
            return [text.annotation(layers) for text in texts]
        parsed = [text.annotation((*layers, "syntax")) for text in texts]
        found = find_entities(self.network, self.inputs, parsed, [text.states() for text in texts])
        return [
            replace(annotation, words=annotation.words if "syntax" in layers else (), layers=layers, entities=entities)
            for annotation, entities in zip(parsed, found, strict=True)
        ]


def _is_empty_cell(text: object) -> bool:
    """Whether a value is None, NaN or pandas' NA. The last is told by name, since pandas may not be installed."""
    return text is None or (isinstance(text, Real) and math.isnan(text)) or type(text).__name__ == "NAType"
