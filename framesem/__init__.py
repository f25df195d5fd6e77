"""Frame semantics for Hugging Face users. docs/api.md lists what is public."""

from typing import TYPE_CHECKING

import frame_parsing
from modeling_frames.lazy_names import lazy_names

if TYPE_CHECKING:
    from frame_parsing import *  # noqa: F403
    from framesem.api.calls import check as check
    from framesem.api.calls import load_job as load_job
    from framesem.api.dedupe import dedupe as dedupe
    from framesem.api.dedupe import remove_from_index as remove_from_index
    from framesem.api.event_table import event_table as event_table
    from framesem.checking.loading import load_checker as load_checker
    from framesem.checking.pipeline import CheckPipeline as CheckPipeline
    from framesem.integrations.evaluator import FMSREvaluator as FMSREvaluator
    from framesem.matching.drawing import draw_match as draw_match
    from framesem.meanings.lookup import lookup as lookup
    from framesem.models.loading import load_pipeline as load_pipeline
    from modeling_fmsr import *  # noqa: F403
    from modeling_frames.errors import InputError as InputError
    from modeling_ssmrc import *  # noqa: F403
    from processors import FrameProcessor as FrameProcessor

__all__, __getattr__ = lazy_names(
    __name__,
    {
        "frame_parsing": frame_parsing.__all__,
        "framesem.checking.loading": ["load_checker"],
        "framesem.checking.pipeline": ["CheckPipeline"],
        "framesem.api.calls": ["check", "load_job"],
        "framesem.api.dedupe": ["dedupe", "remove_from_index"],
        "framesem.api.event_table": ["event_table"],
        "framesem.meanings.lookup": ["lookup"],
        "framesem.integrations.evaluator": ["FMSREvaluator"],
        "framesem.models.loading": ["load_pipeline"],
        "framesem.matching.drawing": ["draw_match"],
        "modeling_fmsr": ["FMSRConfig", "FMSRForSequenceClassification", "FMSRModel", "FMSRPipeline"],
        "modeling_frames.errors": ["InputError"],
        "modeling_ssmrc": ["SSMRCConfig", "SSMRCForMultipleChoice", "SSMRCModel", "SSMRCPipeline"],
        "processors": ["FrameProcessor"],
    },
)
