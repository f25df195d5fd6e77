"""The FMSR paper's Table 6: parameters and arithmetic. It needs no weights.

python -m benchmarks.papers.cost
"""

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode
from transformers import BertConfig

from benchmarks.measuring import print_table
from framesem import FMSRConfig, FMSRForSequenceClassification

# The paper's figures for BERT are multiply-adds on this many tokens. It does not say how long its structures are.
TOKENS, STRUCTURES, SLOTS = 120, 3, 4
_LARGE = {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16, "intermediate_size": 4096}
# Each encoder, and the paper's millions of parameters and billions of operations, without frames and with them.
ENCODERS = {
    "BERT-base": (BertConfig(), (109.48, 10.19), (164.59, 11.27)),
    "BERT-large": (BertConfig(**_LARGE), (335.14, 36.24), (392.6, 37.34)),
}


def cost(encoder: BertConfig, **variant: int) -> tuple[float, float]:
    config = FMSRConfig(encoder_config=encoder, definition_size=encoder.hidden_size, **variant)
    # The counter cannot see into the fused kernels of attention and of the LSTM.
    with torch.backends.mkldnn.flags(enabled=False), sdpa_kernel(SDPBackend.MATH):
        model = FMSRForSequenceClassification(config)
        structures = torch.ones(1, 2, STRUCTURES, SLOTS, dtype=torch.long)
        inputs = {"input_ids": torch.ones(1, TOKENS, dtype=torch.long), "structures": structures}
        with FlopCounterMode(display=False) as counter:
            model(**inputs, structure_tokens=structures[..., None].expand(-1, -1, -1, -1, 2))
    return sum(weight.numel() for weight in model.state_dict().values()) / 1e6, counter.get_total_flops() / 2e9


def main() -> None:
    rows = []
    for name, (encoder, bare, whole) in ENCODERS.items():
        rows += [
            (name, *cost(encoder, max_structures=0), *bare),
            (f"FMSR on {name}", *cost(encoder), *whole),
            (f"Grounded, on {name}", *cost(encoder, grounded=True), "", ""),
        ]
    print_table(["", "Parameters, M", "Multiply-adds, G", "The paper's parameters", "The paper's FLOPs"], rows, 2)


if __name__ == "__main__":
    main()
