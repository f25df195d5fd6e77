import os

import pytest
import torch
from hypothesis import settings

import tiny

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_asset_cache(tmp_path_factory):
    """Annotations and definition vectors of tiny models stay out of the user's cache."""
    from huggingface_hub.utils import _cache_assets

    _cache_assets.HF_ASSETS_CACHE = os.environ["HF_ASSETS_CACHE"] = str(tmp_path_factory.mktemp("assets"))


@pytest.fixture(scope="session")
def device():
    return "cuda" if torch.cuda.is_available() else "cpu"


@pytest.fixture(scope="session")
def tiny_parser():
    return tiny.parser()


@pytest.fixture(scope="session")
def tiny_parser_folder(tiny_parser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    tiny_parser.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def bundled_parser():
    from framesem import FrameParser

    return FrameParser.from_pretrained()
