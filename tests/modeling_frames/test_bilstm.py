import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from modeling_frames.bilstm import BiLSTM


@pytest.mark.parametrize("cell", [nn.LSTM, nn.GRU])
@torch.no_grad()
def test_it_equals_pytorchs_packed_network(cell):
    torch.manual_seed(0)
    ours, theirs = BiLSTM(3, 4, layers=2, cell=cell), cell(3, 4, 2, batch_first=True, bidirectional=True)
    for name, weight in theirs.named_parameters():
        kind, _, layer = name.removesuffix("_reverse").rpartition("_l")
        direction = ours.leftward if name.endswith("_reverse") else ours.rightward
        weight.copy_(getattr(direction[int(layer)], f"{kind}_l0"))
    inputs, lengths = torch.randn(5, 6, 3), torch.tensor([3, 6, 1, 3, 2])
    states, last = theirs(pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False))

    torch.testing.assert_close(ours(inputs, lengths), pad_packed_sequence(states, batch_first=True)[0])
    torch.testing.assert_close(
        torch.stack(ours.final_states(inputs, lengths)), (last[0] if cell is nn.LSTM else last)[2:]
    )


def test_an_empty_sequence_gives_zeros():
    assert not torch.cat(BiLSTM(3, 4).final_states(torch.ones(1, 2, 3), torch.tensor([0]))).any()
