"""Annotations with events, built by hand."""

from frame_parsing.annotation.annotation import Annotation


def annotated(text, events, frames=(), sentences=()):
    """An event is (target, {filler: "label name"}, fields), and a frame (target, name, {filler: role})."""

    def span(words):
        return [text.index(words), text.index(words) + len(words)]

    def filler(words, **fields):
        return fields | {"pieces": [span(piece) for piece in words.split("|")]}

    def event(target, arguments, fields):
        named = ((words, *label.split(" ", 1)) for words, label in arguments.items())
        spans = {f"{side}_span": span(fields[side]) for side in ("agent", "patient") if side in fields}
        stored = [filler(words, label=label, name=name) for words, label, name in named]
        return {"target": filler(target)["pieces"], "arguments": stored, "pos": "VERB"} | spans | fields

    stored_frames = [
        {"frame": name, "target": [span(target)], "elements": [filler(f, role=role) for f, role in roles.items()]}
        for target, name, roles in frames
    ]
    stored = {"text": text, "sentences": list(map(span, sentences or [text])), "frames": stored_frames}
    return Annotation.from_dict(stored | {"events": [event(*parts) for parts in events]})


_BOUGHT = {"lemma": "buy", "roleset": "buy.01", "frame": "Commerce_buy", "score": 0.9, "negated": True, "modal": "may"}
_SOLD = {"lemma": "sell", "roleset": "sell.01", "frame": "Commerce_sell", "score": 0.8}
NEWS = [
    annotated(
        "Beta may not be bought by Acme in Oslo on Monday at noon.",
        [
            ("be", {}, {"lemma": "be", "roleset": "be.03", "pos": "AUX", "score": 1.0}),
            (
                "bought",
                {"Beta": "ARG1 thing bought, goods", "may": "ARGM-MOD modal", "not": "ARGM-NEG negation"}
                | {"by Acme": "ARG0 buyer", "in Oslo": "ARGM-LOC place"}
                | {"on Monday": "ARGM-TMP time", "at noon": "ARGM-TMP time"},
                _BOUGHT | {"agent": "Acme", "patient": "Beta"},
            ),
        ],
    ),
    annotated(
        "This is the farm that Bo sold.",
        [("sold", {"that": "R-ARG1 thing sold", "Bo": "ARG0 seller"}, _SOLD | {"agent": "Bo", "patient": "the farm"})],
        [("sold", "Commerce_sell", {"Bo": "Seller", "the farm|that": "Goods"})],
    ),
    annotated("Good morning!", []),
    annotated(
        "Rain fell. =Cy gave the lease up.",
        [
            ("fell", {"Rain": "ARG1 thing falling"}, {"lemma": "fall", "score": 0.4, "patient": "Rain"}),
            ("gave|up", {"=Cy": "ARG0 quitter"}, {"lemma": "give up", "score": 0.7, "agent": "=Cy"}),
        ],
        sentences=["Rain fell.", "=Cy gave the lease up."],
    ),
]
