"""FMSR: do two sentences match? Only the names here are public."""

from modeling_frames.lazy_names import check_not_hidden

check_not_hidden("processors")

from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoProcessor

from modeling_fmsr.configuration_fmsr import FMSRConfig
from modeling_fmsr.modeling_fmsr import FMSRForSequenceClassification, FMSRModel
from modeling_fmsr.pipeline_fmsr import FMSRPipeline
from processors import FrameProcessor

__all__ = ["FMSRConfig", "FMSRForSequenceClassification", "FMSRModel", "FMSRPipeline"]

AutoConfig.register(FMSRConfig.model_type, FMSRConfig)
AutoModel.register(FMSRConfig, FMSRModel)
AutoModelForSequenceClassification.register(FMSRConfig, FMSRForSequenceClassification)
AutoProcessor.register(FMSRConfig, FrameProcessor)
