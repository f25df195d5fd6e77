"""Pairs from templates, which only who-did-what-to-whom can tell apart. They are made up, and never trained on."""

import random
from collections.abc import Iterator
from typing import NamedTuple

_PER_KIND = 40
_FILLERS = {
    "actor": ["the dog", "the man", "the teacher", "the girl", "the lawyer", "the nurse", "the farmer", "the soldier"],
    "name": ["Ann", "Bo", "Carlos", "Dana", "Emil", "Farah", "Greta", "Hugo"],
    "city": ["Rome", "Oslo", "Lima", "Cairo", "Denver", "Dublin", "Seoul", "Madrid"],
}
_CHOICES = {
    "verb": ["chased", "followed", "attacked", "praised", "helped", "blamed", "pushed", "hired"],
    "thing": ["a car", "a horse", "a bicycle", "a piano", "a boat"],
    "time": ["on Monday", "last week", "in the morning", "in 2019"],
    "trip": ["flights", "trains", "buses", "ferries"],
}
_ACTIVE = "{a} {verb} {b}."
_TRIP = "Are there cheap {trip} from {a} to {b}?"
_SALE = "{a} sold {b} {thing}."
# Each kind's fillers, its two templates, and whether they mean the same.
_KINDS = {
    "swap": ("actor", _ACTIVE, "{b} {verb} {a}.", False),
    "from-to": ("city", _TRIP, "Are there cheap {trip} from {b} to {a}?", False),
    "to-from": ("city", _TRIP, "Are there cheap {trip} to {b} from {a}?", True),
    "passive": ("actor", _ACTIVE, "{b} was {verb} by {a}.", True),
    "false-passive": ("actor", _ACTIVE, "{a} was {verb} by {b}.", False),
    "moved": ("actor", "{a} {verb} {b} {time}.", "{time}, {a} {verb} {b}.", True),
    "converse": ("name", _SALE, "{b} bought {thing} from {a}.", True),
    "false-converse": ("name", _SALE, "{a} bought {thing} from {b}.", False),
}
KINDS = list(_KINDS)


class Probe(NamedTuple):
    kind: str
    text: str
    text_pair: str
    means_the_same: bool


def probes() -> Iterator[Probe]:
    chance = random.Random(0)
    for kind, (fillers, *templates, means_the_same) in _KINDS.items():
        for _ in range(_PER_KIND):
            a, b = chance.sample(_FILLERS[fillers], 2)
            words = {name: chance.choice(options) for name, options in _CHOICES.items()}
            first, second = (str(template).format(a=a, b=b, **words) for template in templates)
            yield Probe(kind, first[0].upper() + first[1:], second[0].upper() + second[1:], means_the_same)
