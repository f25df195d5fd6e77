"""Choose the licence that a model's card states, so that it keeps the terms of the model that it was made from."""

import json
import logging
import re
from contextlib import suppress
from typing import Any

from huggingface_hub import ModelCard
from transformers import PreTrainedConfig
from yaml import YAMLError

from framesem.hub.terms import PARTS, binds, hub_license, in_brief, is_non_commercial
from framesem.models.bundled import bundled_card, is_bundled
from modeling_frames.errors import InputError
from modeling_frames.hub_files import cached_first, fetch

logger = logging.getLogger(__name__)

# The families of licences that leave a derived model its own choice. Any other is taken to pass on to it.
_PERMISSIVE = re.compile(
    r"(afl|apache|bsd|bsl|cc0|cdla-permissive|ecl|etalab|openmdw)(-.+)?|cc(-by-[\d.]+)?"
    r"|isc|mit|ncsa|odc-by|other|pddl|postgresql|unknown|unlicense|wtfpl|zlib"
)
_NON_COMMERCIAL = re.compile(r"cc-by-nc|non-?commercial")
# An export by the first release says what it is only in its card.
_ORIGIN_IN_CARD = re.compile(r"`framesem export (\S+) FOLDER` writes it out")


def checked_license(given: str) -> str:
    """Return a licence id in the Hub's spelling. The Hub, whose list grows, checks it when a model is published."""
    if not re.fullmatch(r"[a-z\d][a-z\d.+-]*", spelled := str(given).strip().lower()):
        raise InputError(
            f"--license {given} is not a Hub licence id, such as apache-2.0 or other. "
            "They are listed at https://huggingface.co/docs/hub/repositories-licenses."
        )
    return spelled


def warn_if_non_commercial(model: str, **hub_options: Any) -> None:
    """Warn that a model is not for commercial use, if its origin or its card says so. A cached card is read offline.

    `model` is a bundled name, a folder or a Hub id.
    """
    config, stated = PreTrainedConfig(derived_from=model if is_bundled(model) else None), None
    if not is_bundled(model):
        # Whatever keeps these files from being read is for the loader to report.
        with suppress(ValueError):
            hub_options = cached_first(model, hub_options, "README.md")
            if path := fetch(model, "config.json", **hub_options):
                config.derived_from = json.loads(path.read_bytes()).get("derived_from")
            stated = _stated_license(model, config, **hub_options)
    if (origin := origin_of(config)) and is_non_commercial(origin):
        logger.warning("%s%s is %s.", model, "" if is_bundled(model) else f", made from {origin},", in_brief(origin))
    elif _NON_COMMERCIAL.search(str(stated).lower()):
        logger.warning("%s is for non-commercial use only (%s).", model, stated)


def derived_license(base: str, config: PreTrainedConfig, chosen: str, **hub_options: Any) -> str:
    """Return the licence of a model trained from `base`, whose config this is. A `chosen` "other" means no choice."""
    try:
        stated = _stated_license(base, config, **hub_options)
    except InputError as error:
        # Training works offline, where only an encoder's weights may be cached.
        logger.warning("The licence of %s is unknown, so see to it that yours keeps its terms. %s", base, error)
        stated = None
    if bound := _bound_license(config):
        why = f"has the terms of {config.derived_from}: {in_brief(config.derived_from)}"
    elif stated and not _PERMISSIVE.fullmatch(stated.lower()):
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
    """Return the licence for an export of this model: that of its bundled origin, or else its card's."""
    stated, bound = _stated_license(model, config), _bound_license(config)
    if stated and bound and stated.lower() not in ("other", bound):
        logger.warning("The card of %s says %s, but it keeps the terms of %s.", model, stated, config.derived_from)
    return bound or stated or "other"


def origin_of(config: PreTrainedConfig) -> str | None:
    """Return the bundled model that these weights started as. Loading one marks its config, and saving keeps that."""
    origin = getattr(config, "derived_from", None)
    return origin if origin in PARTS else None


def _stated_license(model: str, config: PreTrainedConfig, **hub_options: Any) -> str | None:
    """Return the licence in a model's card. If only the card names the model's origin, record that in `config`."""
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
