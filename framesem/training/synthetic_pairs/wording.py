"""Rewrites that change a word or two and keep the meaning. Without them, any new word would give the label away."""

import re
from collections.abc import Iterator

from frame_parsing.annotation.annotation import Annotation
from framesem.training.synthetic_pairs.phrases import Rewrite, capitalised, rewritten, tokens, word_list
from framesem.training.synthetic_pairs.verbs import form_of, inflected

# "a=b" holds both ways, and "a>b" only from a to b. Verbs count where they have an object or are passive.
_SYNONYMS = {
    "VERB": """begin>start buy=purchase build=construct choose=select need=require help=assist finish=complete
        receive>get obtain>get establish>found create>produce show>display fix=repair change>modify
        alter>change decline=reject refuse>reject allow=permit use>utilize utilize>use delete=erase
        verify>confirm book=reserve locate>find defeat>beat keep>retain retain>keep reduce>lower increase>raise
        attempt>try demolish>destroy contain>hold provide>supply discover>find win>secure
        reveal>disclose publish>issue check>verify misplace>lose""",
    "NOUN": """film=movie car>automobile automobile>car kid>child photo=picture shop=store
        fee>charge mistake=error issue>problem problem>issue trip=journey song>track area>region region>area
        app>application info=information vacation>holiday mom=mother dad=father doctor>physician
        student>pupil author>writer company>firm firm>company beginning>start center=centre job>position cash>money
        funds>money money>funds reservation>booking assistance>help help>assistance
        resident>inhabitant inhabitant>resident aim=goal role>part album>record""",
    "ADJ": """big=large quick=fast wrong>incorrect incorrect>wrong correct>right famous>renowned
        main=principal difficult>hard extra=additional entire=whole numerous>many important>significant
        significant>important largest=biggest larger=bigger closest=nearest current>present original>initial
        initial>original annual=yearly rich>wealthy sick=ill happy>glad strange=odd primary>main""",
    "ADV": """often=frequently mainly=mostly primarily>mainly largely>mostly usually=normally typically>usually
        approximately>about roughly>about nearly=almost originally=initially subsequently>later later>subsequently
        eventually>ultimately currently=presently quickly=rapidly maybe=perhaps formerly=previously
        completely=entirely totally>completely really>truly immediately>instantly""",
    "SCONJ": "although=though whilst>while because>since",
    "ADP": "amongst>among upon>on towards=toward till>until near>close_to despite>in_spite_of before>prior_to",
}
_PHRASES = """how_do_I=how_can_I can_you=could_you would_you>could_you I_want_to=I_would_like_to I_need_to=I_have_to
    I'd_like_to>I_want_to is_it_possible_to>can_I is_there_a_way_to>can_I tell_me>let_me_know
    what_should_I_do=what_do_I_do right_now>at_the_moment how_much_time>how_long a_lot_of>lots_of in_order_to>to
    due_to_the=because_of_the due_to_a=because_of_a located_in=situated_in located_on=situated_on
    also_known_as=also_called such_as>like as_well_as>and consists_of>is_made_up_of a_number_of>several
    took_place>occurred returned_to>went_back_to more_than_a>over_a is_named_after=is_named_for
    was_named_after=was_named_for he_died>he_passed_away she_died>she_passed_away served_as>worked_as
    set_up_a>create_a showing_up>appearing show_up>appear find_out>learn figure_out>work_out find_me>look_up
    get_rid_of>remove"""
_CONTRACTIONS = """do_not=don't does_not=doesn't did_not=didn't is_not=isn't are_not=aren't was_not=wasn't
    were_not=weren't has_not=hasn't have_not=haven't cannot=can't will_not=won't could_not=couldn't
    would_not=wouldn't I_am=I'm what_is=what's it's>it_is they_are=they're we_are=we're you_are=you're I_will=I'll
    I_would=I'd I've>I_have there_is=there's"""
NUMBER_WORDS = word_list("two three four five six seven eight nine ten eleven twelve")


def _table(entries: str) -> list[tuple[str, str]]:
    table: list[tuple[str, str]] = []
    for entry in entries.split():
        one, other = re.split("[=>]", entry.replace("_", " "))
        table += [(one, other), (other, one)] if "=" in entry else [(one, other)]
    return table


_SYNONYM_OF = {(word, pos): other for pos, entries in _SYNONYMS.items() for word, other in _table(entries)}
_PATTERNS = {
    kind: [(re.compile(rf"\b{one}(?= \w)", re.IGNORECASE), other) for one, other in _table(entries)]
    for kind, entries in (("synonym", _PHRASES), ("contraction", _CONTRACTIONS))
}


def synonyms(annotation: Annotation) -> Iterator[Rewrite]:
    """Replace one word or set phrase with a synonym, or respell a date."""
    for token in tokens(annotation):
        phrase = token.alone
        if not phrase.stands_free or (token.place and not token.text.islower()) or token.child("fixed", "compound:prt"):
            continue
        other = _SYNONYM_OF.get((token.lemma if token.pos == "VERB" else token.lower, token.pos))
        if other and token.pos == "VERB":
            form = form_of(token) if token.child("obj", "nsubj:pass") and not token.child("xcomp", "iobj") else None
            other = form and inflected(other, form)
        elif token.pos == "NOUN" and (token.dep == "compound" or token.child("compound")):
            continue
        elif token.pos == "NUM" and token.dep == "nummod" and token.lower in NUMBER_WORDS and token.place:
            other = str(NUMBER_WORDS.index(token.lower) + 2)
        if (other and not phrase.after.startswith(" of ")) or (other and token.pos == "NOUN"):
            yield Rewrite(rewritten(annotation, {token.span: other}), True, "synonym")
    yield from _replaced(annotation, "synonym")
    if dated := re.search(r"\b(\d\d?) ([A-Z][a-z]{2,8}) (\d{4})\b", annotation.text):
        yield Rewrite(rewritten(annotation, {dated.span(): dated.expand(r"\2 \1, \3")}), True, "synonym")
    elif dated := re.search(r"\b([A-Z][a-z]{2,8}) (\d\d?), (\d{4})\b", annotation.text):
        yield Rewrite(rewritten(annotation, {dated.span(): dated.expand(r"\2 \1 \3")}), True, "synonym")


def contractions(annotation: Annotation) -> Iterator[Rewrite]:
    """Contract two words, as in "doesn't", or write a contraction out."""
    return _replaced(annotation, "contraction")


def _replaced(annotation: Annotation, kind: str) -> Iterator[Rewrite]:
    text = annotation.text
    for pattern, other in _PATTERNS[kind]:
        if not (found := pattern.search(text)):
            continue
        # "Why isn't it" has no long form, and the "'s" of "it's been" is "has".
        is_inverted = other.endswith("not") and re.search(r"(^|\b[Ww]hy |\b[Hh]ow )$", text[: found.start()])
        if (not is_inverted and not re.match(r" (been|got|taken|gone)\b", text[found.end() :])) or (
            other.startswith("ha") and not is_inverted
        ):
            new = capitalised(other) if found[0][0].isupper() and found[0][0] != "I" else other
            yield Rewrite(rewritten(annotation, {found.span(): new}), True, kind)
