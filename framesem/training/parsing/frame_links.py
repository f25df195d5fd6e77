"""Completing PropBank's links to FrameNet, which leave out many roles and get a few wrong."""

import re

from frame_parsing.lexicon.lexicon import Lexicon
from frame_parsing.lexicon.rolesets import Roleset

# One exchange can be told from either side, so these must be whole. The elements are those of ARG0, ARG1 and so on.
_EXCHANGES = {
    "Commerce_buy Buyer Goods Seller Money Recipient": "buy.01 purchase.01",
    "Commerce_sell Seller Goods Buyer Money": "sell.01",
    "Commerce_pay Buyer Money Seller Goods": "pay.01",
    "Commerce_collect Seller Money Buyer Goods": "charge.01 bill.01 invoice.01",
    "Lending Lender Theme Borrower": "lend.01 loan.01",
    "Borrowing Borrower Theme Lender": "borrow.01",
    "Renting Lessee Goods Lessor Money Duration": "rent.01 rent_out.03 lease.01",
    "Renting_out Lessor Goods Lessee Money Duration": "rent.02 rent_out.04 lease.02 let.05 let_out.06",
    "Education_teaching Teacher Subject Student": "teach.01",
    "Education_teaching Teacher Skill Student": "train.01",
    "Education_teaching Teacher Student Subject": "tutor.01",
    "Education_teaching Student Subject Teacher": "learn.01",
    "Giving Donor Theme Recipient": "give.01 hand.01 hand_over.02 hand_out.03 donate.01 bequeath.01",
    "Receiving Recipient Theme Donor": "receive.01 inherit.01",
    "Getting Recipient Theme Source": "get.01 obtain.01 acquire.01",
    "Sending Sender Theme Recipient": "send.01 mail.01 ship.01",
    "Delivery Deliverer Theme Recipient": "deliver.01",
    "Supply Supplier Theme Recipient": "supply.01 provide.01",
    "Exporting Exporter Goods Importing_area": "export.01",
    "Importing Importer Goods Exporting_area": "import.01",
    "Possession Owner Possession": "own.01 have.03",
    "Possession Possession Owner": "belong.01",
    "Beat_opponent Winner Loser Competition": "beat.03 defeat.01",
    "Finish_competition Competitor Competition Opponent": "lose.03",
    "Losing Owner Possession": "lose.02",
    "Hiring Employer Employee Position": "hire.01",
    "Employing Employer Employee Position": "employ.01",
}
_LINKS = {name: link.split() for link, names in _EXCHANGES.items() for name in names.split()}


def with_better_links(roleset: Roleset, lexicon: Lexicon) -> Roleset:
    """Link each role to the element that its description names ("lender"), and put the best frame first."""
    frame, *elements = _LINKS.get(roleset.name, [""])
    frames = [name for name in dict.fromkeys([frame, *roleset.frames]) if name in lexicon.frame_ids]
    links: dict[str, dict[str, str]] = {}
    for name in frames:
        known = {lexicon.roles[i].name for i in lexicon.roles_of_frame[lexicon.frame_ids[name]]}
        listed = {f"ARG{number}": element for number, element in enumerate(elements)}
        described = {role.label: re.split("[,(]", role.description)[0].strip().capitalize() for role in roleset.roles}
        given = {role.label: role.elements.get(name, "") for role in roleset.roles}
        links[name] = {}
        for source in [listed] if name == frame else [described, given]:
            for label, element in source.items():
                if element in known and element not in links[name].values():
                    links[name].setdefault(label, element)
    lemmas = {alias.lemma for alias in roleset.aliases}
    with_unit = {
        lexicon.frames[unit.frame]
        for lemma in lemmas
        for unit in (lexicon.units[i] for i in lexicon.spellings.get(tuple(lemma.split()), ()))
    }
    frames.sort(key=lambda name: (name != frame, name not in with_unit, -len(links[name])))
    roles = [
        role._replace(elements={name: links[name][role.label] for name in frames if role.label in links[name]})
        for role in roleset.roles
    ]
    return roleset._replace(frames=frames, roles=roles)
