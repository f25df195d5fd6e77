"""Fills model-written templates of news, reports, minutes and emails with random names, and marks their entities.

In a template, `word/ID` is a mention of the entity ID, and `{a|b}` is a random choice. A slot is a mention too:

    $A $B $C   a company; $a its short name; $Ak what kind it is ("retailer"); $Ad that word as no mention
    $P $Q      people of one gender, and $W $X of the other; $p a surname; $Pf a first name
    $G         a regulator, with $Gk;  $L $M a town, and $l $m the same inside a longer name

Pronouns are written in the masculine, and follow their entity's gender.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from faker import Faker

from frame_parsing.entities.entity_phrases import word_set
from frame_parsing.records import Entity, Span
from framesem import Annotation

_TEMPLATES = Path(__file__).with_name("templates.txt")
_LOCALES = ["en_US", "en_US", "en_GB", "en_GB", "en_IN", "en_IE", "de_DE", "fr_FR", "es_ES", "it_IT", "sv_SE", "pl_PL"]
_SECTORS = word_set(
    "Foods Energy Systems Holdings Group Logistics Capital Partners Labs Motors Steel Media Pharma Bank Retail Mining "
    "Technologies Industries Rail Water Software Health Shipping Airways Insurance Telecom Homes Networks Robotics"
)
_KINDS = word_set(
    "retailer manufacturer company firm group carmaker bank lender insurer airline chain utility startup operator "
    "supplier builder brewer publisher chipmaker developer conglomerate provider maker producer giant broadcaster"
)
_LEGAL_FORMS = ["", "", "", "", " Inc", " Inc.", " Ltd", " plc", " Corp", " AG", " GmbH", " LLC", " SA", " AB"]
_SYLLABLES = word_set("al bri cor den el fen gal hol ix ka lum mer nor os pel quin ro sel tor ul van wick zen tra vo")
_FIELDS = word_set("Competition Environment Energy Transport Safety Markets Standards Consumer Aviation Medicines")
_BODIES = word_set("Authority Agency Commission Office Board Inspectorate")
_CHOICES = {
    "day": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Sunday"],
    "sum": ["$40 million", "£1.2 billion", "€300 million", "$85,000", "£6m", "$2.5bn", "€900,000"],
    "job": ["chief executive", "CEO", "finance director", "managing director", "president", "Chief Executive"],
    "co": ["company", "company", "company", "firm", "group", "business"],
}
_FEMININE = {"he": "she", "him": "her", "his": "her", "himself": "herself", "brother": "sister"}
_FEMININE |= {f"{stem}man": f"{stem}woman" for stem in ("", "spokes", "business")}
_MARK = re.compile(r"(?:\$(?P<slot>[A-Za-z]+)|(?P<word>[\w-]+)(?=/))(?:/(?P<entity>[A-Z\d]))?")


def synthetic_documents(copies: int) -> Iterator[Annotation]:
    """Yield so many fillings of each template. An entity's name is its pronoun, where that is known."""
    rng, fakers = random.Random(0), {locale: Faker(locale) for locale in _LOCALES}
    Faker.seed(0)
    for template in _TEMPLATES.read_text(encoding="utf-8").strip().split("\n==\n"):
        yield from (_fill(template, rng, fakers) for _ in range(copies))


def _fill(template: str, rng: random.Random, fakers: dict[str, Faker]) -> Annotation:
    template = re.sub(r"\{(.*?)\}", lambda found: rng.choice(found[1].split("|")), template)
    if rng.random() < 0.3:
        template = re.sub(r'"(.*?)"', rng.choice([r"“\1”", r"“\1”", r"‘\1’"]), template)
    is_female: dict[str, bool] = defaultdict(lambda: rng.random() < 0.5)
    is_female.update(Q=is_female["P"], W=not is_female["P"], X=not is_female["P"])
    slots = _slots(rng, fakers, is_female)
    text, done = "", 0
    mentions: dict[str, list[Span]] = defaultdict(list)
    for mark in _MARK.finditer(template):
        text, done = text + template[done : mark.start()], mark.end()
        slot, word, entity = mark.groups()
        if slot in _CHOICES:
            word = rng.choice(_CHOICES[slot])
        elif slot:
            word, entity = slots[slot], None if slot in ("l", "m") or slot[1:] == "d" else slot[0].upper()
        elif word.lower() in _FEMININE and is_female[entity]:
            word = _FEMININE[word] if word.islower() else _FEMININE[word.lower()].title()
        if entity:
            mentions[entity].append((len(text), len(text + word)))
        text += word[0].upper() + word[1:] if not text or text.endswith("\n") else word
    text += template[done:]
    kinds = dict.fromkeys("ABCGLM", "it") | {letter: "she" if is_female[letter] else "he" for letter in "PQWX"}
    return Annotation(text, entities=tuple(Entity(kinds.get(key, ""), tuple(spans)) for key, spans in mentions.items()))


def _slots(rng: random.Random, fakers: dict[str, Faker], is_female: dict[str, bool]) -> dict[str, str]:
    def faker() -> Faker:
        return fakers[rng.choice(_LOCALES)]

    def pick(words: frozenset[str]) -> str:
        return rng.choice(sorted(words))

    slots: dict[str, str] = {}
    for letter in "ABC":
        short = faker().last_name() if rng.random() < 0.4 else (pick(_SYLLABLES) + pick(_SYLLABLES)).title()
        full = short + (f" {pick(_SECTORS)}" if rng.random() < 0.7 else "") + rng.choice(_LEGAL_FORMS)
        slots |= {letter: full, letter.lower(): short} | dict.fromkeys([f"{letter}k", f"{letter}d"], pick(_KINDS))
    for letter in "PQWX":
        first = faker().first_name_female() if is_female[letter] else faker().first_name_male()
        last, title = faker().last_name(), rng.choice(["Ms ", "Mrs ", "Ms. "] if is_female[letter] else ["Mr ", "Mr. "])
        slots |= {letter: f"{first} {last}", letter.lower(): title * (rng.random() < 0.25) + last, f"{letter}f": first}
    for letter in "LM":
        slots[letter] = slots[letter.lower()] = fakers[rng.choice(["en_IN", "fr_FR", "de_DE", "sv_SE"])].city()
    body = pick(_BODIES)
    kind = rng.choice(["regulator", "regulator", "watchdog", "agency", body.lower()])
    return slots | {"G": f"{rng.choice(['', 'National ', 'Federal '])}{pick(_FIELDS)} {body}", "Gk": kind}
