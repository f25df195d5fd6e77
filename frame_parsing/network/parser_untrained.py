"""Builds a new parser's network, with the tables that it takes from its lexicon."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedConfig

from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.network.parser_config import FrameParserConfig
from frame_parsing.network.parser_elements import ANCESTOR_COUNT, CORE_TYPES
from frame_parsing.network.parser_frames import UNIT_KINDS
from frame_parsing.network.parser_inputs import unit_rows
from frame_parsing.network.parser_network import ParserNetwork

_SHARES_ROLES = ("Inheritance", "Perspective_on", "Using", "Causative_of", "Inchoative_of")


def untrained_network(
    encoder_config: PreTrainedConfig, lexicon: Lexicon, definitions: Tensor, **settings: object
) -> ParserNetwork:
    """Return a random network that fits `lexicon`. `definitions` has a row for each of its labels."""
    names = {name: i for i, name in enumerate(sorted({role.name for role in lexicon.roles}))}
    config = FrameParserConfig(
        encoder_config=encoder_config,
        role_name_count=len(names),
        definition_size=definitions.shape[1],
        **_counts(lexicon),
        **settings,
    )
    network = ParserNetwork(config)
    network.definitions.copy_(definitions)
    index_lexicon(network, lexicon)
    roles = network.element_head.roles
    roles.names.copy_(torch.tensor([names[role.name] for role in lexicon.roles]))
    roles.core_types.copy_(torch.tensor([CORE_TYPES.index(role.core_type) for role in lexicon.roles]))
    roles.ancestors.copy_(torch.tensor(_ancestors(lexicon)))
    nn.init.zeros_(network.shape.weight)
    return network


def index_lexicon(network: ParserNetwork, lexicon: Lexicon) -> None:
    """Tell a network which roles and lexical units each frame has."""
    kinds = defaultdict(lambda: len(UNIT_KINDS), {kind: i for i, kind in enumerate(UNIT_KINDS)})
    network.config.update(_counts(lexicon))
    network.roles_of_frame = unit_rows(lexicon.roles_of_frame).int()
    network.frame_of_unit = torch.tensor([unit.frame for unit in lexicon.units]).int()
    network.kind_of_unit = torch.tensor([kinds[unit.part_of_speech] for unit in lexicon.units]).int()


def _counts(lexicon: Lexicon) -> dict[str, Any]:
    return {
        "frame_count": len(lexicon.frames),
        "role_count": len(lexicon.roles),
        "most_roles": max(1, *map(len, lexicon.roles_of_frame)),
        "unit_count": len(lexicon.units),
    }


def _ancestors(lexicon: Lexicon) -> list[list[int]]:
    """Return each role's nearest ancestors by FrameNet's relations, padded with the role itself."""
    parents = defaultdict(list)
    for kind in _SHARES_ROLES:
        for relation in lexicon.relations:
            for parent, child in relation.roles if relation.kind == kind else ():
                parents[child].append(parent)
    ancestors = []
    for role in range(len(lexicon.roles)):
        line = [role]
        for member in line:
            line += [parent for parent in parents[member] if parent not in line]
        ancestors.append((line[1:] + [role] * ANCESTOR_COUNT)[:ANCESTOR_COUNT])
    return ancestors
