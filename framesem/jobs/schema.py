"""The base types of a job's input, options and result. The docstring under a field is its help at every door."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator, with_config
from typing_extensions import TypedDict

from modeling_frames.errors import InputError, suggest


def _with_decimal_point(given: object) -> object:
    return given.replace(",", ".") if isinstance(given, str) else given


def _as_names(given: object) -> object:
    return [name.strip() for name in given.split(",") if name.strip()] if isinstance(given, str) else given


Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_with_decimal_point)]
Count = Annotated[int, Field(ge=1)]
# One string may stand for the list, with commas between the names.
NameList = Annotated[tuple[str, ...], BeforeValidator(_as_names, json_schema_input_type=str | list[str])]


@with_config(ConfigDict(extra="forbid", use_attribute_docstrings=True))
class Input(TypedDict):
    pass


@with_config(ConfigDict(extra="allow", use_attribute_docstrings=True))
class Result(TypedDict):
    pass


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _none_is_the_default(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return {} if given is None else given
        for name in given.keys() - cls.model_fields.keys():
            known = ", ".join(cls.model_fields) or "none"
            raise InputError(f"There is no option {name!r}.{suggest(name, cls.model_fields)} The options: {known}.")
        return {name: value for name, value in given.items() if value is not None}

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Validate the options. A wrong one is an `InputError`."""
        try:
            return cls(**given)
        except ValidationError as error:
            raise InputError(error_message(error.errors())) from None


def error_message(errors: Sequence[Mapping[str, Any]]) -> str:
    """Say in one line where one of pydantic's errors is, and what is wrong there."""
    # Each branch of a union reports its own error. The one that got furthest is the one that the user meant.
    error = max(errors, key=lambda one: len(one["loc"]))
    if isinstance(cause := error.get("ctx", {}).get("error"), InputError):
        return str(cause)
    return ": ".join([*_places(error["loc"]), f"{error['msg'].replace('Input should', 'It should')}."])


def _places(location: Sequence[str | int]) -> Iterable[str]:
    for before, part in zip([None, *location], location, strict=False):
        if isinstance(part, int):
            yield f"{'Input' if before == 'inputs' else 'Item'} {part + 1}"
        # The other parts are the names of a union's branches.
        elif (part.isidentifier() and part.islower() and part not in ("str", "inputs")) or location == ("inputs",):
            yield repr(part)
