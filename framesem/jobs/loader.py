"""Load each network once, on one `Runtime`, for all the jobs that use it."""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from frame_parsing.lexicon.own_lexicon import LexiconSource
from framesem.duplicates.embedding import EMBEDDING_MODEL, load_embedder, pinned_revision
from framesem.runtime import Runtime

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer
    from transformers import Pipeline

Loaded = TypeVar("Loaded")

# While transformers loads a model, it changes settings that the whole process shares.
_LOADING = threading.RLock()


@dataclass
class Loader:
    """The networks of one or more jobs.

    `embedding_model` is a sentence-transformers model, or its name. `lexicon` is a file of frames for every parser.
    """

    runtime: Runtime = field(default_factory=Runtime)
    embedding_model: "str | SentenceTransformer" = EMBEDDING_MODEL
    lexicon: LexiconSource = None
    _loaded: dict[tuple[str, str], Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        # A fault in the file is to show now, and a later change to it is not to reach only some of the models.
        if self.lexicon:
            from framesem.meanings.lexicon_files import read_lexicon

            self.lexicon = read_lexicon(self.lexicon)

    def model(self, name: str, purpose: str, load: Callable[[], Loaded], **hub_options: Any) -> Loaded:
        """Return what `load` gave when it was first asked for. A model that is not for commercial use says so."""
        from framesem.hub.licenses import warn_if_non_commercial

        # A job that is running must not wait for another's model.
        with nullcontext() if (name, purpose) in self._loaded else _LOADING:
            if (name, purpose) not in self._loaded:
                self._loaded[name, purpose] = load()
                # The parser that a model holds has its own terms.
                if purpose != "frame_parser":
                    warn_if_non_commercial(name, **hub_options)
            return self._loaded[name, purpose]

    def pipeline(self, name: str, model_type: str) -> "Pipeline":
        from framesem.models.loading import build_pipeline

        return self.model(
            name, model_type, lambda: build_pipeline(name, self.runtime, kind=model_type, lexicon=self.lexicon)
        )

    def embedder(self) -> "SentenceTransformer":
        if not isinstance(name := self.embedding_model, str):
            return name
        return self.model(name, "embedder", lambda: load_embedder(name, self.runtime), **pinned_revision(name))
