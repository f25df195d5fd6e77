"""Turns windows of words into the tensors that the parser's network reads."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.text.segmentation import plain_spelling

# A longer word, or target, is read by its first three parts and its last. So a window's length is known in advance.
PARTS = 4
SHAPE_COUNT = 5
_LONGEST_WORD = 64
_CACHED_WORDS = 30_000
_BREAKS = frozenset([",", ";", ":", "--", "—"])


class WordBatch(NamedTuple):
    input_ids: Tensor  # [windows, tokens]
    attention_mask: Tensor  # [windows, tokens]
    first_tokens: Tensor  # [windows, words]
    last_tokens: Tensor  # [windows, words]
    shapes: Tensor  # [windows, words]: capitals, which an uncased encoder cannot see
    spellings: Tensor  # [windows, words]: rows of `ParserInputs.units_of_spelling`
    mask: Tensor  # [windows, words]


class Targets(NamedTuple):
    """Words and phrases that evoke a frame, or may."""

    windows: Tensor  # [targets]
    words: Tensor  # [targets, PARTS]; a shorter target repeats its last word
    units: Tensor  # [targets, units]: the lexical units that it can be, then -1

    def select(self, rows: Tensor | slice) -> "Targets":
        return Targets(*(tensor[rows] for tensor in self))

    def to(self, device: torch.device) -> "Targets":
        return Targets(*(tensor.to(device) for tensor in self))


class ParserInputs:
    """Builds the network's inputs. Each distinct word is tokenised and looked up once."""

    def __init__(self, tokenizer: Tokenizer, lexicon: Lexicon, *, pad_id: int, longest_input: int) -> None:
        self.tokenizer = tokenizer
        self.lexicon = lexicon
        self.pad_id = pad_id
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A user's "[SEP]" is text.
        tokenizer.encode_special_tokens = True
        probe = tokenizer.encode("a")
        first = probe.special_tokens_mask.index(0)
        self._opening = probe.ids[:first]
        self._closing = probe.ids[first + probe.special_tokens_mask.count(0) :]
        self.window_size = (min(longest_input, 512) - len(self._opening) - len(self._closing)) // PARTS
        self._spelling_ids = {spelling: row for row, spelling in enumerate(lexicon.spellings, 1)}
        self.units_of_spelling = unit_rows([[], *lexicon.spellings.values()])
        # The last entry is for -1, which is no unit.
        self.is_own = torch.tensor([*(unit.is_own for unit in lexicon.units), False])
        self.is_certain = torch.tensor([*(unit.is_certain for unit in lexicon.units), False])
        self._read_word = lru_cache(_CACHED_WORDS)(self._read_new_word)

    def split_windows(self, words: Sequence[str], sentence: range) -> list[range]:
        """Split a sentence into stretches that fit the encoder, after punctuation where there is some."""
        windows, start = [], sentence.start
        while sentence.stop - start > self.window_size:
            ends = range(start + self.window_size, start + self.window_size // 2, -1)
            windows.append(range(start, next((end for end in ends if words[end - 1] in _BREAKS), ends[0])))
            start = windows[-1].stop
        return [*windows, range(start, sentence.stop)]

    def token_count(self, words: Sequence[str]) -> int:
        return len(self._opening) + sum(self._read_word(word)[2] for word in words) + len(self._closing)

    def words(self, windows: Sequence[Sequence[str]]) -> WordBatch:
        lengths = np.array([len(window) for window in windows])
        mask = np.arange(lengths.max()) < lengths[:, None]
        records = b"".join([self._read_word(word)[1] for word in chain.from_iterable(windows)])
        table = np.zeros((*mask.shape, PARTS + 2), np.int64)
        table[..., :PARTS] = -1
        table[mask] = np.frombuffer(records, np.intc).reshape(-1, PARTS + 2)
        tokens, shapes, spellings = table[..., :PARTS], table[..., PARTS], table[..., PARTS + 1]

        counts = (tokens >= 0).sum(-1)
        ends = counts.cumsum(1) + len(self._opening)
        opening, closing = (np.tile(np.array(ids, int), (len(windows), 1)) for ids in (self._opening, self._closing))
        with_gaps = np.concatenate([opening, tokens.reshape(len(windows), -1), closing], 1)
        totals = ends[:, -1:] + len(self._closing)
        attention_mask = np.arange(totals.max()) < totals
        input_ids = np.full(attention_mask.shape, self.pad_id)
        input_ids[attention_mask] = with_gaps[with_gaps >= 0]
        arrays = input_ids, attention_mask.astype(int), (ends - counts) * mask, ends - 1, shapes, spellings, mask
        return WordBatch(*map(torch.from_numpy, arrays))

    def candidates(self, windows: Sequence[Sequence[str]], batch: WordBatch) -> Targets:
        """Return the possible targets: every word, in order, and then every phrase that the lexicon lists."""
        rows, columns = batch.mask.nonzero(as_tuple=True)
        singles = Targets(rows, columns[:, None].expand(-1, PARTS), self.units_of_spelling[batch.spellings[batch.mask]])
        phrases = [
            (row, positions)
            for row, window in enumerate(windows)
            for positions in self.lexicon.find_phrases(self.forms(window))
        ]
        return Targets(*map(torch.cat, zip(singles, self.targets(windows, phrases), strict=True)))

    def targets(self, windows: Sequence[Sequence[str]], places: Sequence[tuple[int, Sequence[int]]]) -> Targets:
        """Return the targets at these (window, positions of words)."""
        spellings = [self._spelling_ids.get(tuple(self.forms([windows[row][i] for i in at])), 0) for row, at in places]
        return Targets(
            torch.tensor([row for row, _ in places], dtype=torch.long),
            torch.tensor([as_parts(positions) for _, positions in places], dtype=torch.long).view(-1, PARTS),
            self.units_of_spelling[torch.tensor(spellings, dtype=torch.long)],
        )

    def forms(self, words: Sequence[str]) -> list[str]:
        """Return the words as the lexicon spells them."""
        return [self._read_word(word)[0] for word in words]

    def _read_new_word(self, word: str) -> tuple[str, bytes, int]:
        plain = plain_spelling(word[:_LONGEST_WORD])
        ids = self._token_ids(plain) or self._token_ids("*")
        ids = ids[:-1][: PARTS - 1] + ids[-1:]
        spelling = self._spelling_ids.get((plain.lower(),), 0)
        record = array("i", [*ids, *[-1] * (PARTS - len(ids)), _shape(plain), spelling])
        return plain.lower(), record.tobytes(), len(ids)

    def _token_ids(self, word: str) -> list[int]:
        return self.tokenizer.encode(f" {word}", add_special_tokens=False).ids


def as_parts(positions: Sequence[int]) -> list[int]:
    """Return the row of `Targets.words` for a target at these positions."""
    kept = list(positions[:-1][: PARTS - 1])
    return kept + [positions[-1]] * (PARTS - len(kept))


def unit_rows(units: Sequence[Sequence[int]], width: int = 1) -> Tensor:
    """Pad lists of lexical units with -1, into rows of `Targets.units`."""
    lengths = np.array([len(row) for row in units])
    rows = np.full((len(units), max(width, lengths.max(initial=0))), -1)
    rows[np.arange(rows.shape[1]) < lengths[:, None]] = list(chain.from_iterable(units))
    return torch.from_numpy(rows)


def _shape(word: str) -> int:
    kinds = word.islower(), word.istitle(), word.isupper(), word.lower() != word, True
    return kinds.index(True)
