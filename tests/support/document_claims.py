"""Sources as users bring them, each with a false claim that a sentence matcher passes, and its true twin."""

_BATTERIES = "## X100\n\nThe battery lasts 8 hours.\n\n## X200\n\nThe battery lasts 14 hours."
_PLANS = "| Plan | Price | Seats |\n|---|---|---|\n| Basic | $10 | 3 |\n| Pro | $25 | 10 |\n| Team | $60 | 50 |"
_ORDER = '{"order": {"id": 48213, "shipped_at": "2024-03-02", "estimated_delivery": "2024-03-09"}}'
_MEETING = "Ann: I will send the contract on Friday.\nBob: Thanks. I will book the room.\nAnn: Great."
_WOMEN = ["Maria Lopez is the head of research.", "She resigned in May after a dispute."]
_WOMAN = ["Maria Lopez is the head of research. She resigned in May after a dispute.", "The canteen is closed."]
_PAGE = "<p>Tea &amp; coffee cost &pound;2.</p><!-- Staff get free lunch. --><p>The caf&eacute; opens at 8.</p>"
_COVER = "The warranty covers:\n\n- Faulty parts\n\nThe warranty does not cover:\n\n- Water damage\n- Theft"
_RETURNS = "# Returns\n\nYou can return shoes within 30 days.\n\n## Non-returnable items\n\n- Gift cards\n- Earrings"

# The source, the false claim and the true one.
TWINS = {
    "must not": (
        "You must not:\n\n- Share your password",
        "You must share your password.",
        "You must not share your password.",
    ),
    "do not": (
        "Do not:\n- Leave the heater on overnight",
        "Leave the heater on overnight.",
        "Don't leave the heater on overnight.",
    ),
    "does not cover": (_COVER, "The warranty covers water damage.", "Water damage is not covered by the warranty."),
    "heading over a list": (_RETURNS, "Gift cards can be returned.", "Gift cards cannot be returned."),
    "other section": (_BATTERIES, "The X100's battery lasts 14 hours.", "The X100's battery lasts 8 hours."),
    "other row": (_PLANS, "The Pro plan costs $10.", "The Pro plan costs $25."),
    "other column": (_PLANS, "The Team plan has 60 seats.", "The Team plan has 50 seats."),
    "other field": (_ORDER, "The order shipped on March 9, 2024.", "The order shipped on March 2, 2024."),
    "other speaker": (_MEETING, "Bob will send the contract on Friday.", "Ann will send the contract on Friday."),
    "forecast": (
        "The firm expects sales of 4 million.",
        "Sales were 4 million.",
        "Sales are expected to be 4 million.",
    ),
    "pronoun in another passage": (_WOMEN, "Maria Lopez resigned in May.", "Maria Lopez is the head of research."),
    "pronoun in the same passage": (_WOMAN, "Maria Lopez resigned in June.", "Maria Lopez resigned in May."),
    "comment": (_PAGE, "Staff get free lunch.", "Tea and coffee cost £2."),
    "courtesy with a fact": (_PLANS, "Sure, the Basic plan costs $25!", "Sure, the Basic plan costs $10!"),
    "chatty answer": (
        _BATTERIES,
        "Sure! Here is a summary:\n\nBased on the documents, the X200 lasts 8 hours. Let me know if you need more.",
        "Sure! Here is a summary:\n\nBased on the documents, the X200 lasts 14 hours. Let me know if you need more.",
    ),
    "list in the answer": (
        _COVER,
        "It covers:\n- Faulty parts\n- Theft",
        "It does not cover:\n- Water damage\n- Theft",
    ),
    "digits": ("Order 48213 has shipped.", "Order 48231 has shipped.", "Order 48213 was shipped."),
    "sign": ("It was -5 degrees at night.", "It was 5 degrees at night.", "At night it was minus 5 degrees."),
    "scale": ("The deal is worth $640M.", "The deal is worth $640K.", "The deal is worth $640,000,000."),
    "currency": ("The fee is $1,300.00.", "The fee is €1300.", "The fee is $1300."),
    "brackets": ("Ages in [12, 18] qualify.", "Ages in [12, 16] qualify.", "Ages in [12, 18] qualify."),
}
# The source, the question, the false answer and the true one.
SHORT_ANSWERS = [
    ("Helen runs the finance team. She will retire in June.", "When does Helen retire?", "In May.", "In June."),
    (_COVER, "Does the warranty cover theft?", "Yes.", "No."),
    (_PLANS, "Does the Pro plan have 10 seats?", "No", "Yes"),
]
NO_CLAIMS = [
    "Sure! Here is a summary:",
    "Let me know if you have any other questions.",
    "I could not find that in the documents.",
    "Would you like me to compare the plans?",
    "Thanks for your patience, and have a lovely evening!",
]
CONFLICTING = ["Refunds are paid within 14 days.", "Our shop is in Leeds.", "Refunds are paid within 30 days."]
