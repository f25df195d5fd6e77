"""Fetching from a folder or the Hub, with one clear line when that fails."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import try_to_load_from_cache
from transformers.utils import cached_file, logging

from modeling_frames.errors import InputError

HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "token")


def hub_options_in(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in HUB_OPTIONS if options.get(name) is not None}


def cached_first(name: str, hub_options: Mapping[str, Any], *other_files: str) -> dict[str, Any]:
    """The options, set not to ask the Hub if this model is on the disk. That is quicker, and works offline."""
    files, cache = ("config.json", "model.safetensors", "tokenizer.json", *other_files), hub_options.get("cache_dir")
    is_cached = not Path(name).exists() and all(
        isinstance(try_to_load_from_cache(name, file, cache), str) for file in files
    )
    return {"local_files_only": is_cached and not hub_options.get("force_download"), **hub_options}


def for_auto_model(hub_options: Mapping[str, Any]) -> dict[str, Any]:
    """An Auto class looks for adapters first, and would ask the Hub for them whatever its other options say."""
    where = {name: hub_options[name] for name in ("cache_dir", "local_files_only") if name in hub_options}
    return {**hub_options, "adapter_kwargs": where}


def fetch(source: str | os.PathLike[str], name: str, **hub_options: Any) -> Path | None:
    """A file of a folder or Hub repository, on this disk. None if there is no such file."""
    with quiet_loading(source):
        found = cached_file(os.fspath(source), name, _raise_exceptions_for_missing_entries=False, **hub_options)
    return found and Path(found)


@contextmanager
def quiet_loading(source: str | os.PathLike[str] | None = None) -> Iterator[None]:
    """Hide transformers' reports on the parts that we load, and turn a failure to fetch `source` into an InputError."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda factory, args, kwargs: factory(*args, **kwargs | {"disable": True}))
    try:
        yield
    except (OSError, ValueError) as error:
        if source is None or isinstance(error, InputError):
            raise
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"Cannot load {source} from a folder or from the Hub: {cause}") from error
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
