"""Who takes part in a story: what to call them, whom a pronoun means, and whether two may be one."""

import re
from dataclasses import dataclass
from itertools import product

from frame_parsing.records import sentence_finder
from framesem.training.synthetic_pairs.nouns import MONTHS, PEOPLE, WEEKDAYS
from framesem.training.synthetic_pairs.phrases import Chunk, Token, word_set

_ALIKE = """mother,mom,mommy,mama,momma,mum father,dad,daddy,papa grandmother,grandma,granny,nana
grandfather,grandpa,granddad,granddaddy dog,puppy,doggy,pup,puppie cat,kitten,kitty,kittie rabbit,bunny pig,piggy
duck,duckling policeman,cop,officer,police,sheriff bird,seagull,owl,parrot,robin fish,goldfish"""
_SYNONYMS = {word: group.split(",")[0] for group in _ALIKE.split() for word in group.split(",")}
# A story seldom calls these by a name as well.
_ELDERS = word_set("mother father grandmother grandfather")
# These may be said of anybody who is also called something else.
_VAGUE = word_set(
    """animal baby boy child class classmate creature family friend girl group guest guy human kid lady man neighbor
    owner parent grandparent people person pet player student team visitor woman son daughter wife husband"""
)
_BEINGS = word_set(
    """alien alligator angel ant bear bee bug bully butterfly cashier chicken chipmunk clown cow cowboy deer dinosaur
    donkey dragon elephant fairy fireman fox frog ghost giraffe goat hamster horse knight librarian lifeguard lion
    magician mailman monkey monster mouse ox panda penguin pirate pony prince princess principal raccoon rat rooster
    sailor shark sheep snake spider squirrel tiger turtle vet waiter waitress whale witch wizard wolf zebra"""
).union(PEOPLE, _SYNONYMS, _VAGUE)
_TO_BEINGS = word_set("ask call chase feed follow greet help hug invite kiss pet push teach tease tell thank wake")
_LIFELESS = word_set("toy wooden stuffed plastic paper teddy rubber hot chili corn fried whole")
_GENDERS = {
    **dict.fromkeys(word_set("he him his himself father grandfather boy man brother son uncle king prince mr."), "he"),
    **dict.fromkeys(
        word_set("she her herself mother grandmother girl woman lady sister daughter aunt queen princess mrs. ms."),
        "she",
    ),
}
_NOT_OF_A_NAME = ("case", "cc", "conj", "appos", "acl", "acl:relcl", "nmod", "advmod", "advcl", "parataxis", "mark")
_UNCERTAIN = word_set("no any each every some other another all both many most few one what which whose your")


@dataclass(frozen=True)
class Party:
    """One or several nouns, as an option would write them."""

    text: str
    nouns: tuple[Token, ...]

    @property
    def is_being(self) -> bool:
        return is_being(self.nouns[0])

    @property
    def is_plural(self) -> bool:
        number = self.nouns[0].child("nummod")
        return len(self.nouns) > 1 or self.nouns[0].alone.is_plural or bool(number and number.lower not in ("one", "1"))

    def is_named_in(self, text: str) -> bool:
        return any(re.search(rf"(?i)\b{re.escape(noun.text)}\b", text) for noun in self.nouns)

    def shares_noun(self, other: "Party") -> bool:
        return bool(set(map(_key, self.nouns)) & set(map(_key, other.nouns)))

    def may_be(self, other: "Party") -> bool:
        """Whether the two may be the same, or one a part of the other."""
        return any(_may_be_one(*pair) for pair in product(self.nouns, other.nouns))


def sentence_of(token: Token) -> int:
    return sentence_finder(token.annotation)(token.span[0])[0]


def is_quoted(token: Token) -> bool:
    return len(re.findall('["“”]', token.alone.before)) % 2 == 1


def is_being(noun: Token) -> bool:
    """Tell whether a noun is a person or an animal. A name is one if it acts, or is helped, thanked or the like."""
    if noun.pos not in ("NOUN", "PROPN") or noun.text in (*MONTHS, *WEEKDAYS):
        return False
    if any(word.lower in _LIFELESS for word in noun.children("amod", "compound")):
        return False
    if _key(noun) in _BEINGS or noun.pos == "NOUN":
        return _key(noun) in _BEINGS or (noun.frame or "").startswith(("People", "Kinship", "Animals"))
    uses = (token.head if token.dep in ("conj", "flat") else token for token in _mentions(noun))
    return not noun.child("det") and any(
        use.head.pos == "VERB" and (use.dep in ("nsubj", "iobj") or (use.dep == "obj" and use.head.lemma in _TO_BEINGS))
        for use in uses
    )


def party_at(noun: Token) -> Party | None:
    """Return the party that a noun names, or None for an unresolved pronoun or a vague "one of the boys"."""
    if noun.pos == "PRON":
        meant = antecedent(noun)
        return Party(text, (meant,)) if meant and (text := _called(meant)) and not noun.child("conj") else None
    nouns = tuple(_name_of(one) for one in (noun, *noun.children("conj")))
    texts = [text for one in nouns if (text := _called(one)) and is_being(one) == is_being(nouns[0])]
    return Party(" and ".join(texts), nouns) if len(texts) == len(nouns) <= 2 and not noun.phrase().has("or") else None


def antecedent(pronoun: Token) -> Token | None:
    """Return whom "he" or "she" means, if the last sentence with a candidate has only one, and is about them."""
    if not (gender := _GENDERS.get(pronoun.lower)) or is_quoted(pronoun):
        return None
    others = {_key(_name_of(noun)) for noun in pronoun.head.children("nsubj", "obj", "iobj", "obl")}
    here = sentence_of(pronoun)
    # The sentence before counts in any case: in "Ann fell. Her aunt ran up and Bo helped her", the aunt is nearer.
    for back in (1, 2, 3):
        start = pronoun.annotation.sentences[max(here - back, 0)][0]
        earlier = [noun for noun in pronoun.neighbours[: pronoun.place] if noun.span[0] >= start and is_being(noun)]
        beings = [noun for noun in earlier if noun.dep not in ("flat", "compound") and not noun.alone.is_plural]
        fitting = [n for n in beings if _key(_name_of(n)) not in others and _gender(_name_of(n)) in (gender, None)]
        if fitting:
            is_topic = any(noun.dep in ("nsubj", "nmod:poss") for noun in fitting)
            meant = _name_of(fitting[-1])
            is_alone = all(_key(_name_of(noun)) == _key(meant) for noun in fitting)
            return meant if is_alone and is_topic and (_gender(meant) or meant.pos == "PROPN") else None
    return None


def _key(noun: Token) -> str:
    word = noun.lower if noun.pos == "PROPN" else noun.lemma
    return _SYNONYMS.get(word, word)


def _mentions(noun: Token) -> list[Token]:
    return [token for token in noun.neighbours if token.lower == noun.lower]


def _gender(noun: Token) -> str | None:
    """Return "he" or "she" for a noun. A name takes the pronoun that mostly follows it as a subject."""
    if _key(noun) in _GENDERS:
        return _GENDERS[_key(noun)]
    votes = []
    for mention in (token for token in _mentions(noun) if token.dep == "nsubj" and not token.child("conj")):
        after = (t for t in noun.neighbours[mention.place + 1 :] if t.lower in _GENDERS or is_being(t))
        if (following := next(after, None)) and following.pos == "PRON":
            votes.append(_GENDERS[following.lower])
    return next((gender for gender in ("he", "she") if votes.count(gender) > 2 / 3 * len(votes)), None)


def _name_of(noun: Token) -> Token:
    """Return the "Spot" of "his dog Spot" or of "a dog named Spot", or else the noun itself."""
    naming = [verb for verb in noun.children("acl") if verb.lemma in ("name", "call")]
    names = [*noun.children("appos"), *(name for verb in naming for name in verb.children("xcomp", "obj"))]
    return names[0] if len(names) == 1 and names[0].pos == "PROPN" and not names[0].child("conj") else noun


def _called(noun: Token) -> str | None:
    phrase = noun.phrase(*_NOT_OF_A_NAME)
    if (
        noun.pos not in ("NOUN", "PROPN")
        or phrase.has(",", "VERB", "AUX", "ADP", *_UNCERTAIN)
        or len(phrase.tokens) > 5
    ):
        return None
    if noun.pos == "PROPN" and phrase.tokens[0].pos == "PRON" and _key(noun) not in _BEINGS:
        phrase = Chunk(noun, noun.place, phrase.last)
    text = re.sub("^an? ", "the ", " ".join(phrase.text.split()), flags=re.IGNORECASE)
    text = re.sub(r"^(The|His|Her|Their|My|Our|Its)\b", lambda word: word[0].lower(), text)
    if text == noun.lower and _key(noun) in _ELDERS:
        return text if noun.dep == "conj" else text.title()
    is_bare = noun.pos == "NOUN" and not noun.child("det", "nmod:poss", "nummod")
    # The parser may end the phrase too early in "her friend Kim's house".
    return None if is_bare or '"' in text or re.match(r" [A-Z]\w+'s", phrase.after) else text


def _may_be_one(one: Token, other: Token) -> bool:
    first, second = ({_key(word) for word in (noun, *noun.children("flat", "compound"))} for noun in (one, other))
    if first & second or _is_called(one, other) or _is_called(other, one):
        return True
    # One sentence's "friend" or "brothers" need not be another's.
    shifts = any(_key(n) == "friend" or (n.alone.is_plural and _key(n) in PEOPLE | _VAGUE) for n in (one, other))
    if not shifts and _stand_apart(one, other):
        return False
    keys, names = {_key(one), _key(other)}, [n.pos == "PROPN" and _key(n) not in _BEINGS for n in (one, other)]
    if all(names):
        return one.lower[:3] == other.lower[:3]
    if keys & _ELDERS:
        return bool(keys & word_set("family parent grandparent people person woman man lady wife husband mr. mrs."))
    return any(names) or bool(keys & _VAGUE)


def _is_called(noun: Token, name: Token) -> bool:
    return any(_name_of(mention).lower == name.lower for mention in _mentions(noun))


def _stand_apart(one: Token, other: Token) -> bool:
    """Tell whether the story joins two nouns by "and" somewhere, or gives them two roles of one verb."""
    for a, b in product(_mentions(one), _mentions(other)):
        are_joined = (a.dep == "conj" and a.head == b) or (b.dep == "conj" and b.head == a)
        share_verb = a.head == b.head and a.head.pos == "VERB" and a.head.lemma not in ("name", "call", "become")
        if are_joined or (share_verb and "nsubj" in (a.dep, b.dep) and {a.dep, b.dep} & {"obj", "iobj", "obl"}):
            return True
    return False
