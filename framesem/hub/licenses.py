"""Which licence a model's card may state: one that the Hub knows, and that keeps the terms of its base."""

import logging
import re
from typing import Any

from huggingface_hub import ModelCard
from transformers import PreTrainedConfig
from yaml import YAMLError

from framesem.hub.terms import PARTS, binds, hub_license, in_brief
from framesem.models.bundled import bundled_card, is_bundled
from modeling_frames.errors import InputError, suggest
from modeling_frames.hub_files import fetch

logger = logging.getLogger(__name__)

# The ids of https://huggingface.co/docs/hub/repositories-licenses. These leave a derived model its own choice,
_FREE = """afl-3.0 apache-2.0 bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 cc cc-by-2.0 cc-by-2.5 cc-by-3.0
cc-by-4.0 cc0-1.0 cdla-permissive-1.0 cdla-permissive-2.0 ecl-2.0 etalab-2.0 isc mit ncsa odc-by openmdw-1.0 other pddl
postgresql unknown unlicense wtfpl zlib"""
# and these pass on to it.
_BINDING = """agpl-3.0 apple-amlr apple-ascl artistic-2.0 bigcode-openrail-m bigscience-bloom-rail-1.0
bigscience-openrail-m c-uda cc-by-nc-2.0 cc-by-nc-3.0 cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0
cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cdla-sharing-1.0 creativeml-openrail-m
deepfloyd-if-license epl-1.0 epl-2.0 eupl-1.1 eupl-1.2 fair-noncommercial-research-license gemma gfdl gpl gpl-2.0
gpl-3.0 intel-research lgpl lgpl-2.1 lgpl-3.0 lgpl-lr llama2 llama3 llama3.1 llama3.2 llama3.3 llama4 lppl-1.3c mpl-2.0
ms-pl odbl ofl-1.1 openrail openrail++ osl-3.0"""
# An export by the first release says what it is only in its card.
_ORIGIN_IN_CARD = re.compile(r"`framesem export (\S+) FOLDER` writes it out")


def checked_license(given: str) -> str:
    """The id as the Hub wants it."""
    known = [*_FREE.split(), *_BINDING.split()]
    if (spelled := str(given).strip().lower()) not in known:
        advice = f"{suggest(spelled, known)} For a licence that the Hub does not list, give other."
        raise InputError(f"--license {given} is not a Hub licence id.{advice}")
    return spelled


def derived_license(base: str, config: PreTrainedConfig, chosen: str, **hub_options: Any) -> str:
    """The licence of a model that is trained from `base`, whose config this is. "other" is no choice."""
    try:
        stated = _stated_license(base, config, **hub_options)
    except InputError as error:
        # Training works offline, where only an encoder's weights may be cached.
        logger.warning("The licence of %s is unknown, so see to it that yours keeps its terms. %s", base, error)
        stated = None
    if bound := _bound_license(config):
        why = f"has the terms of {config.derived_from}: {in_brief(config.derived_from)}"
    elif stated and stated.lower() not in _FREE.split():
        bound, why = stated.lower(), f"is under {stated}"
    else:
        return chosen
    if chosen not in ("other", bound):
        raise InputError(
            f"{base} {why}. A model that is trained from it keeps those terms, and cannot be under {chosen}. "
            "Leave out --license, or start from another model."
        )
    return bound


def exported_license(model: str, config: PreTrainedConfig) -> str:
    stated, bound = _stated_license(model, config), _bound_license(config)
    if stated and bound and stated.lower() not in ("other", bound):
        logger.warning("The card of %s says %s, but it keeps the terms of %s.", model, stated, config.derived_from)
    return bound or stated or "other"


def origin_of(config: PreTrainedConfig) -> str | None:
    """The bundled model whose weights these started as. Loading one marks its config, and saving keeps the mark."""
    origin = getattr(config, "derived_from", None)
    return origin if origin in PARTS else None


def _stated_license(model: str, config: PreTrainedConfig, **hub_options: Any) -> str | None:
    """The licence in a model's card. If only the card names the model's origin, `config` is given that."""
    if (path := bundled_card(model) if is_bundled(model) else fetch(model, "README.md", **hub_options)) is None:
        return None
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if not origin_of(config) and (named := _ORIGIN_IN_CARD.search(text)):
        config.derived_from = named[1]
    try:
        # The library warns of a card that has no metadata.
        stated = text.lstrip().startswith("---") and ModelCard(text, ignore_metadata_errors=True).data.get("license")
    except (ValueError, YAMLError) as error:
        raise InputError(f"Cannot read the metadata of {path}: {' '.join(str(error).split())}") from None
    return stated if isinstance(stated, str) else "other" if stated else None


def _bound_license(config: PreTrainedConfig) -> str | None:
    origin = origin_of(config)
    return hub_license(origin) if origin and binds(origin) else None
