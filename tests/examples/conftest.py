import pytest

import tiny
from runs import small_lexicon


@pytest.fixture
def card():
    """A test that reads the card, or publishes, asks for this."""


@pytest.fixture(autouse=True)
def no_card_unless_asked(request, monkeypatch):
    """Loading the saved model to write its card takes a third of a tiny run."""
    if "card" not in request.fixturenames:
        for module in ("common.publishing", "parsing.training"):
            monkeypatch.setattr(f"framesem.training.{module}.finish_folder", lambda *_: None)


@pytest.fixture(scope="session")
def tiny_parser():
    """With a lexicon of two frames, it loads and saves several times more quickly than the other tests' parser."""
    return tiny.parser(lexicon=small_lexicon())


@pytest.fixture(scope="session")
def tiny_parser_folder(tiny_parser, tmp_path_factory):
    tiny_parser.save_pretrained(folder := tmp_path_factory.mktemp("parser"))
    return folder
