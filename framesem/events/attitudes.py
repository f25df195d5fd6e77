"""Sorts the words that embed a clause by what they say of it: "deny", "plan", "suspect", "manage", "know"."""

from enum import Enum, auto

from frame_parsing.lexicon.rolesets import Rolesets
from framesem.events.clauses import HEARSAY, Clauses, Embedding


class Attitude(Enum):
    """Each comment gives the clause's status after the word, and after the word negated."""

    KNOWS = auto()  # fact, fact
    SAYS = auto()  # fact, possible
    DOES = auto()  # fact, denied: "managed to", "it is true that"
    DENIES = auto()  # denied, possible
    PREVENTS = auto()  # denied, fact: "failed to", "stopped them from"
    PLANS = auto()  # planned, denied
    BELIEVES = auto()  # possible, denied
    DOUBTS = auto()  # possible, fact
    WONDERS = auto()  # possible, possible: "alleged", "asked them to"


def _listed(names: dict[Attitude, str]) -> dict[str, Attitude]:
    return {name: attitude for attitude, spaced in names.items() for name in spaced.split()}


_BY_FRAME = _listed(
    {
        Attitude.KNOWS: "Awareness Becoming_aware Remembering_information Experiencer_focus Experiencer_obj "
        "Emotion_directed Forgiveness Judgment Judgment_direct_address Rewards_and_punishments Verdict Fining",
        Attitude.SAYS: "Statement Telling Reporting Reveal_secret Affirm_or_deny Complaining Warning Verification "
        "Evidence Reasoning Communication Communication_manner Communication_response Text_creation Bragging",
        Attitude.DOES: "Success_or_failure Activity_start Activity_ongoing Activity_finish Activity_resume Causation "
        "Process_start Process_continue Assistance Correctness Perception_experience Capability Daring",
        Attitude.PREVENTS: "Preventing_or_letting Thwarting Avoiding Prohibiting_or_licensing Activity_stop Feigning",
        Attitude.PLANS: "Purpose Commitment Deciding Choosing Scheduling Making_arrangements Make_agreement_on_action "
        "Be_in_agreement_on_action Agree_or_refuse_to_act Imposing_obligation Being_obligated Required_event "
        "Activity_prepare Activity_ready_state Offering Project Hiring Sentencing",
        Attitude.BELIEVES: "Opinion Certainty Likelihood Expectation Predicting Desiring Appearance Give_impression "
        "Needing Willingness Estimating",
        Attitude.WONDERS: "Suspicion Fear Cogitation Questioning Request Attempt Attempt_suasion Discussion "
        "Notification_of_charges Unattributed_information Run_risk Seeking_to_achieve Arrest",
    }
)
# A frame holds opposites, as Affirm_or_deny does, and FrameNet lacks many words. These decide before the frame.
_BY_LEMMA = _listed(
    {
        Attitude.KNOWS: "apologise apologize convict forget know realise realize regret",
        Attitude.SAYS: "add admit agree confirm find insist note plead rule show state testify write",
        Attitude.DOES: "able allow enable force get guilty happen help let manage permit true",
        Attitude.DENIES: "acquit baseless contest deny disprove dismiss dispute false incorrect lie myth refute reject "
        "rule_out unfounded untrue wrong",
        Attitude.PREVENTS: "abandon block call_off cancel decline drop fail halt impossible neglect refuse scrap "
        "shelve unable unwilling",
        Attitude.PLANS: "about approve authorise authorize contract deal delay due instruct order permission persuade "
        "plan poise postpone require resolve set slate vote",
        Attitude.BELIEVES: "assume assumption belief believe chance evidence indication possibility possible proof "
        "reckon sign think",
        Attitude.DOUBTS: "doubt doubtful unlikely",
        Attitude.WONDERS: "accuse allegation allege appear assert bid claim concern consider contend explore fear "
        "hint imply move mull propose rumor rumour seem speculate suggest suspect suspicion talk threaten uncertain "
        "unclear weigh worried worry",
    }
)
# An infinitive changes some words: "forgot to pay", "is said to have paid", "agreed to pay", "told him to pay".
_BEFORE_INFINITIVE = _listed(
    {
        Attitude.PREVENTS: "forget",
        Attitude.DOES: "come find go go_on had proceed remember turn_out use",
        Attitude.PLANS: "agree expect going gon have tell",
        Attitude.WONDERS: "report say understand warn",
    }
)


def attitude_of(clauses: Clauses, embedding: Embedding) -> Attitude | None:
    """Return what a governor says of its complement, or None if it leaves the complement as it stands."""
    word, form = embedding
    event, rolesets, pos = clauses.events.get(word), Rolesets.load(), clauses.words[word].pos
    roleset = rolesets.named(event.roleset) if event and event.roleset in rolesets.ids else None
    # A noun's roleset names its verb: "deny" for "denial".
    lemmas = [roleset.name.partition(".")[0] if roleset else None, clauses.lemmas[word], clauses.forms[word]]
    frames = [clauses.frame(word), *(roleset.frames if roleset else ())]
    attitude = _first(_BY_LEMMA, lemmas) or _first(_BY_FRAME, frames)
    if form != "infinitive":
        return Attitude.WONDERS if _is_hearsay(clauses, embedding) else attitude
    if {clauses.forms[word], *clauses.child_forms(word, "amod")} & {"first", "last", "only", "latest"}:
        return Attitude.DOES
    if clauses.frame(word) == "Desiring" and not clauses.children(word, "obj"):
        return Attitude.PLANS  # "Hopes to buy it", unlike "wants them to buy it".
    # Most verbs and nouns before an infinitive look ahead: "lobbied to", "a chance to". "Glad to" does not.
    is_headline = pos in ("NOUN", "PROPN") and not clauses.children(word, "det", "case", "nmod:poss")  # "Acme to buy"
    unlisted = Attitude.PLANS if is_headline else None if pos == "ADJ" else Attitude.WONDERS
    return _first(_BEFORE_INFINITIVE, lemmas[::-1]) or attitude or unlisted


def _is_hearsay(clauses: Clauses, embedding: Embedding) -> bool:
    """Whether a governor passes on the word of somebody who is not named."""
    word, form = embedding
    if clauses.words[word].pos in ("NOUN", "PROPN"):
        return clauses.forms[word] in HEARSAY
    if form != "finite":
        return False
    if clauses.is_hearsay(word):
        return True
    # "It was reported that" and "I am told that"; but "staff were told that" tells of an announcement.
    passive = set() if clauses.children(word, "obl:agent") else clauses.child_forms(word, "aux:pass")
    if clauses.lemmas[word] == "tell":
        return bool(passive & {"am", "'m", "’m", "are", "'re", "’re"})
    return bool(passive) and clauses.lemmas[word] in ("report", "say", "understand")


def _first(table: dict[str, Attitude], keys: list[str | None]) -> Attitude | None:
    return next((table[key] for key in keys if key in table), None)
