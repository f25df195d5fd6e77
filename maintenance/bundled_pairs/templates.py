"""Sentences of the shapes that the corpora seldom have, such as a sale that names both its parties."""

import random
import re

from framesem.training.synthetic_pairs.phrases import capitalised, word_list
from framesem.training.synthetic_pairs.verbs import inflected

# Each slot's choices, which may hold slots. "<sell>" is the subject with that verb in some tense.
_SLOTS = {
    "sentence": """{statement}.|{statement} {when}.|{statement} {when}.|{when}, {statement}.|{statement} {why}.
        |{asking} {statement}?|{telling} {statement}.|{telling} {statement} {when}.""",
    "statement": "{transfer}|{transfer}|{transfer}|{transfer}|{act}|{act}|{act}|{mutual}|{cause}",
    "transfer": """<sell> {goods} to {party}|<sell> {party} {goods}|<buy> {goods} from {party}
        |<buy> {goods} from {party}|<give> {gift} to {party}|<give> {party} {gift}|<get> {gift} from {party}
        |<receive> {gift} from {party}|<teach> {party} {skill}|<teach> {skill} to {party}
        |<learn> {skill} from {party}|<learn> {skill} from {party}|<send> {gift} to {party}|<offer> {party} {gift}
        |<show> {goods} to {party}""",
    "act": "|".join(
        f"<{verb}> {{party}}"
        for verb in word_list(
            """help call pay visit attack warn blame praise email charge overcharge train insult trust protect defeat
        criticize admire betray contact ignore recommend support accuse arrest cheat fire choose examine advise
        greet frighten surprise approach forgive recognize interrupt threaten represent refund"""
        )
    ),
    "mutual": """<meet> {party}|<meet> {party}|<marry> {party}|<collaborate> with {party}|<argue> with {party}
        |<compete> with {party}|<chat> with {party}|<negotiate> with {party}""",
    "cause": "{event} {causes} {event}",
    "event": """the update|the crash|the delay|the outage|the strike|the fire|the power cut|the error|the restart
        |the shortage|the price rise|the complaint|the inspection|the leak|the explosion|the protest|the ban""",
    "causes": "caused|triggered|prevented|causes|may cause|has caused|worsened",
    "party": """{name}|{name}|{name} {surname}|the {person}|the {person}|my {relative}|our {business}|the {business}
        |{pronoun}""",
    "pronoun": "me|me|me|us|him|her|them",
    "name": """Anna|Ben|Carlos|Dana|Elena|Farid|Grace|Hassan|Irene|James|Kenji|Laura|Miguel|Nina|Omar|Priya|Robert|Sara
        |Thomas|Victor|Wendy|Yusuf|Alice|David|Emma|Frank|Helen|Ivan|Julia|Kevin|Linda|Mark|Olga|Peter|Rachel|Simon""",
    "surname": "Adams|Baker|Chen|Diaz|Evans|Fischer|Garcia|Hughes|Ito|Khan|Larsen|Moreau|Novak|Okafor|Patel|Rossi",
    "person": """actor|artist|author|boy|captain|coach|director|doctor|driver|employee|farmer|girl|guard|judge|man|mayor
        |merchant|nurse|officer|owner|player|professor|singer|soldier|student|teacher|tenant|woman|worker""",
    "relative": "brother|sister|mother|father|uncle|aunt|cousin|friend|neighbor|boss|landlord|colleague|son|daughter",
    "business": "supplier|client|customer|contractor|accountant|manager|agent|lawyer|partner|dealer",
    "goods": """a car|the house|a used laptop|two tickets|the old piano|a bicycle|the farm|some shares|a painting
        |the boat|three horses|a phone|the land|a camera|the restaurant|some furniture|a watch|the patent|a sofa
        |the truck""",
    "gift": """a book|the keys|a refund|some money|a letter|the documents|a gift card|an invoice|the password
        |a warning|some advice|a ring|the receipt|a discount|the report|a parcel|some flowers|the contract|a voucher
        |fifty dollars""",
    "skill": """Spanish|French|chess|algebra|the recipe|a new song|the rules|a card trick|the basics|carpentry
        |the method|some history|the dance|a shortcut|the trade|Japanese|photography""",
    "when": """on Monday|on Friday|in March|in October|after the meeting|before lunch|during the holidays|at the market
        |in London|in Chicago|at the office|on the weekend|in the morning|after the game|in Madrid|at the station""",
    "why": "as expected|after all|as planned|once more",
    "asking": """is it true that|can you confirm that|can you check whether|do you know if|could you tell me why
        |how come""",
    "telling": "I think|the records show that|it seems that|please note that|I want to know why|the report says that",
    "request": """{how} {move} {money} from {account} to {account}{end}
        |{how} {carry} {data} from {device} to {device}{end}|{how} {travel} from {city} to {city}{end}
        |{how} change {setting}{end}|{how} {pay}""",
    "how": """how do I|how can I|can I|I want to|I need to|is it possible to|I can't|why can't I|please help me
        |I'd like to""",
    "end": "||| today| on Friday| without a fee| before Monday| this week",
    "move": "move|transfer|send|wire",
    "money": "money|$50|200 euros|my balance|funds|the deposit",
    "account": "my savings account|my checking account|my card|my wallet|the joint account|PayPal|my business account",
    "carry": "move|transfer|send|sync|stream|restore",
    "data": "my photos|contacts|files|my notes|music|messages|the backup",
    "device": "my phone|my laptop|the tablet|the server|the cloud|my old computer|the camera|my watch",
    "travel": "get|travel|go|take a train|book a bus|move|cycle|sail|mail a parcel",
    "city": "Rome|Oslo|Boston|Denver|Paris|Lisbon|Tokyo|Osaka|Dublin|Berlin|the airport|the hotel|the station|Toronto",
    "setting": """my plan from {plan} to {plan}|the language from {language} to {language}
        |the currency from {currency} to {currency}|the file from {format} to {format}""",
    "plan": "Basic|Premium|Standard|Pro|Family",
    "language": "English|German|Spanish|French|Italian|Korean",
    "currency": "euros|dollars|pounds|yen|pesos|francs",
    "format": "PDF|Word|CSV|Excel|HTML",
    "pay": """pay in {currency} and get the refund in {currency}|order {count} shirts and {count} hats
        |book {count} rooms for {count} nights|visit {city} before {city}|add {name} and {name} to my account
        |pay in {currency} or {currency}|check in on {day} and leave on {day}
        |get a table for {count} on {day} or {day}""",
    "count": "two|three|four|five|six",
    "day": "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday",
}
_CHOICES = {slot: re.split(r"(?:\n +)?\|", choices) for slot, choices in _SLOTS.items()}
_AS_SUBJECT = {"me": "I", "us": "we", "him": "he", "her": "she", "them": "they"}
_TENSES = ("past",) * 7 + ("future", "perfect", "present")


def from_templates(slot: str, count: int, chance: random.Random) -> list[str]:
    """Return up to `count` different texts for the slot "sentence" or "request"."""
    texts = (capitalised(_filled(f"{{{slot}}}", chance, set())) for _ in range(count))
    return list(dict.fromkeys(text if text[-1] in ".?" else text + _mark(text) for text in texts))


def _mark(request: str) -> str:
    return "." if request.startswith(("I ", "I'", "Please")) else "?"


def _filled(template: str, chance: random.Random, used: set[str]) -> str:
    """Fill the slots of a template. No choice is used twice, so that nobody sells to himself."""

    def choice(found: re.Match[str]) -> str:
        chosen = chance.choice([words for words in _CHOICES[found[1]] if words not in used])
        if "{" not in chosen or chosen == "{pronoun}":
            used.add(chosen)
        return _filled(chosen, chance, used)

    def subject_and_verb(found: re.Match[str]) -> str:
        party, verb = _filled("{party}", chance, used), found[1]
        is_singular = party not in ("me", "us", "them")
        verbs = {
            "past": inflected(verb, "past"),
            "future": f"will {verb}",
            "perfect": f"had {inflected(verb, 'participle')}",
            "present": f"{'am' if party == 'me' else 'is' if is_singular else 'are'} {inflected(verb, 'ing')}",
        }
        return f"{_AS_SUBJECT.get(party, party)} {verbs[chance.choice(_TENSES)]}"

    return re.sub(r"<(\w+)>", subject_and_verb, re.sub(r"{(\w+)}", choice, template))
