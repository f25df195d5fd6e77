"""Synthetic cases over records, laid out as a table, as JSON, or as a page with a heading for each."""

import json
import re
from datetime import date, time
from typing import Any, NamedTuple

from maintenance.checker.cases import (
    CONTRADICTED,
    NOT_FOUND,
    SUPPORTED,
    Case,
    Claim,
    Piece,
    capitalized,
    marked_claim,
)
from maintenance.checker.grammar import Grammar, templates

_YES_AND_NO = (
    ("Yes", "No"),
    ("true", "false"),
    ("true", "false"),
    ("✓", "✗"),
    ("✅", "❌"),
    ("Included", "Not included"),
)
_HAS_FEATURE = ("{it} {v} {heading}", "does {it} (have|offer|include) {heading}?")
_HAS, _LACKS = "(has|offers|includes|comes with|provides)", "(does not (have|offer|include|provide)|lacks|has no)"


class Field(NamedTuple):
    """A column. A field of yes and no has no `template` for its values, and an unknown value is "null"."""

    heading: str
    template: str | None
    phrasings: list[str]
    values: list[str]


def record_case(grammar: Grammar) -> Case:
    return _Records(grammar).case()


class _Records:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.random = grammar, grammar.random
        self.kind = self.random.choice(templates("records"))
        self.yes, self.no = self.random.choice(_YES_AND_NO)
        self.names = self._distinct(self.kind["name"], self.random.choice([1, 1, 2, 2, 3, 3, 4, 5]))
        self.fields = [
            Field(grammar.fill(heading), values, phrasings, self._distinct(values, len(self.names)))
            for heading, values, *phrasings in self.random.sample(self.kind["fields"], len(self.kind["fields"]))
        ]
        # The source leaves one field out.
        self.absent, self.fields = self.fields[0], self.fields[1 : self.random.randint(3, 7)]
        for feature in self._distinct("{feature}", self.random.choice([0, 0, 1, 2, 3])):
            values = self.random.choices([self.yes, self.no, "null"], [4, 4, self.yes == "true"], k=len(self.names))
            self.fields.append(Field(feature, None, list(_HAS_FEATURE), values))

    def case(self) -> Case:
        passages = [self.random.choice([self._table, self._table, self._json, self._json, self._page, self._page])()]
        row, field = self.random.randrange(len(self.names)), self.random.choice(self.fields)
        if self.grammar.chance(0.15):
            return self._short_answer(passages, row, field)
        rows = self.random.choices(range(len(self.names)), k=self.random.randint(1, 3))
        return Case(passages, [self._about(row) for row in rows])

    def _about(self, row: int) -> Claim:
        """One to three facts about a record: in sentences, in one sentence, or in a list."""
        fields = self.random.sample(self.fields, self.random.randint(1, min(3, len(self.fields))))
        if self.grammar.chance(0.07):
            fields[-1] = self.absent
        is_list, pieces = self.grammar.chance(0.2), list[Piece]()
        joiner = self.random.choice([". ", ". ", ", and ", " and "])
        for number, field in enumerate(fields):
            value, labels = self._value(row, field)
            if is_list:
                text = f"- {capitalized(field.heading)}: [[{self._reworded(value)}]]\n"
            else:
                text = self._clause(row, field, value, "it" if number and self.kind["name"] != "{person}" else None)
                text = text if number and joiner != ". " else capitalized(text)
                text = text.removeprefix("it ") if joiner == " and " else text
                text += joiner if number < len(fields) - 1 else "."
            pieces += marked_claim(text, labels)
        lead_in = self.grammar.fill("(**{it}**|{it}:|Details of {it}:|### {it})", {"it": self._called(row)})
        return [Piece(f"\n\n{lead_in}\n\n"), *pieces, Piece("\n")] if is_list else pieces

    def _value(self, row: int, field: Field) -> tuple[str, frozenset[str]]:
        """The record's value, or else one from another row, from another column or from nowhere."""
        right = field.values[row]
        if field is self.absent or right == "null":
            return (right if field.template else self.random.choice([self.yes, self.no])), NOT_FOUND
        if self.grammar.chance(0.75):
            return right, SUPPORTED
        if not field.template:
            return (self.no if right == self.yes else self.yes), CONTRADICTED
        alike = [other.values[row] for other in self.fields if other.template == field.template]
        wrong = [value for value in (*field.values, *alike, *alike) if value != right]
        value = self.random.choice([*wrong, self.grammar.fill_other(field.template, [right])])
        return value, SUPPORTED if value == right else CONTRADICTED

    def _short_answer(self, passages: list[str], row: int, field: Field) -> Case:
        value, labels = self._value(row, field)
        questions = [one for one in field.phrasings if one.endswith("?")]
        if field.template and questions and self.grammar.chance(0.7):
            question = self.grammar.fill(questions, {"it": self._called(row), "heading": field.heading.lower()})
            answer = self.grammar.fill("(|||It's |That would be ){v}.", {"v": self._reworded(value)})
        elif field.template:
            bound = {"it": self._sentence(row, field, value).removesuffix(".")}
            question = self.grammar.fill("(is it true that {it}|{it}, right|can you confirm that {it})?", bound)
            answer = self.grammar.fill("(Yes.|Yes, that's right.|Correct.)")
            if self.grammar.chance(0.4):
                answer, labels = "No.", CONTRADICTED if labels == SUPPORTED else SUPPORTED
        else:
            question = self.grammar.fill(questions, {"it": self._called(row), "heading": field.heading})
            answer = self.grammar.fill("Yes(.|, it does.|!)" if value == self.yes else "No(.|, it doesn't.|, sorry.)")
        return Case(passages, [[Piece(capitalized(answer), labels)], *[self._about(row)][: row % 2]], question)

    def _clause(self, row: int, field: Field, value: str, called: str | None = None) -> str:
        words = self._reworded(value) if field.template else self.grammar.fill(_HAS if value == self.yes else _LACKS)
        bound = {"it": called or self._called(row), "v": f"[[{words}]]", "heading": field.heading.lower()}
        text = self.grammar.fill([one for one in field.phrasings if not one.endswith("?")], bound)
        return re.sub(r"\bit's\b", "its", text)

    def _sentence(self, row: int, field: Field, value: str, called: str | None = None) -> str:
        return capitalized(re.sub(r"\[\[|\]\]", "", self._clause(row, field, value, called))) + "."

    def _called(self, row: int) -> str:
        template = self.kind.get("alone" if len(self.names) == 1 else "called") or self.kind["called"]
        return self.grammar.fill(template, {"name": self.names[row]})

    def _reworded(self, value: str) -> str:
        """A date, a time or a range as an answer would write it."""
        if re.fullmatch(r"\d{4}-\d\d-\d\d", value) and self.grammar.chance(0.85):
            day = date.fromisoformat(value)
            days = [f"{day:%B} {day.day}", f"{day.day} {day:%B}", f"{day:%b} {day.day}"]
            return self.random.choice(days) + self.random.choice(["", f", {day.year}", f" {day.year}"])
        if re.fullmatch(r"\d\d:\d\d", value) and self.grammar.chance(0.6):
            clock = f"{time.fromisoformat(value):%I:%M %p}".lstrip("0")
            return self.random.choice([clock, clock.replace(":00", "").lower()])
        return re.sub(r"^(\d+)-(\d+) ", r"\1 to \2 ", value)

    def _table(self) -> str:
        columns = [[self.grammar.fill(self.kind["column"]), *self.names]]
        columns += [[capitalized(field.heading), *field.values] for field in self.fields]
        if self.grammar.chance(0.3):
            rows = [[self.grammar.fill("(Feature||Item)"), *self.names], *columns[1:]]
        else:
            rows = [list(row) for row in zip(*columns, strict=True)]
        return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])

    def _json(self) -> str:
        column = self.grammar.fill(self.kind["column"]).lower() or "name"
        records: list[dict[str, Any]] = [
            {column: name}
            | {one.heading.lower().replace(" ", "_"): self._typed(one.values[row]) for one in self.fields}
            for row, name in enumerate(self.names)
        ]
        by_name = {record[column]: dict(list(record.items())[1:]) for record in records}
        layouts = [records[0], {column: records[0]}] if len(records) == 1 else [records, {"items": records}, by_name]
        return json.dumps(self.random.choice(layouts), ensure_ascii=False)

    def _typed(self, value: str) -> Any:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", value) and self.grammar.chance(0.3):
            return f"{value}T{self.grammar.fill('{clock}')}:00Z"
        return json.loads(value) if re.fullmatch(r"true|false|null|[1-9]\d*", value) else value

    def _page(self) -> str:
        is_list, has_headings, sections = self.grammar.chance(0.4), self.grammar.chance(0.8), []
        for row, name in enumerate(self.names):
            known = [field for field in self.fields if field.values[row] != "null"]
            items = "\n".join(f"- {capitalized(field.heading)}: {field.values[row]}" for field in known)
            prose = (self._sentence(row, one, one.values[row], "it" if has_headings else None) for one in known)
            sections.append(f"## {name}\n\n{items}" if is_list else f"## {name}\n\n" * has_headings + " ".join(prose))
        return "\n\n".join(sections)

    def _distinct(self, template: str, count: int) -> list[str]:
        values: list[str] = []
        for _ in range(count):
            values.append(self.grammar.fill_other(template, values))
        return values
