"""Frame semantics for Hugging Face users. docs/api.md lists what is public."""

from typing import TYPE_CHECKING

import processors
from modeling_frames.lazy_names import lazy_names

if TYPE_CHECKING:
    from framesem._evaluator import FMSREvaluator as FMSREvaluator
    from framesem._loading import load_pipeline as load_pipeline
    from framesem._match_drawing import draw_match as draw_match
    from modeling_fmsr import *  # noqa: F403
    from modeling_frames.errors import InputError as InputError
    from modeling_ssmrc import *  # noqa: F403
    from processors import *  # noqa: F403

__all__, __getattr__ = lazy_names(
    __name__,
    {
        "framesem._evaluator": ["FMSREvaluator"],
        "framesem._loading": ["load_pipeline"],
        "framesem._match_drawing": ["draw_match"],
        "modeling_fmsr": ["FMSRConfig", "FMSRForSequenceClassification", "FMSRModel", "FMSRPipeline"],
        "modeling_frames.errors": ["InputError"],
        "modeling_ssmrc": ["SSMRCConfig", "SSMRCForMultipleChoice", "SSMRCModel", "SSMRCPipeline"],
        "processors": processors.__all__,
    },
)
