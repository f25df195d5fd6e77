import pytest

from framesem.checking.retrieval import SourceIndex
from framesem.checking.sources import read_source

PAGE = (
    "You must not:\n- Shout\n- Share your password\n\n| Plan | Price |\n|---|---|\n| Basic | $10 |\n| Pro | $1,300 |\n"
)


@pytest.mark.parametrize(
    ("claim", "shown"),
    [
        ("Share your password.", ["You must not:", "Share your password"]),
        ("Basic costs little.", ["Basic", "$10"]),
    ],
)
def test_evidence_can_be_read_alone(claim, shown):
    index = SourceIndex(read_source(PAGE))
    assert [sentence.given for sentence in index.readable(index.evidence(claim))] == shown
