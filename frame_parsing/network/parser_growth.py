"""Fits a trained network to a lexicon with a user's own frames, words and rolesets.

The heads have a learned row for each frame, role, lexical unit and roleset. The rows of new ones are predicted from
those of the trained ones, so that they work with no examples.
"""

from collections.abc import Hashable, Sequence

import torch
from torch import Tensor, nn

from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.rolesets import Rolesets
from frame_parsing.network.parser_elements import CORE_TYPES
from frame_parsing.network.parser_network import ParserNetwork
from frame_parsing.network.parser_untrained import index_lexicon
from modeling_frames.pretrained import predict_rows

# The start of a new word's or roleset's own bias. The heads scale each to about 8 logits.
_UNIT_BIAS, _SENSE_BIAS = 1.0, 2.0
# The first, the second and any later core role, and then the roles that are not core.
_PLACES = 4
_PENALTY = 1.0


@torch.no_grad()
def fit_frames(network: ParserNetwork, old: Lexicon, new: Lexicon, own_vectors: Tensor) -> None:
    """Change the tables from those of `old` to those of `new`. `own_vectors` are the definitions at `new.own_rows`."""
    frames, roles, units = map(_old_rows, _keys(old), _keys(new))
    frame_count = len(new.frames)
    definitions = network.definitions[torch.cat([frames, len(old.frames) + roles])]
    definitions[new.own_rows] = own_vectors.to(definitions)
    _fit_roles(network, new, roles, definitions)

    # A new frame starts among the frames that FrameNet lists for its words.
    rivals = torch.zeros(frame_count, len(old.frames))
    for unit in (unit for unit in new.units if frames[unit.frame] < 0):
        rivals[unit.frame, [old.units[rival].frame for rival in old.units_named(unit.name)]] += 1
    rivals = nn.functional.normalize(rivals, p=1)
    for table in (network.frame_head.frame, network.element_head.frame):
        _reorder(table, frames, rivals @ table.weight)
    _reorder(network.target_head.unit, units, torch.tensor(0.0))
    _reorder(network.frame_head.unit_bonus, units, torch.tensor([_UNIT_BIAS, 0.0]))
    network.definitions = definitions
    index_lexicon(network, new)


@torch.no_grad()
def fit_rolesets(network: ParserNetwork, old: Rolesets, new: Rolesets) -> None:
    """Add rows for the rolesets that `new` has after those of `old`, and put each ahead of its words' other senses."""
    rows = _old_rows(list(old.ids), list(new.ids))
    senses, arguments = network.event_head.sense_head, network.event_head.argument_head
    _reorder(senses.sense, rows, torch.tensor(0.0))
    _reorder(senses.bias, rows, senses.bias.weight.max() + _SENSE_BIAS)
    # Its first row is for a predicate with no roleset.
    _reorder(arguments.own, torch.cat([rows.new_zeros(1), rows + (rows >= 0)]), torch.tensor(0.0))
    network.config.roleset_count = len(rows)


def _fit_roles(network: ParserNetwork, lexicon: Lexicon, rows: Tensor, definitions: Tensor) -> None:
    """Give each new role the vector that a regression on the trained roles predicts, through a name of its own."""
    roles, is_new = network.element_head.roles, rows < 0
    ids, of_roles = torch.arange(len(rows)), definitions[len(lexicon.frames) :]
    now_at = torch.full([len(roles.names)], -1).index_put((rows[~is_new],), ids[~is_new])
    ancestors = now_at[roles.ancestors[rows]]
    roles.ancestors = torch.where(is_new[:, None] | (ancestors < 0), ids[:, None], ancestors).int()
    roles.names = torch.where(is_new, len(roles.name.weight) + is_new.cumsum(0) - 1, roles.names[rows]).int()
    roles.core_types = torch.tensor([CORE_TYPES.index(role.core_type) for role in lexicon.roles]).int()
    _reorder(roles.own, rows, torch.tensor(0.0))
    _reorder(roles.name, torch.cat([torch.arange(len(roles.name.weight)), rows[is_new]]), torch.tensor(0.0))
    network.config.role_name_count = len(roles.name.weight)

    vectors, features = roles(ids, of_roles), _role_features(lexicon, of_roles, is_new)
    predicted = predict_rows(features[~is_new], vectors[~is_new], features[is_new], _PENALTY)
    # A role's name counts twice: as its own, and as that of its ancestors, which are itself.
    roles.name.weight[roles.names[is_new]] = (predicted - vectors[is_new]) / 2


def _role_features(lexicon: Lexicon, definitions: Tensor, is_new: Tensor) -> Tensor:
    """Describe each role by its definition, its place among its frame's core roles, and its name."""
    places = torch.full([len(lexicon.roles)], _PLACES - 1)
    for frame in range(len(lexicon.frames)):
        for place, role in enumerate(lexicon.core_roles(frame)):
            places[role] = min(place, _PLACES - 2)
    names = [role.name.lower() for role in lexicon.roles]
    new_names = {name: i for i, name in enumerate(sorted({names[role] for role in is_new.nonzero().flatten()}), 1)}
    named = nn.functional.one_hot(torch.tensor([new_names.get(name, 0) for name in names]))[:, 1:]
    return torch.cat([nn.functional.normalize(definitions), nn.functional.one_hot(places, _PLACES), named], 1)


def _keys(lexicon: Lexicon) -> list[Sequence[Hashable]]:
    """Return what tells each frame, role and lexical unit from the others, whatever its number."""
    named = ([(lexicon.frames[one.frame], one.name) for one in kind] for kind in (lexicon.roles, lexicon.units))
    return [lexicon.frames, *named]


def _old_rows(old: Sequence[Hashable], new: Sequence[Hashable]) -> Tensor:
    """Return the place of each of `new` in `old`, or -1."""
    rows = {key: row for row, key in enumerate(old)}
    return torch.tensor([rows.get(key, -1) for key in new])


def _reorder(table: nn.Embedding, rows: Tensor, new_rows: Tensor) -> None:
    """Keep these rows of a table. Where one is -1, take `new_rows`, which broadcasts to the whole new table."""
    table.weight = nn.Parameter(torch.where(rows[:, None] < 0, new_rows, table.weight[rows]))
    table.num_embeddings = len(rows)
