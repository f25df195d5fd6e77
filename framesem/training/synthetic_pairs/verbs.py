"""The forms of English verbs. FrameNet lists them too, but does not say which is which."""

import re
from typing import Literal

from framesem.training.synthetic_pairs.phrases import Chunk, Token, word_set

VerbForm = Literal["base", "s", "ing", "past", "participle"]

_LISTED = """
bear,bore,borne beat,beat,beaten become,became,become begin,began,begun bend,bent bind,bound bite,bit,bitten
blow,blew,blown break,broke,broken breed,bred bring,brought broadcast,broadcast build,built buy,bought cast,cast
catch,caught choose,chose,chosen come,came,come cost,cost cut,cut deal,dealt dig,dug do,did,done draw,drew,drawn
drink,drank,drunk drive,drove,driven eat,ate,eaten fall,fell,fallen feed,fed feel,felt fight,fought find,found flee,fled
fly,flew,flown forbid,forbade,forbidden forget,forgot,forgotten forgive,forgave,forgiven freeze,froze,frozen get,got
give,gave,given go,went,gone grow,grew,grown hang,hung have,had hear,heard hide,hid,hidden hit,hit hold,held hurt,hurt
keep,kept know,knew,known lay,laid lead,led leave,left lend,lent let,let light,lit lose,lost make,made mean,meant
meet,met pay,paid put,put quit,quit read,read ride,rode,ridden ring,rang,rung rise,rose,risen run,ran,run say,said
see,saw,seen seek,sought sell,sold send,sent set,set shake,shook,shaken shoot,shot show,showed,shown
shrink,shrank,shrunk shut,shut sing,sang,sung sink,sank,sunk sit,sat sleep,slept speak,spoke,spoken spend,spent
split,split spread,spread stand,stood steal,stole,stolen stick,stuck strike,struck swear,swore,sworn sweep,swept
swim,swam,swum take,took,taken teach,taught tear,tore,torn tell,told think,thought throw,threw,thrown
understand,understood wake,woke,woken wear,wore,worn win,won write,wrote,written
"""
_IRREGULAR = {forms[0]: (forms[1], forms[-1]) for forms in (entry.split(",") for entry in _LISTED.split())}
_PREFIX = re.compile("^(un(der)?|over|with|mis|re|out|up|co-)")
_DOUBLING = word_set(
    "admit begin commit control equip forbid forget occur omit permit prefer refer submit transfer unplug"
)


def inflected(lemma: str, form: VerbForm) -> str:
    """Return one form of a verb."""
    stem = lemma if lemma in _IRREGULAR else _PREFIX.sub("", lemma)
    if form in ("past", "participle") and stem in _IRREGULAR:
        return lemma.removesuffix(stem) + _IRREGULAR[stem][form == "participle"]
    if form == "base":
        return lemma
    with_i = re.sub("(?<=[^aeiou])y$", "i", lemma)
    if form == "s":
        return "has" if lemma == "have" else with_i + ("es" if re.search("([sxzoi]|[cs]h)$", with_i) else "s")
    doubled = lemma[-1] if lemma in _DOUBLING or re.fullmatch("(un)?[^aeiou]*[aeiou][bdgmnprt]", lemma) else ""
    if form == "ing":
        return re.sub("(?<!e)e$", "", re.sub("ie$", "y", lemma)) + doubled + "ing"
    return with_i.removesuffix("e") + doubled + "ed"


def form_of(verb: Token) -> VerbForm | None:
    """Return the form that a verb is in, or None if it is misspelled or could be of two tenses, as "put" is."""
    helpers = verb.children("aux", "aux:pass") or (
        verb.head.children("aux", "aux:pass") if _shares_helpers(verb) else []
    )
    order: tuple[VerbForm, ...] = ("base", "s", "ing", "past", "participle")
    if verb.dep in ("acl", "amod") or (helpers and helpers[-1].lemma in ("be", "have", "get")):
        order = ("participle", "ing", "base")
    elif not helpers and verb.child("nsubj") and verb.lower == verb.lemma == inflected(verb.lemma, "past"):
        return None
    return next((form for form in order if inflected(verb.lemma, form) == verb.lower), None)


def finite(lemma: str, subject: Chunk, *, past: bool) -> str:
    """Return the form of a verb that agrees with its subject."""
    is_speaker = subject.as_subject() == "I"
    if lemma == "be":
        return ("was", "were")[subject.is_plural] if past else "am" if is_speaker else ("is", "are")[subject.is_plural]
    return inflected(lemma, "past" if past else "base" if is_speaker or subject.is_plural else "s")


def _shares_helpers(verb: Token) -> bool:
    return verb.dep == "conj" and not verb.child("nsubj", "obj")
