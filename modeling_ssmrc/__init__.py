"""SS-MRC: which option answers a question about a passage? Only the names here are public."""

from modeling_frames.lazy_names import check_not_hidden

check_not_hidden("processors")

from transformers import AutoConfig, AutoModel, AutoModelForMultipleChoice, AutoProcessor

from modeling_ssmrc.configuration_ssmrc import SSMRCConfig
from modeling_ssmrc.modeling_ssmrc import SSMRCForMultipleChoice, SSMRCModel
from modeling_ssmrc.pipeline_ssmrc import SSMRCPipeline
from processors import FrameProcessor

__all__ = ["SSMRCConfig", "SSMRCForMultipleChoice", "SSMRCModel", "SSMRCPipeline"]

AutoConfig.register(SSMRCConfig.model_type, SSMRCConfig)
AutoModel.register(SSMRCConfig, SSMRCModel)
AutoModelForMultipleChoice.register(SSMRCConfig, SSMRCForMultipleChoice)
AutoProcessor.register(SSMRCConfig, FrameProcessor)
SSMRCPipeline.register("multiple-choice", AutoModelForMultipleChoice)
