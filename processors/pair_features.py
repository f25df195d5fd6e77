"""One or two texts as the inputs of FMSR."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tokenizers import Encoding
from transformers import PreTrainedTokenizerBase

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.records import Span
from frame_parsing.text.spacing import spans_as_given
from modeling_frames.errors import InputError
from processors.annotation_cache import AnnotationCache, as_list
from processors.comparison.cast import Cast
from processors.comparison.compared_words import compared_words
from processors.structure_features import structure_features
from processors.tokenizing import TOKENIZER_LOCK, encodable

# Tokenizers keep every pairing of what overflows from two texts, so they never see much more than they can use.
_MOST_CHARACTERS_PER_TOKEN = 64


class _Tokens(NamedTuple):
    """For each token of a row: which text it is of, if any, and its span in that text as it was given."""

    sequence_ids: list[int | None]
    offsets: list[Span]

    @classmethod
    def of(cls, row: Sequence[Annotation], encoding: Encoding) -> "_Tokens":
        owners, offsets = encoding.sequence_ids, encoding.offsets
        for side, annotation in enumerate(row):
            if count := owners.count(side):
                own = slice(first := owners.index(side), first + count)
                offsets[own] = spans_as_given(annotation.text, offsets[own])
        return cls(owners, offsets)


@dataclass(frozen=True)
class PairFeaturizer:
    tokenizer: PreTrainedTokenizerBase
    cache: AnnotationCache
    max_length: int
    symmetric: bool

    def pairs(self, text: Any, text_pair: Any) -> list[list[Annotation]]:
        """The annotated texts of each row, from any form that `FrameProcessor` takes."""
        columns = [as_list(column) for column in (text, text_pair) if column is not None]
        if len(columns) == 1 and all(isinstance(row, tuple | list) and len(row) == 2 for row in columns[0]):
            columns = [list(column) for column in zip(*columns[0], strict=True)]
        if len({len(column) for column in columns}) > 1:
            raise InputError(f"There are {len(columns[0])} texts but {len(columns[1])} to pair them with.")
        if not columns or not columns[0]:
            raise InputError("There are no texts.")
        annotations, count = self.cache.annotate(item for column in columns for item in column), len(columns[0])
        return [annotations[row::count] for row in range(count)]

    def features(self, rows: Sequence[Sequence[Annotation]], truncation: bool | str, **options: Any) -> dict[str, Any]:
        """The tokenizer's features with its `options`, those of `_frame_features`, and which rows were "truncated"."""
        texts = {annotation.text: encodable(annotation.text) for row in rows for annotation in row}
        if self.symmetric:
            rows = [sorted(row, key=lambda side: (len(texts[side.text]), texts[side.text])) for row in rows]
        cut = self.max_length * _MOST_CHARACTERS_PER_TOKEN if truncation else sys.maxsize
        columns = [[texts[annotation.text][:cut] for annotation in column] for column in zip(*rows, strict=True)]
        # One text and an empty second are still a pair, which a batch keeps and a single call does not.
        with TOKENIZER_LOCK:
            encoded = self.tokenizer(
                *columns, max_length=self.max_length, truncation=truncation, padding_side="right", **options
            )
        truncated = [
            bool(tokens.overflowing) or any(len(texts[side.text]) > cut for side in row)
            for row, tokens in zip(rows, encoded.encodings, strict=True)
        ]
        compared = self.cache.with_events(rows)
        own = list(map(self._frame_features, rows, compared, map(_Tokens.of, rows, encoded.encodings)))
        return {**encoded, **{name: [row[name] for row in own] for name in own[0]}, "truncated": truncated}

    def _frame_features(
        self, row: Sequence[Annotation], compared: Sequence[Annotation], encoding: _Tokens
    ) -> dict[str, Any]:
        """What one row adds to its tokens. Each feature has an item for both texts."""
        lexicon, texts = self.cache.parser.lexicon, [*row, Annotation("")][:2]
        owners, offsets = encoding.sequence_ids, encoding.offsets
        places = [[place for place, owner in enumerate(owners) if owner == side] for side in (0, 1)]
        tokens, firsts = [[offsets[place] for place in side] for side in places], [min(p, default=0) for p in places]
        ids, ranges = zip(*map(structure_features, texts, [lexicon] * 2, tokens, firsts), strict=True)
        features = {"structures": list(ids), "structure_tokens": list(ranges)}
        if "events" in self.cache.layers:
            casts = [Cast(text, lexicon) for text in [*compared, Annotation("")][:2]]
            features["compared_words"] = list(map(compared_words, casts, casts[::-1], tokens, firsts))
            # An empty text has no place to be moved to.
            features["text_tokens"] = [[side[0], side[-1] + 1] if all(places) else [0, 0] for side in places]
        return features
