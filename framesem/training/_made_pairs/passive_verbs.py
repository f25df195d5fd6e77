"""The passive of a verb, from the word forms that FrameNet lists."""

from frame_parsing.lexicon.lexicon import Lexicon
from framesem.training._made_pairs.phrases import Phrase

_BE = {("is", False): "is", ("is", True): "are", ("was", False): "was", ("was", True): "were"}
_TENSES = {"am": "is", "is": "is", "are": "is", "was": "was", "were": "was"}
_WITHOUT_PASSIVE = ("be", "become", "cost", "do", "get", "have", "mean", "run")


def passive_verbs(verbs: Phrase, subject: Phrase) -> str | None:
    """What stands for "chased", "chases", "is chasing" or "can chase" after the new subject. None for other groups."""
    *helpers, verb = verbs.text.lower().split()
    lemma = (verbs.words[-1].lemma or "").lower()
    if lemma in _WITHOUT_PASSIVE or len(helpers) > 1 or not (participle := _participle(lemma)):
        return None
    if not helpers:
        tense = "is" if verb == lemma or verb.endswith("s") else "was"
        return None if verb.endswith("ing") else f"{_be(tense, subject)} {participle}"
    if helpers[0] in _TENSES and verb.endswith("ing"):
        return f"{_be(_TENSES[helpers[0]], subject)} being {participle}"
    return f"{helpers[0]} be {participle}" if helpers[0] in ("can", "could", "should", "will", "would") else None


def _participle(lemma: str) -> str | None:
    lexicon = Lexicon.load()
    forms = {form for unit in lexicon.units_named(f"{lemma}.v") for form in lexicon.units[unit].forms[0]}
    past = sorted(form for form in forms if form != lemma and not form.endswith(("s", "ing")))
    # FrameNet does not say which form is which. Of "ate" and "eaten", it is the one in -n.
    fitting = past if len(past) == 1 else [form for form in past if form.endswith(("en", "wn", "rn"))]
    return fitting[0] if fitting else None


def _be(tense: str, subject: Phrase) -> str:
    if (text := subject.as_subject()) == "I" and tense == "is":
        return "am"
    head = subject.head
    is_inflected = subject.annotation.text[head.start : head.end].lower() != (head.lemma or "").lower()
    is_plural = (head.pos == "NOUN" and is_inflected) or text in ("people", "they", "we", "you") or " and " in text
    return _BE[tense, is_plural]
