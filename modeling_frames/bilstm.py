"""A bidirectional recurrent network whose output does not depend on padding."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Two one-way networks per layer; the second reads each sequence reversed within its own length.

    That equals PyTorch's packed result, but also takes empty sequences and exports to ONNX.
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        *,
        layers: int = 1,
        dropout: float = 0.0,
        cell: type[nn.LSTM] | type[nn.GRU] = nn.LSTM,
    ) -> None:
        super().__init__()
        sizes = [input_size] + [2 * hidden_size] * (layers - 1)
        self.rightward = nn.ModuleList(cell(size, hidden_size, batch_first=True) for size in sizes)
        self.leftward = nn.ModuleList(cell(size, hidden_size, batch_first=True) for size in sizes)
        self.dropout = nn.Dropout(dropout)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Map [batch, length, input] and [batch] to [batch, length, 2 * hidden], which is zero at padding."""
        positions = torch.arange(inputs.shape[1], device=inputs.device)
        is_real = positions < lengths[:, None]
        starts = torch.arange(inputs.shape[0], device=inputs.device)[:, None] * inputs.shape[1]
        mirrored = (starts + torch.where(is_real, lengths[:, None] - 1 - positions, positions)).flatten()

        def mirror(sequences: Tensor) -> Tensor:
            # The gradient of indexing by two tensors would sort them on a GPU.
            return sequences.flatten(0, 1).index_select(0, mirrored).view_as(sequences)

        # Autocast runs recurrent layers in fp16 on CUDA whatever was asked for, and fails on some CPUs.
        with torch.autocast(inputs.device.type, enabled=False):
            states = inputs.to(next(self.parameters()).dtype)
            for depth, (rightward, leftward) in enumerate(zip(self.rightward, self.leftward, strict=True)):
                states = self.dropout(states) if depth else states
                states = torch.cat([rightward(states)[0], mirror(leftward(mirror(states))[0])], -1)
        return states * is_real[..., None]

    def final_states(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, ...]:
        """Return each direction's state after the whole sequence, [batch, hidden]; zero for an empty sequence."""
        if not inputs.is_cpu or torch.compiler.is_compiling():
            return self._final_states(inputs, lengths).unbind(1)
        # Most places of a batch are padding, and a CPU pays for each. So it reads each length by itself.
        widths, order = lengths.clamp(min=1).sort(stable=True)
        groups = ((order[widths == width], width) for width in widths.unique().tolist())
        found = [self._final_states(inputs[rows, :width], lengths[rows]) for rows, width in groups]
        return torch.cat(found)[order.argsort()].unbind(1)

    def _final_states(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        rightward, leftward = self(inputs, lengths).chunk(2, dim=-1)
        rows = torch.arange(inputs.shape[0], device=inputs.device)
        return torch.stack([rightward[rows, (lengths - 1).clamp(min=0)], leftward[:, 0]], dim=1)
