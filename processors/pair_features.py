"""Turn a text or a pair of texts into the inputs of FMSR."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tokenizers import Encoding
from transformers import PreTrainedTokenizerBase

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.text.spacing import spans_as_given
from modeling_frames.errors import InputError
from processors.alignment.text_roles import TextRoles
from processors.alignment.word_flags import compared_words
from processors.annotation_cache import AnnotationCache, as_list
from processors.structure_features import structure_features
from processors.tokenizing import TOKENIZER_LOCK, encodable

# Tokenizers keep every pairing of what overflows from two texts, so they never see much more than they can use.
_MOST_CHARACTERS_PER_TOKEN = 64


@dataclass(frozen=True)
class PairFeaturizer:
    tokenizer: PreTrainedTokenizerBase
    cache: AnnotationCache
    max_length: int
    symmetric: bool
    compares_words: bool

    def pairs(self, text: Any, text_pair: Any) -> list[list[Annotation]]:
        """Annotate the texts of each row. They may come in any form that `FrameProcessor` takes."""
        columns = [as_list(column) for column in (text, text_pair) if column is not None]
        if len(columns) == 1 and all(isinstance(row, tuple | list) and len(row) == 2 for row in columns[0]):
            columns = [list(column) for column in zip(*columns[0], strict=True)]
        if len({len(column) for column in columns}) > 1:
            raise InputError(f"There are {len(columns[0])} texts but {len(columns[1])} to pair them with.")
        if not columns or not columns[0]:
            raise InputError("There are no texts.")
        annotations, count = self.cache.annotate(item for column in columns for item in column), len(columns[0])
        return [annotations[row::count] for row in range(count)]

    def features(
        self, rows: Sequence[Sequence[Annotation]], truncation: bool | str = True, **options: Any
    ) -> dict[str, Any]:
        """Return the tokenizer's features, given its `options`, and the frame features.

        "truncated" says, for each text of each row in the order given, whether it was cut.
        """
        texts = {annotation.text: encodable(annotation.text) for row in rows for annotation in row}
        given = rows
        if self.symmetric:
            rows = [sorted(row, key=lambda side: (len(texts[side.text]), texts[side.text])) for row in rows]
        cut = self.max_length * _MOST_CHARACTERS_PER_TOKEN if truncation else sys.maxsize
        columns = [[texts[annotation.text][:cut] for annotation in column] for column in zip(*rows, strict=True)]
        # One text and an empty second are still a pair, which a batch keeps and a single call does not.
        with TOKENIZER_LOCK:
            encoded = self.tokenizer(
                *columns, max_length=self.max_length, truncation=truncation, padding_side="right", **options
            )
        truncated = []
        for as_given, row, encoding in zip(given, rows, encoded.encodings, strict=True):
            flags = [self._is_cut(texts[one.text], cut, encoding, side) for side, one in enumerate(row)]
            truncated.append(flags if row[0] is as_given[0] else flags[::-1])
        own = list(map(self._frame_features, rows, self.compared(rows), encoded.encodings))
        return {**encoded, **{name: [row[name] for row in own] for name in own[0]}, "truncated": truncated}

    def compared(self, rows: Sequence[Sequence[Annotation]]) -> Sequence[Sequence[Annotation]]:
        """Return the rows with the layers that their words are compared by, which a ready annotation may lack."""
        return self.cache.completed(rows) if self.compares_words else rows

    def _is_cut(self, text: str, most_characters: int, encoding: Encoding, side: int) -> bool:
        if len(text) > most_characters or not encoding.overflowing:
            return len(text) > most_characters
        with TOKENIZER_LOCK:
            whole = self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]
        return len(whole) > encoding.sequence_ids.count(side)

    def _frame_features(
        self, row: Sequence[Annotation], compared: Sequence[Annotation], encoding: Encoding
    ) -> dict[str, Any]:
        """Return what one row adds to its tokens. Each feature has an item for both texts."""
        lexicon, texts = self.cache.parser.lexicon, [*row, Annotation("")][:2]
        owners, offsets = encoding.sequence_ids, encoding.offsets
        places = [[place for place, owner in enumerate(owners) if owner == side] for side in (0, 1)]
        tokens = [spans_as_given(texts[side].text, [offsets[place] for place in places[side]]) for side in (0, 1)]
        firsts = [min(side, default=0) for side in places]
        ids, ranges = zip(*map(structure_features, texts, [lexicon] * 2, tokens, firsts), strict=True)
        features = {"structures": list(ids), "structure_tokens": list(ranges)}
        if self.compares_words:
            sides = [TextRoles(text, lexicon) for text in [*compared, Annotation("")][:2]]
            features["compared_words"] = list(map(compared_words, sides, sides[::-1], tokens, firsts))
            # An empty text has no place to be moved to.
            features["text_tokens"] = [[side[0], side[-1] + 1] if all(places) else [0, 0] for side in places]
        return features
