"""Fetching from a folder or the Hub, with one clear line when that fails."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, is_offline_mode, try_to_load_from_cache
from huggingface_hub.errors import (
    HfHubHTTPError,
    HFValidationError,
    LocalEntryNotFoundError,
    RemoteEntryNotFoundError,
    RepositoryNotFoundError,
)
from transformers import AutoTokenizer, PreTrainedTokenizerBase
from transformers.utils import logging

from modeling_frames.errors import InputError

UPDATE_NAME = "update.safetensors"
HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "token")
# transformers' log settings are global. With a stack, the last thread to finish restores the original ones.
_QUIET_LOCK, _SAVED_SETTINGS = threading.Lock(), list[tuple[int, Any]]()


def hub_options_in(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in HUB_OPTIONS if options.get(name) is not None}


def cached_first(name: str, hub_options: Mapping[str, Any], *other_files: str) -> dict[str, Any]:
    """Return the options, set not to ask the Hub if this revision is cached. That is quicker, and works offline."""
    files = "config.json", "model.safetensors", "tokenizer.json", *other_files
    is_cached = not Path(name).exists() and all(on_disk(name, file, **hub_options) for file in files)
    return {"local_files_only": is_cached and not hub_options.get("force_download"), **hub_options}


def cached_commit(name: str) -> str | None:
    """Return the commit at which a Hub model's main branch was last downloaded. A folder has none."""
    config = None if Path(name).is_dir() else on_disk(name, "config.json")
    return config.parent.name if config else None


def for_auto_model(hub_options: Mapping[str, Any]) -> dict[str, Any]:
    """Repeat the options for an Auto class's search for adapters, which would otherwise ask the Hub regardless."""
    where = {name: hub_options[name] for name in ("cache_dir", "local_files_only", "revision") if name in hub_options}
    return {**hub_options, "adapter_kwargs": where}


def fetch(source: str | os.PathLike[str], name: str, **hub_options: Any) -> Path | None:
    """Return the local path of a file of a folder or Hub repository, or None if there is certainly no such file.

    The client tries a busy Hub again, and falls back on its cache, which also remembers the files that were not found.
    """
    if Path(source).is_dir():
        return on_disk(source, name)
    try:
        return Path(hf_hub_download(os.fspath(source), name, **hub_options_in(hub_options)))
    except RemoteEntryNotFoundError:
        return None
    except (HFValidationError, RepositoryNotFoundError):
        cause = "There is no such folder, and no such repository that you may read. A private one needs a token."
    except LocalEntryNotFoundError as error:
        if _in_cache(source, name, hub_options) is not None:
            return None
        cause = f"{name} is not in the cache, and {_why_not_downloaded(error.__cause__)}."
    # The client lets through its HTTP library's exceptions, and that library differs between its versions.
    except Exception as error:
        cause = f"Downloading {name} failed ({' '.join(str(error).split()) or type(error).__name__})."
    raise InputError(f"Cannot load {source} from a folder or from the Hub: {cause}")


def on_disk(source: str | os.PathLike[str], name: str, **hub_options: Any) -> Path | None:
    """Return the path of a file of a folder or of a cached Hub repository, without asking the Hub."""
    found = Path(source, name) if Path(source).is_dir() else _in_cache(source, name, hub_options)
    return Path(found) if isinstance(found, str | Path) and Path(found).is_file() else None


def load_tokenizer(source: str | os.PathLike[str], **options: Any) -> PreTrainedTokenizerBase:
    """Load a tokenizer, and fail if the Hub withholds one of its files. transformers would use defaults instead."""
    if not options.get("local_files_only") and not is_offline_mode():
        for name in ("tokenizer_config.json", "tokenizer.json"):
            fetch(source, name, **options)
    with quiet_loading(source):
        return AutoTokenizer.from_pretrained(source, **options)


def _in_cache(source: str | os.PathLike[str], name: str, hub_options: Mapping[str, Any]) -> object:
    """Return the cached file's path, a marker if the Hub once said that there is no such file, or else None."""
    with suppress(HFValidationError):
        return try_to_load_from_cache(
            os.fspath(source), name, hub_options.get("cache_dir"), hub_options.get("revision")
        )
    return None


def _why_not_downloaded(failure: BaseException | None) -> str:
    if isinstance(failure, HfHubHTTPError):
        return f"the Hub answers HTTP {failure.response.status_code}. Try again later"
    return "the Hub cannot be reached" if failure else "downloads are turned off"


@contextmanager
def quiet_loading(source: str | os.PathLike[str] | None = None) -> Iterator[None]:
    """Hide transformers' reports on the parts that we load, and turn a failure to fetch `source` into an InputError."""
    with _QUIET_LOCK:
        hook = logging.set_tqdm_hook(lambda factory, args, kwargs: factory(*args, **kwargs | {"disable": True}))
        _SAVED_SETTINGS.append((logging.get_verbosity(), hook))
        logging.set_verbosity_error()
    try:
        yield
    except (OSError, ValueError) as error:
        if source is None or isinstance(error, InputError):
            raise
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"Cannot load {source} from a folder or from the Hub: {cause}") from error
    finally:
        with _QUIET_LOCK:
            verbosity, hook = _SAVED_SETTINGS.pop()
            logging.set_verbosity(verbosity)
            logging.set_tqdm_hook(hook)
