"""Fetching from a folder or the Hub, with one clear line when that fails."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from transformers.utils import logging

from modeling_frames.errors import InputError

HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "token")


def local_folder(source: str | os.PathLike[str], files: Sequence[str], **hub_options: Any) -> Path:
    """`source` itself if it is a folder, or else a copy of those `files` of that Hub repository."""
    if Path(source).is_dir():
        return Path(source)
    with quiet_loading(source):
        return Path(snapshot_download(os.fspath(source), allow_patterns=list(files), **hub_options))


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
