"""The flags that several commands have, and those that are made from a job's options."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable
from functools import partial
from typing import Any, get_origin

from pydantic import TypeAdapter, ValidationError

from framesem.duplicates.embedding import EMBEDDING_MODEL
from framesem.jobs.choosing import choose_models
from framesem.jobs.loader import Loader
from framesem.jobs.schema import Count, Options
from framesem.models.bundled import check_model_name, is_bundled
from framesem.runtime import DTYPES, Runtime

MODEL_HELP = "a bundled name, a folder or a Hub id"


def add_options(command: ArgumentParser, options: type[Options]) -> None:
    """Add a flag for each of a job's options. One that is not given is None, which stands for its default."""
    group = command.add_argument_group("how the job is done")
    for name, field in options.model_fields.items():
        about = (field.description or "").replace("%", "%%")
        add = partial(group.add_argument, f"--{name.replace('_', '-')}", default=None)
        if field.annotation is bool:
            add(action=BooleanOptionalAction if field.default else "store_true", help=about)
        elif get_origin(field.annotation) is tuple:
            add(action="extend", type=argument_type(field.rebuild_annotation()), help=f"{about} It may be repeated.")
        else:
            default = f" The default is {field.default}." if field.default else ""
            add(type=argument_type(field.rebuild_annotation()), help=about + default)


def argument_type(annotation: Any) -> Callable[[str], Any]:
    """Return the function with which argparse reads a value of this type."""

    def read(given: str) -> Any:
        try:
            return TypeAdapter(annotation).validate_python(given)
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ").replace("Input should", "It should")
            raise ArgumentTypeError(f"{given!r}: {cause}") from None

    return read


def add_runtime(command: ArgumentParser, *, embedder: bool = True) -> None:
    """Add the flags that `loader_of` reads."""
    group = command.add_argument_group("how the models run")
    if embedder:
        about = "the sentence-transformers model that finds related texts (default: %(default)s)"
        group.add_argument("--embedding-model", default=EMBEDDING_MODEL, metavar="MODEL", help=about)
    group.add_argument("--device", help="such as cpu or cuda:1 (default: the GPU if there is one)")
    group.add_argument("--dtype", default="auto", help=f"{', '.join(DTYPES)} (default: the model's own)")
    group.add_argument(
        "--batch-size", type=argument_type(Count), metavar="N", help="the inputs that a model takes at once"
    )
    group.add_argument("--fast", action="store_true", help="run on the CPU in 8 bits; needs the extra of that name")


def add_lexicon(command: ArgumentParser) -> None:
    command.add_argument("--lexicon", metavar="FILE", help="your own frames or rolesets, in YAML or a spreadsheet")


def loader_of(arguments: Namespace) -> Loader:
    runtime = Runtime(arguments.device, arguments.dtype, arguments.batch_size, arguments.fast)
    return Loader(runtime, getattr(arguments, "embedding_model", EMBEDDING_MODEL), getattr(arguments, "lexicon", None))


def admit_model(name: str, arguments: Namespace) -> None:
    """Refuse a mistyped bundled name, and apply --trust-remote-code to any other."""
    check_model_name(name)
    if arguments.trust_remote_code and not is_bundled(name):
        from modeling_frames.encoder_code import trust_encoder_code

        trust_encoder_code(name)


def add_models(command: ArgumentParser) -> None:
    """Add the flags of a command that offers several jobs."""
    about = "in place of the default of one job, or of each job that it can do; may be repeated"
    command.add_argument("--model", action="append", default=[], dest="models", metavar="[JOB=]MODEL", help=about)
    add_lexicon(command)
    add_runtime(command)


def chosen_models(arguments: Namespace) -> dict[str, str]:
    """Return the model that the flags of `add_models` give to each job."""
    chosen = choose_models(arguments.models)
    for name in set(chosen.values()):
        admit_model(name, arguments)
    return chosen
