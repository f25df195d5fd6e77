"""The rows of a file of synthetic pairs, and a measure of how much their word overlap gives away."""

import random
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, get_args

from sklearn.metrics import roc_auc_score

from frame_parsing.annotation.annotation import Annotation
from framesem.training.synthetic_pairs.mixing import SyntheticPair, balanced_pairs, in_any_order, overlap, word_swaps
from framesem.training.synthetic_pairs.phrases import Rewrite
from framesem.training.synthetic_pairs.rewrites import Rewritten, rewrite_all
from framesem.training.synthetic_pairs.verbs import VerbForm, inflected
from maintenance.bundled_pairs.corpora import Source, is_faithful_split

_OF_ROLES = ("swap", "symmetric", "voice", "dative", "converse", "from_to", "from_to_order")
# Real sentences give enough of the rest.
_SCARCE = (*_OF_ROLES, "conjuncts", "negation", "reworded_negation", "contraction")
_ONE_IN_DEV = 10
_LONGEST_FOR_WORD_SWAPS = 24


def parsed_pairs(
    sources: Sequence[Source], annotations: Sequence[Annotation], unseen_verbs: Collection[str], chance: random.Random
) -> Iterator[SyntheticPair]:
    """Yield pairs from the rewrites. No pair that moves roles has a form of `unseen_verbs` in either text."""
    unseen, texts = _forms(unseen_verbs), []
    for source, (text, rewrites, _) in zip(sources, rewrite_all(annotations), strict=True):
        if source.split and is_faithful_split(text, source.split):
            rewrites.append(Rewrite(source.split, True, "split"))
        if source.corpus == "templates":
            rewrites = [rewrite for rewrite in rewrites if rewrite.kind in _SCARCE]
        if _has_any(text, unseen):
            kept = [rewrite for rewrite in rewrites if rewrite.kind not in _OF_ROLES]
        else:
            kept = [rewrite for rewrite in rewrites if not _has_any(rewrite.text, unseen)]
        texts.append(Rewritten(text, kept, source.corpus))
    return balanced_pairs(texts, chance)


def unparsed_pairs(
    sources: Sequence[Source], unseen_verbs: Collection[str], chance: random.Random
) -> Iterator[SyntheticPair]:
    """Yield the control's pairs. Both labels come from texts with "and" or "or", so those words tell nothing."""
    unseen = _forms(unseen_verbs)
    short = (text for text, *_ in sources if len(text.split()) <= _LONGEST_FOR_WORD_SWAPS)
    texts = [text for text in short if re.search(r"\w (and|or) \w", text) and not _has_any(text, unseen)]
    chance.shuffle(texts)
    return chain.from_iterable(zip(word_swaps(texts[::2], chance), _conjunct_swaps(texts[1::2], chance), strict=False))


def _conjunct_swaps(texts: Iterable[str], chance: random.Random) -> Iterator[SyntheticPair]:
    """Yield the control's pairs of one meaning: the words on the two sides of "and" or "or" swap."""
    for text in texts:
        if (other := re.sub(r"(?<= )(\w+)( and | or )(\w+)", r"\3\2\1", text, count=1)) != text:
            yield in_any_order(SyntheticPair(text, other, True, ("words",), text), chance)


def as_rows(pairs: Iterable[SyntheticPair], sources: Sequence[Source]) -> list[dict[str, Any]]:
    """Return the pairs as rows. All the pairs from one sentence are in the same split."""
    corpus_of = {source.text: source.corpus for source in sources}
    return [
        {
            "text": pair.text,
            "text_pair": pair.text_pair,
            "label": "duplicate" if pair.means_the_same else "not_duplicate",
            "kind": pair.rewrites[0],
            "rewrites": list(pair.rewrites),
            "source": corpus_of[pair.original],
            "split": "train" if zlib.crc32(pair.original.encode()) % _ONE_IN_DEV else "dev",
        }
        for pair in pairs
    ]


def overlap_auc(pairs: Sequence[SyntheticPair], length: int) -> float:
    """Return how well shared runs of `length` words predict the label. At 0.5 they tell nothing."""
    shared = [overlap(pair.text, pair.text_pair, length) for pair in pairs]
    return float(roc_auc_score([pair.means_the_same for pair in pairs], shared))


def _forms(verbs: Collection[str]) -> set[str]:
    return {inflected(verb, form) for verb in verbs for form in get_args(VerbForm)}


def _has_any(text: str, words: set[str]) -> bool:
    return not words.isdisjoint(re.findall(r"\w+", text.lower()))
