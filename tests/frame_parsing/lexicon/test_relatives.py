import pytest

from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.relatives import are_related

LEXICON = Lexicon.load()


def labels(name, *roles):
    frame = LEXICON.frame_id(name)
    return [1 + frame, *(1 + len(LEXICON.frames) + LEXICON.role_id(frame, role) for role in roles)]


@pytest.mark.parametrize(
    ("other", "meets"),
    [
        (("Commerce_sell", "Seller", "Buyer"), True),
        (("Commerce_buy", "Seller", "Buyer"), True),
        (("Giving", "Donor", "Recipient"), True),
        (("Lending", "Lender", "Borrower"), False),  # Also an heir of Giving, and no more than that.
    ],
)
def test_selling_meets_its_relatives_role_by_role(other, meets):
    for place, one in enumerate(labels("Commerce_sell", "Seller", "Buyer")):
        for other_place, two in enumerate(labels(*other)):
            assert are_related(one, two, LEXICON) == are_related(two, one, LEXICON) == (meets and place == other_place)
