"""The job `parse`: a text becomes an annotation."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, NotRequired

from pydantic import AfterValidator

from frame_parsing.annotation.annotation import Annotation
from frame_parsing.annotation.stored_records import read_layers
from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.rolesets import Rolesets
from frame_parsing.text.limits import check_text
from framesem.jobs.job import InputT, Job, OptionsT, ResultT
from framesem.jobs.schema import Input, NameList, Options, Result, Share
from framesem.meanings.lexicon_files import bundled_with
from framesem.models.bundled import is_bundled
from framesem.models.examples import TEXTS


class ParserOptions(Options):
    min_score: Share = 0.0
    """Leave out what scores less."""
    sentence_per_line: bool = False
    """Each line is one sentence already."""


class ParserJob(Job[InputT, OptionsT, ResultT]):
    """A job whose model is a `FrameParser`."""

    default_model = "parser"
    model_type = "frame_parser"

    def load_model(self) -> Any:
        return super().load_model().model.parser

    @cached_property
    def inventories(self) -> tuple[Lexicon, Rolesets | None]:
        """The parser's frames and rolesets. Those of the bundled one are known before it loads."""
        if is_bundled(self.model_name):
            return bundled_with(self.loader.lexicon)
        return self.model.lexicon, self.model.rolesets

    def fingerprint(self) -> object:
        from framesem.models.fingerprints import code_fingerprint, parser_fingerprint

        return code_fingerprint(), parser_fingerprint(self.model)

    def parse(self, texts: Sequence[str], targets: Sequence[Any] = (), **options: Any) -> Iterator[Annotation]:
        """Parse the texts. Without a batch size, the parser makes its own batches, of sentences of like length."""
        size = self.loader.runtime.batch_size or max(len(texts), 1)
        for start in range(0, len(texts), size):
            batch = slice(start, start + size)
            yield from self.model.parse(texts[batch], targets=targets[batch] or None, **options)


class TextWithTargets(Input):
    text: str
    targets: list[dict[str, Any]]
    """The targets to use instead of finding them, as in [{"target": [[5, 10]], "frame": "Choosing"}]."""


class ParseOptions(ParserOptions):
    layers: Annotated[NameList, AfterValidator(lambda names: read_layers(" ".join(names).split()))] | None = None
    """Any of frames, syntax, events and entities. The default is all."""


class StoredAnnotation(Result):
    version: int
    text: str
    sentences: list[list[int]]
    """The start and end of each, in characters."""
    layers: NotRequired[list[str]]
    words: NotRequired[list[dict[str, Any]]]
    frames: NotRequired[list[dict[str, Any]]]
    events: NotRequired[list[dict[str, Any]]]
    entities: NotRequired[list[dict[str, Any]]]


class ParseJob(ParserJob[str | TextWithTargets, ParseOptions, StoredAnnotation]):
    """Find the frames, events and syntax of English text."""

    name = "parse"
    example = TEXTS[0]

    def validate(self, item: str | TextWithTargets) -> None:
        check_text(item if isinstance(item, str) else item["text"], "The text")
        if not isinstance(item, str):
            from frame_parsing.decoding.parser_text import ParsedText

            # This places the targets among the words, and refuses any that does not fit.
            ParsedText(item["text"], self.model.inputs, targets=item["targets"], sentence_per_line=False)

    def run(self, inputs: Sequence[str | TextWithTargets], options: ParseOptions) -> list[Any]:
        texts = [item if isinstance(item, str) else item["text"] for item in inputs]
        targets = [None if isinstance(item, str) else item["targets"] for item in inputs]
        return [annotation.to_dict() for annotation in self.parse(texts, targets, **dict(options))]
