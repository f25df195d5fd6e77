"""Encoders that are not in transformers. Their code is saved with the model, and runs only for a caller who trusts it.

Such an encoder's config has `own_code`: the names of its classes, and a digest of each of its files.
"""

import hashlib
import inspect
import json
import os
import shutil
from pathlib import Path
from typing import Any

import torch
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.dynamic_module_utils import get_class_from_dynamic_module, get_relative_import_files

from modeling_frames.errors import InputError
from modeling_frames.hub_files import fetch, quiet_loading
from modeling_frames.remote_code import reference

_FOLDER = "encoder_code"
# The classes that this process has been told to trust, and so has run already, by their `own_code`.
_TRUSTED: dict[str, dict[str, Any]] = {}


def config_to_store(encoder: PreTrainedModel) -> PreTrainedConfig:
    """Return an encoder's config, with a record of the encoder's own code if it has any."""
    config, both = encoder.config, {"config": type(encoder.config), "model": type(encoder)}
    if classes := {part: kind for part, kind in both.items() if kind.__module__.startswith("transformers_modules.")}:
        names = {part: reference(kind) for part, kind in classes.items()}
        files = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in _files(classes)}
        config.own_code = {"classes": names, "files": files}
        _TRUSTED[_key(config.own_code)] = classes
    return config


def new_encoder(auto_class: Any, owner: PreTrainedConfig) -> PreTrainedModel:
    """Build the untrained encoder of the model that has this config."""
    config, classes = owner.encoder_config, _trusted_classes(owner)
    if "config" in classes and not isinstance(config, classes["config"]):
        stored = {name: value for name, value in config.to_dict().items() if name != "model_type"}
        config = owner.encoder_config = classes["config"](**stored)
    if "model" in classes:
        return classes["model"](config)
    return auto_class.from_config(config, dtype=torch.get_default_dtype())


def save_encoder_code(owner: PreTrainedConfig, folder: str | os.PathLike[str]) -> None:
    """Copy the encoder's own code, if it has any, into a saved model's folder."""
    for file in _files(_trusted_classes(owner)):
        Path(folder, _FOLDER).mkdir(exist_ok=True)
        shutil.copyfile(file, Path(folder, _FOLDER, file.name))


def trust_encoder_code(source: str | os.PathLike[str], **hub_options: Any) -> None:
    """Run the encoder's code that is saved with a model, if there is any."""
    with quiet_loading(source):
        stored, _ = PreTrainedConfig.get_config_dict(source, **hub_options)
    if code := stored.get("encoder_config", {}).get("own_code"):
        for name in code["files"]:
            if not (file := fetch(source, f"{_FOLDER}/{name}", **hub_options)):
                raise InputError(f"{source} lacks {_FOLDER}/{name}.")
        names, folder = code["classes"], Path(str(file)).parent
        _TRUSTED[_key(code)] = {part: get_class_from_dynamic_module(name, folder) for part, name in names.items()}


def _trusted_classes(owner: PreTrainedConfig) -> dict[str, Any]:
    code = getattr(owner.encoder_config, "own_code", None)
    if code and _key(code) not in _TRUSTED:
        raise InputError(
            f"Its encoder has code of its own, in {_FOLDER}/. Read that, then give trust_remote_code=True, "
            "or --trust_remote_code to a script, or --trust-remote-code to the framesem command."
        )
    return _TRUSTED.get(_key(code), {})


def _files(classes: dict[str, Any]) -> set[Path]:
    own = [inspect.getfile(kind) for kind in classes.values()]
    return {Path(file) for start in own for file in (start, *get_relative_import_files(start))}


def _key(code: object) -> str:
    return json.dumps(code, sort_keys=True)
