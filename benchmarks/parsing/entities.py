"""The accuracy and the cost of entities, beside a baseline of rules: the nearest noun that agrees, and string match.

python -m benchmarks.parsing.entities --gum gum/coref-test.jsonl --gap gap/validation.tsv

It needs scorch, which computes the CoNLL-2012 scores.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from scorch import scores

from benchmarks.measuring import in_turns, least_seconds, print_table
from benchmarks.parsing.coreference_data import GapExample, read_documents, read_gap
from frame_parsing.entities.entity_linking import link_mentions
from frame_parsing.entities.entity_mentions import HE, IT, SHE, THEY, Mention, TextMentions
from frame_parsing.entities.entity_names import Names
from frame_parsing.entities.entity_phrases import Phrases, word_set
from frame_parsing.records import SENTENCE_LAYERS, Span
from framesem import Annotation, FrameParser

PARTS = ["accuracy", "cost"]
_OUTSIDE_PHRASE = word_set("advcl advmod aux case cc cop csubj discourse expl mark nsubj obl parataxis punct")

Clusters = list[set[tuple[int, object]]]


def main() -> None:
    flags = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    flags.add_argument("--gum", type=Path, required=True, help="a split of OntoGUM")
    flags.add_argument("--gap", type=Path, required=True, help="a split of GAP")
    flags.add_argument("--parser", help="default: the bundled one")
    flags.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    arguments = flags.parse_args()

    parser, gum = FrameParser.from_pretrained(arguments.parser), read_documents(arguments.gum)
    if "accuracy" in arguments.parts:
        gap = read_gap(arguments.gap)
        found = parser.parse([one.text for one in (*gum, *gap)], layers=["syntax", "entities"])
        baseline = [by_rules(annotation, parser.lexicon.person_nouns) for annotation in found]
        ours, rules = (
            gap_scores(gap, side[len(gum) :]) | conll_scores(gum, side[: len(gum)]) for side in (found, baseline)
        )
        print_table(["", "Entities", "Rules"], [[name, ours[name], rules[name]] for name in ours])
    if "cost" in arguments.parts:
        print_cost(parser, [annotation.text for annotation in gum[::3]])


def gap_scores(gold: Sequence[GapExample], found: Sequence[Annotation]) -> dict[str, float]:
    """A name counts as chosen if it is in the proper name, or holds the head, of a mention of the pronoun's entity."""
    right = chosen = wanted = 0
    for example, annotation in zip(gold, found, strict=True):
        names = Names(annotation)
        mentions = [
            span for entity in annotation.entities if example.pronoun in entity.mentions for span in entity.mentions
        ]
        heads = [head for span in mentions if (head := names.head(span)) is not None]
        spans = [names.phrases.span(names.phrases.names.get(head, range(head, head + 1))) for head in heads]
        for (start, end), is_right in example.names:
            is_chosen = any(start < span[1] and span[0] < end for span in spans)
            right, chosen, wanted = right + (is_chosen and is_right), chosen + is_chosen, wanted + is_right
    return {"GAP precision": 100 * right / max(chosen, 1), "GAP F1": 200 * right / (chosen + wanted)}


def conll_scores(gold: Sequence[Annotation], found: Sequence[Annotation]) -> dict[str, float]:
    """Spans must match exactly. The corpus keeps clauses and appositions in a mention, so ours are widened first."""
    key, as_given = (
        _clusters(side, lambda one: (entity.mentions for entity in one.entities)) for side in (gold, found)
    )
    widened = _clusters(found, ontonotes_spans)
    return {
        "OntoGUM CoNLL F1": 100 * scores.conll2012(key, widened),
        "OntoGUM MUC precision": 100 * scores.muc(key, widened)[1],
        "OntoGUM CoNLL F1, spans not widened": 100 * scores.conll2012(key, as_given),
    }


def _clusters(annotations: Sequence[Annotation], spans: Callable[[Annotation], Iterator[Sequence[Span]]]) -> Clusters:
    seen: set[tuple[int, object]] = set()
    clusters = []
    for number, annotation in enumerate(annotations):
        for mentions in spans(annotation):
            if len(cluster := {(number, span) for span in mentions} - seen) > 1:
                clusters.append(cluster)
                seen |= cluster
    return clusters  # type: ignore[return-value]


def ontonotes_spans(annotation: Annotation) -> Iterator[list[Span]]:
    """Yield each entity's mentions as OntoNotes marks them: whole subtrees, with a possessive's ending."""
    names = Names(annotation)
    for entity in annotation.entities:
        heads = {span: head for span in entity.mentions if (head := names.head(span)) is not None}
        beside = {part for head in heads.values() for part in names.phrases.appositions(head)}
        yield [_widened(names.phrases, head, span) for span, head in heads.items() if head not in beside]


def _widened(phrases: Phrases, head: int, span: Span) -> Span:
    words, (start, end) = phrases.words, span
    for child in phrases.dependents(head):
        kind = (words[child].dep or "").split(":")[0]
        if kind == "conj" and words[child].start >= end:
            break
        if words[child].dep == "nmod:desc":
            start = min(start, words[phrases.first[child]].start)
        if child > head and (kind not in _OUTSIDE_PHRASE or words[child].pos == "PART"):
            last = phrases.last[child]
            end = max(end, words[last - (phrases.forms[last] in ",.;:")].end)
    return start, end


def by_rules(annotation: Annotation, people: frozenset[str]) -> Annotation:
    """Link a pronoun to the nearest mention that agrees, and a noun phrase to the nearest with the same words."""
    text = TextMentions(annotation)
    phrases, mentions = text.phrases, text.mentions

    def fits(mention: Mention, other: Mention) -> bool:
        if other.pronoun:
            return mention.pronoun == other.pronoun
        is_person = phrases.words[other.head].lemma in people or (other.last_name and not other.noun)
        if mention.pronoun in (HE, SHE, IT):
            return not other.is_plural and bool(is_person) == (mention.pronoun != IT)
        if mention.pronoun:
            return mention.pronoun == THEY and other.is_plural
        if mention.last_name:
            return set(mention.name) - {0} <= set(other.name)
        has_article = phrases.forms[phrases.extent(mention.head).start] in ("the", "this", "that", "these", "those")
        return has_article and (mention.noun, mention.is_plural) == (other.noun, other.is_plural)

    nearest = [
        [(place, 1.0) for place in range(index) if fits(mention, mentions[place])][-1:]
        for index, mention in enumerate(mentions)
    ]
    return replace(annotation, entities=link_mentions(text, nearest, threshold=0.5))


def print_cost(parser: FrameParser, texts: list[str]) -> None:
    paragraphs = [part for text in texts for part in text.split("\n\n")]
    ways = {"without": partial(parser.parse, layers=SENTENCE_LAYERS), "with": parser.parse}
    rows = []
    for name, parts in {"documents": texts, "paragraphs": [paragraphs[start::4] for start in range(4)]}.items():
        seconds = in_turns(ways, parts, texts[0])  # type: ignore[arg-type]
        rows.append((f"With entities, over without: {name}", seconds["with"] / seconds["without"]))
    short = " ".join(texts[0].split(" ")[:600])
    once, tenfold = least_seconds(partial(parser.parse, short), partial(parser.parse, "\n\n".join([short] * 10)))
    print_table(["CPU time", "Ratio"], [*rows, ("Ten times the words in one document", tenfold / once)], digits=2)


if __name__ == "__main__":
    main()
