"""Words that mean the opposite of each other. FrameNet cannot tell, since "rise" and "fall" share a frame.

Converses such as "buy" and "sell" are not here: they tell of one event from its two sides.
"""

# Each entry is two sides. Every word of one side is an opposite of every word of the other, and the first is the usual.
_VERBS = """
accept,approve/reject,decline,refuse admit,confirm/deny allow,permit/forbid,prohibit,ban,block
add/remove,delete,subtract agree/disagree appear/disappear,vanish approve/disapprove arrive/leave,depart
enter/leave,exit join/leave,quit stay,remain/leave ascend/descend attack/defend attract/repel attach/detach
activate/deactivate enable/disable arm/disarm assemble/dismantle,disassemble begin,start/end,stop,finish
continue,resume/stop,pause,suspend,discontinue believe/doubt,disbelieve block/unblock
book,reserve,schedule,confirm,renew/cancel brighten/dim,darken build,construct/destroy,demolish create/destroy,delete
capture,arrest,imprison/release,free catch/miss hit/miss connect/disconnect convict/acquit cover/uncover credit/debit
deposit/withdraw dress/undress encourage/discourage encrypt/decrypt encode/decode expand,grow/shrink,contract
export/import fasten/unfasten fill/empty find/lose win,gain/lose fold/unfold follow/precede follow/unfollow
freeze/unfreeze,thaw,melt heat,warm/cool,chill help/hinder,harm hide,conceal/show,reveal hire/fire,dismiss
appoint/dismiss improve/worsen,deteriorate include/exclude,omit increase,raise/decrease,reduce,lower
rise,increase/fall,drop,decline inflate/deflate inhale/exhale install/uninstall keep/discard laugh/cry
lengthen,extend/shorten like,enjoy/dislike,hate love,adore/hate,despise link/unlink live,survive/die load/unload
lock/unlock marry/divorce maximize/minimize multiply/divide mute/unmute obey/disobey open/close,shut
overestimate/underestimate overpay/underpay overcharge/undercharge pack/unpack pair/unpair pass,succeed/fail
plug/unplug praise/criticize,blame,condemn promote/demote,relegate protect/endanger prove/disprove push/pull
qualify/disqualify remember/forget repair,fix/break,damage respect/disrespect reward/punish save/spend,waste
simplify/complicate sink/float sit/stand sleep/wake smile/frown strengthen/weaken subscribe/unsubscribe support/oppose
tie/untie tighten/loosen trust/distrust,mistrust understand/misunderstand unite,merge,combine/divide,split,separate
upgrade/downgrade upload/download whisper/shout widen,broaden/narrow wrap/unwrap zip/unzip accelerate/decelerate
advance/retreat establish/abolish emigrate/immigrate notice/overlook,ignore grant/revoke,deny overrate/underrate
"""
_ADJECTIVES = """
able/unable absent/present acceptable/unacceptable accurate/inaccurate active/inactive alive/dead ancient/modern
asleep/awake available/unavailable aware/unaware bad/good better/worse best/worst beautiful,pretty/ugly
big,large,huge/small,tiny bigger,larger/smaller biggest,largest/smallest black/white bright/dim,dark busy/idle
careful/careless certain,sure/uncertain,unsure cheap,inexpensive/expensive,costly cheapest/priciest clean/dirty
clear/unclear closest,nearest/farthest,furthest cold/hot,warm colder/hotter,warmer comfortable/uncomfortable
common/rare,uncommon compatible/incompatible complete/incomplete correct,right/incorrect,wrong dangerous,unsafe/safe
deep/shallow dependent/independent different/identical,similar,same difficult,hard/easy harder/easier direct/indirect
domestic/foreign,international dry/wet early/late earlier/later earliest/latest eastern/western east/west
effective/ineffective efficient/inefficient eligible/ineligible empty/full expected/unexpected external/internal
fair/unfair false/true familiar/unfamiliar famous/unknown,obscure fast,quick/slow faster,quicker/slower
fastest/slowest female/male first/last formal/informal frequent/infrequent fresh/stale friendly/hostile,unfriendly
guilty/innocent happy/sad,unhappy healthy/unhealthy,sick heavy/light helpful/unhelpful high/low higher/lower
highest/lowest upper/lower honest/dishonest important/unimportant incoming/outgoing indoor/outdoor inner/outer
interesting/boring left/right legal/illegal likely/unlikely long/short longer/shorter longest/shortest tall/short
loose/tight loud,noisy/quiet louder/quieter,softer lucky/unlucky major/minor mandatory,compulsory/optional,voluntary
many/few maximum/minimum more/less,fewer most/least narrow/wide,broad natural/artificial necessary/unnecessary
negative/positive new,young/old newer,younger/older newest,youngest/oldest next/previous,last normal/abnormal
northern/southern north/south northeastern/southwestern northwestern/southeastern official/unofficial online/offline
open/closed permanent/temporary physical/virtual pleasant/unpleasant polite/rude,impolite poor/rich,wealthy
popular/unpopular possible/impossible private/public regular/irregular relevant/irrelevant reliable/unreliable
rough/smooth rural/urban senior/junior simple/complex,complicated soft/hard stable/unstable strong/weak
stronger/weaker strongest/weakest successful/unsuccessful sufficient/insufficient superior/inferior sweet/sour,bitter
thick/thin top/bottom useful/useless usual/unusual valid/invalid visible/invisible vertical/horizontal
willing/unwilling authorized/unauthorized
"""
_ADVERBS = """
always/never often,frequently,usually/rarely,seldom quickly,rapidly/slowly directly/indirectly correctly/incorrectly
successfully/unsuccessfully officially/unofficially permanently/temporarily publicly/privately legally/illegally
automatically/manually forward/backward upstairs/downstairs indoors/outdoors loudly/quietly well/badly,poorly
accidentally/deliberately early/late earlier/later more/less most/least north/south east/west faster/slower
"""
_PARTICLES = "on/off up/down in/out before/after above/below inside/outside with/without over/under for/against"
_NOUNS = """
arrival/departure beginning,start/end birth/death victory,win/defeat,loss success/failure profit,gain/loss
increase,rise/decrease,fall deposit/withdrawal friend,ally/enemy winner/loser majority/minority maximum/minimum
entrance/exit import/export summer/winter morning/evening,night day/night north/south east/west top/bottom war/peace
advantage/disadvantage strength/weakness presence/absence supporter/opponent upgrade/downgrade ancestor/descendant
predecessor/successor sunrise/sunset activation/deactivation approval/rejection credit/debit asset/liability
"""


def _table(entries: str) -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for entry in entries.split():
        one, other = (tuple(side.split(",")) for side in entry.split("/"))
        for side, opposite in ((one, other), (other, one)):
            table.update({word: (*table.get(word, ()), *opposite) for word in side})
    return table


_BY_TAG = {
    "VERB": _table(_VERBS),
    "ADJ": _table(_ADJECTIVES),
    "ADV": _table(_ADVERBS),
    "ADP": _table(_PARTICLES),
    "NOUN": _table(_NOUNS),
}


def opposites_of(lemma: str, pos: str) -> tuple[str, ...]:
    """Return the opposites of a word with a Universal Dependencies tag, the usual one first."""
    return _BY_TAG.get(pos, {}).get(lemma.lower(), ())


def every_opposite(lemma: str) -> set[str]:
    """Return the opposites of a word in any part of speech, particles such as "on" and "off" included."""
    return {opposite for pos in _BY_TAG for opposite in opposites_of(lemma, pos)}


def are_opposites(lemma: str, other: str) -> bool:
    return other.lower() in every_opposite(lemma)
