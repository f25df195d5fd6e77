from typing import Any, ClassVar

from transformers import AutoConfig, AutoModel, PreTrainedConfig

from modeling_frames.backbones import as_config
from modeling_frames.pipelines import FramePipeline
from modeling_frames.pretrained import FramePreTrainedModel


class ToyConfig(PreTrainedConfig):
    model_type = "toy"
    sub_configs: ClassVar = {"encoder_config": AutoConfig}
    encoder_config: Any = None

    def __post_init__(self, **options):
        self.encoder_config = as_config(self.encoder_config)
        super().__post_init__(**options)


class ToyPipeline(FramePipeline):
    def _sanitize_parameters(self, **options):
        return {}, {}, options

    def preprocess(self, text):
        return self.processor(text, return_tensors="pt")

    def _forward(self, inputs):
        return {"loudness": self.model(inputs["input_ids"], inputs["attention_mask"])}

    def postprocess(self, outputs, digits=4):
        return {"loudness": round(outputs["loudness"].item(), digits)}


class ToyScorer(FramePreTrainedModel):
    config_class = ToyConfig

    def __init__(self, config):
        super().__init__(config)
        self.ear = AutoModel.from_config(config.encoder_config)
        self.post_init()

    def forward(self, input_ids, attention_mask):
        return self.ear(input_ids, attention_mask=attention_mask).last_hidden_state[:, 0, 0]

    def _remote_classes(self):
        return {"AutoConfig": ToyConfig, "AutoModel": ToyScorer}, "loudness", ToyPipeline
