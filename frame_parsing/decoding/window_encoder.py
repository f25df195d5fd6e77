"""Runs the encoder over windows, in batches of similar length."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import torch
from torch import Tensor

from frame_parsing.decoding.parser_pass import EncodedWindows
from frame_parsing.decoding.parser_text import SentenceWindow
from frame_parsing.lexicon.lemmas import Lemmatizer
from frame_parsing.network.parser_inputs import ParserInputs, WordBatch
from frame_parsing.network.parser_network import ParserNetwork

# Words or tokens in a batch, padding included.
_BATCH_WORDS = {"cpu": 1024, "cuda": 16_384}
# A batch that is this full takes no window that is shorter than this share of its longest.
_LEAST_FILLED, _LEAST_LENGTH = 0.25, 0.94
# The words whose states wait for the heads at one time.
_MOST_STATES = 65_536


class WindowEncoder:
    def __init__(self, network: ParserNetwork, inputs: ParserInputs) -> None:
        self._network, self._inputs = network, inputs
        self._lemmatizer = Lemmatizer(network.config.lemma_rules, inputs.lexicon)

    @property
    def batch_words(self) -> int:
        return _BATCH_WORDS.get(self._network.device.type, _BATCH_WORDS["cpu"])

    def encode(self, windows: Iterable[SentenceWindow]) -> Iterator[EncodedWindows]:
        """Yield batches of the windows, in any order, with their word states and their syntax."""
        for some in _some_at_a_time(windows):
            states, starts = self._word_states(some)
            for is_given in (False, True):
                lengths = {row: len(one.words) for row, one in enumerate(some) if (one.given is not None) == is_given}
                for rows in _batches(lengths, self.batch_words):
                    padded = _padded(states, [starts[row] for row in rows], [lengths[row] for row in rows])
                    yield EncodedWindows(
                        self._network, self._inputs, self._lemmatizer, [some[row] for row in rows], padded
                    )

    def _word_states(self, windows: Sequence[SentenceWindow]) -> tuple[Tensor, dict[int, int]]:
        """Return all the states, [places, hidden], and the place of each window's first word, by its index.

        These batches go by tokens, and the heads' by words.
        """
        lengths = {row: self._inputs.token_count(window.words) for row, window in enumerate(windows)}
        starts: dict[int, int] = {}
        states, place = [], 0
        for rows in _batches(lengths, self.batch_words):
            words = self._inputs.words([windows[row].words for row in rows])
            found = self._network.word_states(WordBatch(*(tensor.to(self._network.device) for tensor in words)))
            states.append(found.flatten(0, 1))
            starts |= {row: place + number * found.shape[1] for number, row in enumerate(rows)}
            place += len(states[-1])
        return torch.cat(states), starts


def _padded(states: Tensor, starts: list[int], lengths: list[int]) -> Tensor:
    """Gather runs of states into [runs, longest, hidden], filled up with zeros, without a call for each run."""
    offsets = torch.arange(max(lengths), device=states.device)
    firsts, counts = offsets.new_tensor([starts, lengths])[..., None]
    is_word = offsets < counts
    return states[(firsts + offsets) * is_word] * is_word[..., None]


def _some_at_a_time(windows: Iterable[SentenceWindow]) -> Iterator[list[SentenceWindow]]:
    some, words = [], 0
    for window in windows:
        some.append(window)
        if (words := words + len(window.words)) >= _MOST_STATES:
            yield some
            some, words = [], 0
    if some:
        yield some


def _batches(lengths: Mapping[int, int], size: int) -> Iterator[list[int]]:
    """Group the keys into batches, longest first. A batch holds `size` places, or ends early to save padding."""
    batch: list[int] = []
    for row in sorted(lengths, key=lambda row: -lengths[row]):
        width = lengths[batch[0]] if batch else 0
        is_uneven = len(batch) * width >= _LEAST_FILLED * size and lengths[row] < _LEAST_LENGTH * width
        if is_uneven or (len(batch) + 1) * width > size:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch
