"""Tells which of a parser's predicates are events, and which are of the same kind as a frame."""

from frame_parsing.entities.entity_phrases import word_set
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.rolesets import Rolesets
from frame_parsing.records import Event
from framesem.events.clauses import Clauses
from framesem.events.date_phrases import is_date

# Participles that describe a thing, as in "a firm based in Leeds" and "is known for".
_STATES = word_set("attached based called headquartered known located named pending situated surrounded titled")
# With no agent, these only qualify the clause after them: "seems to have paid", "is said to have paid".
_QUALIFIERS = word_set("allege appear believe expect report rumor rumour say seem stand suppose think understand")


def tells_of_event(clauses: Clauses, event: Event) -> bool:
    """Whether something happens. PropBank also marks states and things, as in "is tired" and "its prices"."""
    word = clauses.word_of(event)
    if event.is_auxiliary or not clauses.has_syntax:
        return not event.is_auxiliary and (event.pos == "VERB" or bool(event.arguments))
    if clauses.is_a(word, "amod", "case", "compound", "fixed", "mark", "nmod:desc"):
        return False  # "a stolen car", "following the strike"
    is_past = bool(clauses.child_forms(word, "cop", "aux") & {"was", "were", "been"})
    if event.pos == "ADJ":
        # The parser may take a passive, as in "two were injured", for an adjective.
        is_feeling = (event.frame or "").startswith(("Emotion", "Experiencer", "Biological"))
        return is_past and clauses.forms[word].endswith(("ed", "en")) and not is_feeling
    auxiliaries = clauses.child_forms(word, "aux")
    is_timeless = auxiliaries <= {"is", "are"} if auxiliaries else not clauses.is_a(word, "root")
    if clauses.forms[word] in _STATES and is_timeless and not event.agent:
        return False
    if event.pos not in ("NOUN", "PROPN"):
        return not (clauses.is_hearsay_idiom(word) or _is_formula(clauses, event, word))
    # A noun needs more than "its" or another noun before it: "Acme's purchase", "the sale of the mill".
    spans = event.agent_span, event.patient_span
    parties = [span for span in spans if span and not is_date(clauses.text[slice(*span)])]
    heads = [head for span in parties if (head := clauses.names.head(span)) is not None]
    is_doer = word in heads or clauses.lemmas[word] in Lexicon.load().person_nouns  # "the founder of Acme"
    has_party = len(heads) > 1 or any(head > word or clauses.words[head].pos == "PROPN" for head in heads)
    has_setting = any(
        one.label in ("ARGM-TMP", "ARGM-LOC") and one.start > event.target[0][0] for one in event.arguments
    )
    return not is_doer and (has_party or has_setting)


def _is_formula(clauses: Clauses, event: Event, word: int) -> bool:
    """Whether a verb only introduces something else, as in "is going to", "seems to" and the label "Sent:"."""
    if clauses.children(word, "xcomp", "ccomp", "csubj"):
        return not event.arguments or (event.lemma in _QUALIFIERS and not event.agent)
    return clauses.forms[word + 1 : word + 2] == [":"] and not (event.agent or event.patient)


def narrower_rolesets(frame: str, lexicon: Lexicon) -> set[str]:
    """Return the rolesets that FrameNet puts in a frame's parent, but that have a role of the frame's own.

    "Acquire" and "get" are both in Getting, the parent of Commerce_buy. Only "acquire" has a seller.
    """
    child = lexicon.frame_id(frame)
    parents = [one.parent for one in lexicon.relations if one.kind == "Inheritance" and one.child == child]

    def role_names(*frames: int) -> set[str]:
        return {lexicon.roles[role].name.lower() for one in frames for role in lexicon.roles_of_frame[one]}

    own_roles, parent_names = role_names(child) - role_names(*parents), {lexicon.frames[one] for one in parents}
    return {
        roleset.name
        for roleset in Rolesets.load().all
        if parent_names.intersection(roleset.frames)
        and own_roles.intersection(role.description.lower() for role in roleset.roles)
    }
