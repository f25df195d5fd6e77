"""Windows through the encoder, in batches of like length."""

from collections.abc import Iterable, Iterator

from frame_parsing.decoding.parser_pass import ParserPass
from frame_parsing.decoding.parser_text import Window
from frame_parsing.lexicon.lemmas import Lemmatizer
from frame_parsing.network.parser_inputs import ParserInputs
from frame_parsing.network.parser_network import ParserNetwork

# Words in a batch, padding included.
_BATCH_WORDS = {"cpu": 1024, "cuda": 16_384}


class WindowEncoder:
    def __init__(self, network: ParserNetwork, inputs: ParserInputs) -> None:
        self._network, self._inputs = network, inputs
        self._lemmatizer = Lemmatizer(network.config.lemma_rules, inputs.lexicon)

    @property
    def batch_words(self) -> int:
        return _BATCH_WORDS.get(self._network.device.type, _BATCH_WORDS["cpu"])

    def encode(self, windows: Iterable[Window]) -> Iterator[ParserPass]:
        """Each batch comes with its word states, and with its syntax written into its windows."""
        longest_first = sorted(windows, key=lambda window: -len(window.words))
        for is_given in (False, True):
            alike = [window for window in longest_first if (window.given is not None) == is_given]
            for batch in _batches(alike, self.batch_words):
                yield ParserPass(self._network, self._inputs, self._lemmatizer, batch)


def _batches(longest_first: list[Window], words: int) -> Iterator[list[Window]]:
    start = 0
    while start < len(longest_first):
        size = max(words // len(longest_first[start].words), 1)
        yield longest_first[start : start + size]
        start += size
