"""Group the texts of a list that mean the same, or look each up in another."""

from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from frame_parsing.text.limits import check_text
from framesem._commands.common import fingerprint, load, marks, print_lines
from framesem._commands.flags import TEXTS_HELP, add_input, add_output, add_threshold, count, share
from framesem._commands.job import Job, Result
from framesem._tables.bad_rows import BadRow, stopping_at_bad
from framesem._tables.examples import Example, text_rows
from framesem._tasks.decisions import Decision
from framesem._tasks.duplicates import (
    EMBEDDING_MODEL,
    MIN_SIMILARITY,
    NEIGHBOURS,
    Pair,
    best_partners,
    candidates,
    groups,
    load_embedder,
    own_parts,
    plain_form,
)
from framesem._tasks.table import MATCHING
from modeling_frames.errors import InputError

_PAIRS_AT_ONCE = 1024
_GROUP_NAMES = ("group", "group_size", "duplicate_of")
Judge = Callable[[Sequence[str], Sequence[str] | None], dict[Pair, float]]


class _Candidate(NamedTuple):
    texts: tuple[str, str]


class _Distinct:
    """The first row of each distinct text that is not empty."""

    def __init__(self, rows: Sequence[Example | BadRow]) -> None:
        firsts: dict[str, Example] = {}
        for row in rows:
            if isinstance(row, Example) and plain_form(row.text):
                firsts.setdefault(plain_form(row.text), row)
        self.rows, self.texts = list(firsts.values()), [row.text for row in firsts.values()]
        self._indices = {form: index for index, form in enumerate(firsts)}

    def find(self, text: str) -> int | None:
        return self._indices.get(plain_form(text))


def add_flags(command: ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help=TEXTS_HELP)
    command.add_argument("--against", metavar="FILE", help="a list, such as an FAQ, in which to look each row up")
    add_input(command, None)
    command.add_argument("--against-column", metavar="NAME", help="the same, for the other list")
    command.add_argument(
        "--embedding-model",
        default=EMBEDDING_MODEL,
        metavar="MODEL",
        help="the sentence-transformers model that finds candidates (default: %(default)s)",
    )
    command.add_argument(
        "--neighbours", type=count, default=NEIGHBOURS, help="the most candidates of a text (default: %(default)s)"
    )
    command.add_argument(
        "--min-similarity", type=share, default=MIN_SIMILARITY, help="their least cosine (default: %(default)s)"
    )
    add_threshold(command, 0.5)
    add_output(command)


def run(arguments: Namespace) -> None:
    if arguments.file == arguments.against == "-":
        raise InputError("Only one of the two lists can be standard input.")
    known = _known_rows(arguments) if arguments.against else None
    own = {f"match_{name}" for row in known for name in row.row} | {"match"} if known else _GROUP_NAMES
    names, cut = ["score", "truncated", *own], set[str]()
    job = Job(arguments, lambda: _rows(arguments.file, arguments.text_column, arguments), names)
    rows = list(job.rows(lambda row: check_text(row.text, row.where)))
    pipeline = load(MATCHING, arguments.model, arguments.device, arguments.fast)
    decision = Decision.of(pipeline.model.config, arguments.positive_label, arguments.threshold)
    if pipeline.model.config.takes_pairs is False:
        raise InputError(f"{arguments.model} reads one text, and cannot compare two.")
    embedder = load_embedder(arguments.embedding_model, pipeline.device)

    def ask(pairs: list[tuple[str, str]]) -> Iterator[Result]:
        return map(decision.result, pipeline([{"text": a, "text_pair": b} for a, b in pairs], top_k=None))

    def judge(texts: Sequence[str], others: Sequence[str] | None) -> dict[Pair, float]:
        limits = {"neighbours": arguments.neighbours, "min_similarity": arguments.min_similarity}
        pairs = candidates(embedder, texts, others, **limits)
        parts = {(one, other): own_parts(texts[one], (others or texts)[other]) for one, other in pairs}
        asked = {pair: _Candidate(own) for pair, own in parts.items() if all(own)}
        scores = dict.fromkeys(pairs, 0.0)
        for pair, (_, result) in zip(asked, job.answers(list(asked.values()), ask_once, _PAIRS_AT_ONCE), strict=True):
            # A verdict on texts that were cut is a verdict on their openings alone.
            if result and "truncated" in result:
                cut.update(plain_form(texts[index]) for index in (pair[:1] if others else pair))
            elif result and "unreadable" not in result:
                scores[pair] = result["scores"][decision.positive]
        return scores

    with job.resumable(ask, lambda: fingerprint(pipeline)) as ask_once:
        if known:
            results = _looked_up(rows, _Distinct(known), judge, arguments.threshold)
        else:
            results = _grouped(rows, judge, arguments.threshold)
        answers = [
            (row, result | {"truncated": True} if result and plain_form(row.text) in cut else result)
            for row, result in zip(rows, results, strict=True)
        ]
        _write(job, arguments, answers)


def _rows(file: str, column: str | None, arguments: Namespace) -> Iterator[Example | BadRow]:
    return text_rows(file, column=column, encoding=arguments.encoding)


def _known_rows(arguments: Namespace) -> list[Example]:
    rows = list(stopping_at_bad(_rows(arguments.against, arguments.against_column, arguments)))
    for row in rows:
        check_text(row.text, row.where)
    if not any(plain_form(row.text) for row in rows):
        raise InputError(f"{arguments.against} has no text to look up.")
    return rows


def _grouped(rows: list[Any], judge: Judge, threshold: float) -> list[Result | None]:
    distinct = _Distinct(rows)
    scores = judge(distinct.texts, None)
    firsts = groups(len(distinct.texts), scores, threshold)
    within = [(pair, score) for pair, score in scores.items() if firsts[pair[0]] == firsts[pair[1]]]
    partners = best_partners([*within, *((pair[::-1], score) for pair, score in within)])
    indices = [None if isinstance(row, BadRow) else distinct.find(row.text) for row in rows]
    copies, sizes = Counter(indices), Counter(firsts[index] for index in indices if index is not None)
    numbers: dict[object, int] = {}

    def result(index: int | None) -> Result:
        number = numbers.setdefault(object() if index is None else firsts[index], len(numbers) + 1)
        if index is None:
            return {"group": number, "group_size": 1, "duplicate_of": None, "score": None}
        partner, score = (index, 1.0) if copies[index] > 1 else partners.get(index, (None, None))
        text = None if partner is None else distinct.texts[partner]
        return {"group": number, "group_size": sizes[firsts[index]], "duplicate_of": text, "score": score}

    return [None if isinstance(row, BadRow) else result(index) for row, index in zip(rows, indices, strict=True)]


def _looked_up(rows: list[Any], known: _Distinct, judge: Judge, threshold: float) -> list[Result | None]:
    distinct = _Distinct([row for row in rows if isinstance(row, Example) and known.find(row.text) is None])
    partners = best_partners(judge(distinct.texts, known.texts).items())
    empty = dict.fromkeys(["match", "score", *(f"match_{name}" for name in known.rows[0].row)])

    def result(row: Example) -> Result:
        same, index = known.find(row.text), distinct.find(row.text)
        partner, score = (same, 1.0) if index is None else partners.get(index, (None, 0.0))
        if partner is None or score < threshold:
            return empty
        found = known.rows[partner]
        return empty | {"match": found.text, "score": score} | {f"match_{k}": cell for k, cell in found.row.items()}

    return [None if isinstance(row, BadRow) else result(row) for row in rows]


def _write(job: Job, arguments: Namespace, answers: list[tuple[Any, Result | None]]) -> None:
    members = defaultdict(list)
    for row, result in answers:
        if result and result.get("group_size", 1) > 1:
            members[result["group"]].append(row)

    def show(row: Example, result: Result) -> None:
        if arguments.against:
            found = f"{result['score']:.3f}  {result['match']}" if result["match"] else "no match"
            print_lines([row.text, f"  {found}{marks(result)}"])
        elif (group := members.get(result["group"])) and row is group[0]:
            print_lines([f"Group {result['group']}", *(f"  {member.text}" for member in group)])

    with job.writer(show) as write:
        for row, result in answers:
            write(row, result)
    if arguments.against:
        found = f"with a match: {sum(bool(result and result['match']) for _, result in answers):,}"
    else:
        found = f"in a group: {sum(map(len, members.values())):,}; groups: {len(members):,}"
    job.report([f"Rows: {len(answers):,}; {found}"])
