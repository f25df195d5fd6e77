"""The demo's examples. Each is named for what it shows, and has a text for each box of its tab."""

from framesem.models.examples import CLAIMS, NEWS, QUESTIONS, TEXTS

PARSE = {
    "A sale": [TEXTS[0]],
    "The same sale, from the buyer's side": ["His neighbour bought a horse from the farmer."],
    "A cause": [TEXTS[1]],
}
EVENTS = {
    "Who says so, and when": [
        "Halden Foods bought a mill from Ann Moss for £3m on Monday. The company denied that it had bribed her.",
        "2024-03-06",
    ],
    "Active or passive, the agent is the same": ["The auditor praised Helen. Helen was praised by the auditor.", ""],
    "What did not happen, and what may": ["The mayor did not sign the bill. It may be vetoed by the council.", ""],
    "Several events in one sentence": [NEWS[1], ""],
}
MATCH = {
    "The buyer and seller swapped": ["Ann sold Bo a car.", "Ann bought a car from Bo."],
    "The same deal in other words": ["Ann sold Bo a car.", "Bo bought a car from Ann."],
    "The other way": ["We flew from Oslo to Rome.", "We flew from Rome to Oslo."],
    "A passive": ["The dog chased the man.", "The man was chased by the dog."],
    "A refusal": ["The council approved the plan.", "The council refused to approve the plan."],
}
CHECK = {
    name: [example["source"], example["claim"], ""]
    for name, example in zip(("A wrong number", "Who bought whom", "Two sentences together"), CLAIMS, strict=False)
}
_TRANSFERS = """How do I move money from savings to checking?
How can I transfer funds from my savings to my checking account?
How do I move money from checking to savings?
I forgot my password.
I can't remember my password."""
_ORDERS = """I received my refund.
I have not received my refund.
My refund still hasn't arrived.
Please cancel order 4417.
Please cancel order 4471."""
DEDUPE = {"The same words, the other way": [_TRANSFERS], "A negation, and a number": [_ORDERS]}
_BAKING = QUESTIONS[0]
ANSWER = {
    "Baking is making": [_BAKING["passage"], _BAKING["question"], "\n".join(_BAKING["choices"])],
    "Who chased": ["The dog was chased by the cat. A bird watched.", "Who chased the dog?", "a bird\nthe cat\nnobody"],
}
