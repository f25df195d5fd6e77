"""The base class of the jobs. A job has a model, and typed input, options and result, but no flags, HTTP or files."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar, get_args

from pydantic import TypeAdapter, ValidationError

from framesem.jobs.loader import Loader
from framesem.jobs.schema import Options, error_message
from modeling_frames.errors import InputError, located

InputT = TypeVar("InputT")
OptionsT = TypeVar("OptionsT", bound=Options)
ResultT = TypeVar("ResultT", bound=Mapping[str, Any])


class ModelLoadError(OSError):
    """A job's model could not be loaded. It is no `InputError`, so the input that needed it first is not blamed."""


class Job(ABC, Generic[InputT, OptionsT, ResultT]):
    """A job with its model. A subclass names its types as `Job[input, options, result]`, and its docstring is its help.

    `model` is a name, or a model that is loaded already. A named one loads when it is first needed.
    """

    name: ClassVar[str]
    default_model: ClassVar[str]
    model_type: ClassVar[str]  # in the configs of the models that can do it
    example: ClassVar[Any]  # an input
    uses_embedder: ClassVar[bool] = False
    uses_lexicon: ClassVar[bool] = True

    input_type: ClassVar[Any]
    options_type: ClassVar[type[Options]]
    result_type: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if types := get_args(vars(cls).get("__orig_bases__", [None])[0]):
            cls.input_type, cls.options_type, cls.result_type = types

    def __init__(self, model: Any = None, loader: Loader | None = None) -> None:
        is_loaded = not isinstance(model, str | os.PathLike | None)
        self.loader = loader or Loader()
        if is_loaded and self.loader.lexicon:
            raise InputError("This model is loaded already. Give the lexicon where you load it.")
        self.model_name = type(model).__name__ if is_loaded else os.fspath(model or self.default_model)
        self._model = model if is_loaded else None
        self._input_adapter = TypeAdapter(self.input_type)

    @abstractmethod
    def run(self, inputs: Sequence[InputT], options: OptionsT) -> list[ResultT]:
        """Return a result for each of the inputs, which have passed `validate`."""

    def validate(self, item: InputT) -> None:
        """Raise an `InputError` if `run` could not take this input, although it has the right type."""

    def load_model(self) -> Any:
        return self.loader.pipeline(self.model_name, self.model_type)

    def fingerprint(self) -> object:
        """Return a value that changes whenever the model's answers might, so that stored ones are never stale."""
        from framesem.models.fingerprints import pipeline_fingerprint

        return pipeline_fingerprint(self.model)

    @classmethod
    def accepts_model(cls, config: Mapping[str, Any]) -> bool:
        """Whether a model with this config.json is meant for the job, when the user does not say which it is for."""
        return config["model_type"] == cls.model_type

    @property
    def is_loaded(self) -> bool:
        return self._model is not None

    def load(self) -> None:
        if self._model is None:
            self._model = self.load_model()

    @property
    def model(self) -> Any:
        try:
            self.load()
        except InputError as error:
            raise ModelLoadError(str(error)) from None
        return self._model

    def as_input(self, given: object) -> InputT:
        """Return a value as an input. One of another type is an `InputError`."""
        try:
            return self._input_adapter.validate_python(given)
        except ValidationError as error:
            raise InputError(error_message(error.errors())) from None

    def valid_inputs(self, inputs: Iterable[object]) -> list[InputT]:
        """Return the values as inputs that `run` can take. An error names the first that it cannot."""
        items = []
        for number, given in enumerate(inputs, 1):
            with located(f"Input {number}"):
                items.append(self.as_input(given))
                self.validate(items[-1])
        return items

    def __call__(self, inputs: InputT | Iterable[InputT], **options: Any) -> Any:
        """Return the result of one input, or a list of results for several."""
        is_one = isinstance(inputs, str | Mapping) or not isinstance(inputs, Iterable)
        chosen: Any = self.options_type.of(**options)
        items = self.valid_inputs([inputs] if is_one else inputs)  # type: ignore[arg-type]
        results = self.run(items, chosen) if items else []
        return results[0] if is_one else results


AnyJob = Job[Any, Any, Any]
