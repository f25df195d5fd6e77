"""Frame semantics for Hugging Face users. The names here are imported on first use, since torch takes seconds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from framesem._loading import load_pipeline as load_pipeline
    from modeling_fmsr import *  # noqa: F403
    from modeling_frames.errors import InputError as InputError
    from processors import *  # noqa: F403

_MODULES = {
    "framesem._loading": ["load_pipeline"],
    "modeling_fmsr": ["FMSRConfig", "FMSRForSequenceClassification", "FMSRModel", "FMSRPipeline"],
    "modeling_frames.errors": ["InputError"],
    "processors": [
        "Annotation",
        "Element",
        "Frame",
        "FrameParser",
        "FrameProcessor",
        "Word",
        "read_annotations",
        "write_annotations",
    ],
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'framesem' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return __all__
