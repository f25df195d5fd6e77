"""The reader of documents: blocks, their context and their offsets."""

import html
import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frame_parsing.text.documents import read_blocks, read_words
from frame_parsing.text.segmentation import split_sentences, split_words

PIECES = [
    *[
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "  ",
        "\t",
        "\v",
        "\0",
        "\u200b",
        "\u2028",
        "\ud800",
        "Ann",
        "cake",
        "12",
        ". ",
        ":",
    ],
    *["# ", "- ", "1. ", "> ", "• ", "|", "---", "===", "```", "`", "**", "_", "~~", "\\", "[", "](a.b)", "]", ","],
    *["<p>", "</p>", "<ul>", "<li>", "<table>", "<tr>", "<th>", "<td rowspan=2>", "</table>", "<h1>", "<br>", "<b>"],
    *["<!--", "-->", "<![", "<script>", "</script>", "<", "&amp;", "&#", "{", "}", '"', '"a": ', "null", "Bob: I "],
]
documents = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def read_sentences(text):
    return [[span for _, span in sentence] for sentence in read_words(text)]


def sentences(text):
    return [text[words[0][0] : words[-1][1]] for words in read_sentences(text)]


def words(text):
    return " ¦ ".join(" ".join(word for word, _ in sentence) for sentence in read_words(text))


def in_context(text):
    return [
        " > ".join([*block.headings, *filter(None, [block.speaker]), *block.labels, block.text])
        for block in read_blocks(text)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# News\nAnn **bought** a [mill](http://a.b/c).", "News ¦ Ann bought a mill ."),
        ("- red wine\n- white bread\n\n1) Go\n• stop", "red wine ¦ white bread ¦ Go ¦ stop"),
        ("| who | did |\n|---|---|\n| ann | left |", "who ¦ did ¦ ann ¦ left"),
        ("<p>Tom &amp; Ann<!-- and Bob --> left</p><p>we ate</p><script>a<b</script>", "Tom & Ann left ¦ we ate"),
        ('{"note": "Ann said \\"go\\".\\n\\nShe left.", "ok": 1}', 'Ann said " go " . ¦ She left . ¦ 1'),
        ("Ann: i sent it\nBob: did you", "Ann : ¦ i sent it ¦ Bob : ¦ did you"),
        ("<td colspan=2>once</td>", "once"),
        ("WEBVTT\n\n1\n00:01.000 --> 00:03.000\nWe will not\n\n2\n00:03.000 --> 00:05.000\npay.", "We will not pay ."),
        ("It was a deteri-\noration of\n\nPage 3 of 12\n\nthe roof.", "It was a deterioration of the roof ."),
        ("10:02:11 started it\n10:02:12 stopped it", "10:02:11 started it ¦ 10:02:12 stopped it"),
        ("It moved to\n10:30 and ran to\n11:30 today.", "It moved to 10:30 and ran to 11:30 today ."),
        ('<p><span style="text-decoration: line-through">$30</span> <i class="line-through">$25</i> $20', "$ 20"),
        ("<p><span>49</span><sup>99</sup> it fell.<sup>2</sup> It rose.</p>", "49 ^ 99 it fell . ¦ It rose ."),
        ('<div @click="go()" [a.b]="c"id="d">Fees</div><dialog>Yes</dialog><svg/>No', "Fees ¦ Yes ¦ No"),
        ('ass="a">Mug</li><li>Cup <a href="https://a.exa', "Mug ¦ Cup"),
        ('<script>write("<script><!--")</script><p>Shown</p>', "Shown"),
        (
            "The  firm   has  lost   ground\nand  it   will  lose   more.",
            "The firm has lost ground and it will lose more .",
        ),
        ("<p>It is 10<sup>2</sup>, not <del>90</del> 102</p>", "It is 10 ^ 2 , not 102"),
    ],
)
def test_markup_is_no_word_and_blocks_are_apart(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "> 50% of users agree",
        ">= 3 seats",
        "# of seats is 4",
        "2024. A good year",
        "42.",
        "-5 degrees",
        "2*3*4 and 2**8 or 2**9, and 4 * 5 * 6",
        "Call __init__ on snake_case_name",
        "Use List<String> if a<b and c>d",
        "Add a <script> tag, and AT&T or ?a=1&copy=2",
        "[12, 18] and items[0](x)",
        "[1]: see the manual",
        "~5 to ~10 of C:\\dir",
        "      Indented prose | with a bar",
    ],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert [block.text for block in read_blocks(text)] == [text.strip()]


@pytest.mark.parametrize(
    ("headline", "body"),
    [
        ("Halden Foods Agrees to Buy Carlisle Bakery for $640 Million", "Shares rose on Monday."),
        ("Halden Foods agrees to buy Carlisle Bakery for $640 million", "Halden Foods said so on Monday."),
        ("Halden Foods agrees to buy Carlisle Bakery for $640 million", "The deal closes in May."),
        ("Halden Foods agrees to buy Carlisle Bakery for $640 million", "Shares " + "rose and " * 12 + "fell."),
        ("Bakery sold", "Shares rose."),
    ],
)
def test_a_headline_is_not_joined_to_the_first_sentence(headline, body):
    assert sentences(f"{headline}\n{body}") == [headline, body]


@pytest.mark.parametrize("width", range(56, 100, 4))
def test_wrapped_prose_keeps_its_sentences(width):
    expected = [
        "The board of Halden Foods said on Monday that its chief executive Maria Lopez would leave for Carlisle "
        "Bakery in March, after talks in New York | London that I joined.",
        "Analysts who work at the Royal Bank of Northern Scotland Partners had expected 12 months of notice.",
    ]
    assert [one.replace("\n", " ") for one in sentences(textwrap.fill(" ".join(expected), width))] == expected


@given(
    st.lists(st.sampled_from(["Ann", "left", "Mr.", "it.", "No!", '"Go,"', "(5%)", "U.S.", "a-b", "&", "so\n\nThen"]))
)
def test_prose_is_split_as_the_segmenter_alone_splits_it(pieces):
    text = " ".join(pieces)
    spans = split_words(text)
    assert read_sentences(text) == [spans[part.start : part.stop] for part in split_sentences(text, spans)]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("# Phones\n## X100\nSmall.\n## X200\nBig.", "Phones > X200 > Big."),
        ("Phones\n======\nX200\n----\nBig.", "Phones > X200 > Big."),
        ("X100\nSmall.\n\nX200\n\nBig.", "X200 > Big."),
        ("It is sold out.\n---\nBig.", "Big."),
        ("Read this. You must not:\n\n- Share\n  - keys\n  - passwords", "You must not > Share > passwords"),
        ("The following are banned.\n1. Dogs", "The following are banned > Dogs"),
        ("We do not cover:\nFloods\nTheft", "We do not cover > Theft"),
        ("Do not:\n- run\n\nWalk instead.", "Walk instead."),
        ("You must not\n- run", "You must not > run"),
        ("You must not\n- run\n\nWalk instead.", "Walk instead."),
        ("Do not:\n- run\n\na | b\n--|--\nc | d", "a c, b > d"),
        ("<h2>X200</h2><p>Do not:</p><ul><li><p>drop it<li>bake\n   it</ul>", "X200 > Do not > bake it"),
        ("<dl><dt>Weight</dt><dd>2 kg</dd></dl>", "Weight > 2 kg"),
        ("<details><summary>Fees</summary>None.</details><p>Bye.</p>", "Bye."),
        ("# Plans\n<table><tr><th>Plan<th>Price<tr><td>Pro<td>$20</table>", "Plans > Plan Pro, Price > $20"),
        ("<tr><th>Pro</th><td>$20</td></tr>", "Pro > $20"),
        ("<tr><th>Plan<th>Fee<tr><td>Pro<td rowspan=2>$2<tr><td>", "Fee > $2"),
        ("| Area | Year | Sales |\n|-|-|-|\n| EU | 2020 | 4 |\n| EU | 2021 | 5 |", "Area EU, Year 2021, Sales > 5"),
        ("| a | b |\n|---|---|\n| c | d | extra |", "a c > extra"),
        ("0 GB |\n| Pro | $20 |\n| Team | $40 |", "Team > $40"),
        ("\tFree\tPro\nSeats\t1\t5", "Seats, Pro > 5"),
        ("Plan\tSeats\tPrice\nPro\t5\t$20", "Plan Pro, Price > $20"),
        ("Colour\tRed\nWeight\t2 kg", "Weight > 2 kg"),
        ("+--+--+\n| a | b |\n+==+==+\n| c | d |\n+--+--+", "a c, b > d"),
        ("<table><tr><td>Plan<td>Seats<td>Price<tr><td>Pro<td>5<td>$20</table>", "Plan Pro, Price > $20"),
        ("<p>Now $9.</p><div hidden><div>Was</div> $5.</div><p style='display: none'>$1.</p>", "Now $9."),
        ("<div hidden role=region>Folded.</div>", "Folded."),
        ("Never do any of this. Read on.\n- Share it", "Never do any of this. Read on > Share it"),
        ("You must not:\n\nShare it.\n\nSell it.", "You must not > Sell it."),
        ("You must not:\n(i) share it;\n(ii) sell it.", "You must not > sell it."),
        ("X100:\nSmall.\n\nX200:\nBig.\n\nRed.", "X200 > Red."),
        ("3/1/24, 10:02 - Ann: I go.\n3/1/24, 10:03 - Bob: Ok.", "Bob (3/1/24, 10:03) > Ok."),
        ('plan,price\nPro,"1,200"', "plan Pro, price > 1,200"),
        ("Model: X100\nBattery: 9 h\n\nModel: X200\nBattery: 12 h", "Model X200 > Battery: 12 h"),
        ("free:\n  price: 0\npro:\n  price: 20", "pro > price: 20"),
        ('{"order": {"shippedAt": "May 2"}}', "order, shipped at > May 2"),
        ('[{"id": 1, "name": "Mug", "qty": 2}, {"id": 2, "name": "Cup", "qty": 3}]', "Cup, qty > 3"),
        ("{'name': 'Mala', 'WiFi': None}", "Mala > WiFi > not given"),
        ('Result:\n```json\n{"sizes": [12, 18]}\n```', "Result > sizes > 12, 18"),
        ('"a": 1}, {"plan": "Pro", "note": "cut he', "plan Pro, note > cut he"),
        ('[{"role": "user", "content": "Hi"}, {"role": "agent", "content": "Yes"}]', "agent > Yes"),
        ("Ann: Will you pay?\n[10:02] **Bob Li:** I will.\nIn May.", "Bob Li (10:02) > I will.\nIn May."),
        ("Note: I pay.\nWarning: We charge.", "Warning: We charge."),
        ("Shipping: We take two days.\nReturns: You have a month.", "Returns: You have a month."),
    ],
)
def test_a_block_keeps_its_context(text, last):
    assert in_context(text)[-1] == last


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Allowed:\n- cats\nNot allowed:\n- dogs", "Not allowed > dogs"),
        ("      You must not:\n- run\n- jump", "You must not > jump"),
        ("<p>\n  We do not cover:\n</p><table><tr><td>Floods</table>", "We do not cover > Floods"),
        ("Not covered:\n- floods\nAll else is covered.", "All else is covered."),
        ("X100\n- 9 hours\nX200\n- 12 hours", "X200 > 12 hours"),
        ("Never:\n\n1. Share\nIt is bad.\n\n2. Sell\nIt is worse.", "Never > Sell > It is worse."),
        ("Never:\n\n1. Share\nIt is bad.\n\nAsk us.", "Ask us."),
        ("1. Basic\n- $10\n2. Pro\n- $20", "Pro > $20"),
        ("- Model: X200\n\t- Battery: 12 h", "Model: X200 > Battery: 12 h"),
        ("Not covered:\n\uf0b7 Floods\n\uf0b7 Theft", "Not covered > Theft"),
        ("It has:\n✅ Seats\n❌ SSO", "It has > ❌ SSO"),
        ("1. ```sh\n   run\n   ```\n# Fees\nNone.", "Fees > None."),
        ("prod:\n  db:\n    pool: 20\ntest:\n  db:\n    pool: 5", "test > db > pool: 5"),
        ("prod:\n  db:\n    pool: 20\ndebug: no", "debug: no"),
        ("plans:\n  - name: Free\n    price: 0\n  - name: Pro\n    price: 20", "plans > name: Pro > price: 20"),
        ("Bob wrote:\n> Hi.\n>\n> 20 are enough.", "Bob wrote > 20 are enough."),
        ("Bob wrote:\n> Can you pay?\nI cannot.", "I cannot."),
        ("<p>Not covered:<ul><li>Wear<table><tr><td>Tyre</table><li>War</ul>", "Not covered > War"),
        ("| Plan | Limits |\n|-|-|\n| Free | You cannot:<br>- export |", "Plan Free, Limits > You cannot > export"),
    ],
)
def test_a_lead_in_reaches_its_own_items_and_no_others(text, last):
    assert in_context(text)[-1] == last


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("<section><h2>Free</h2><p>One seat.</p></section><p>All have backups.</p>", "All have backups."),
        ("<details><summary><h3>Fees</h3></summary>None.</details><p>Bye.</p>", "Bye."),
        ("<details><summary>A</summary><details><summary>B</summary>b.</details><p>a.</details>", "A > a."),
        ("<p><b>Pro</b></p><figure><img alt=Chart></figure><p>It is $20.</p>", "Pro > It is $20."),
        ("<p><b>Pro</b></p><dl><dt>Colours<dd>Red<dd>Blue</dl>", "Pro > Colours > Blue"),
        ("<pre><code># install\npip install a</code></pre><p>It is free.</p>", "It is free."),
        ("[![Build](https://a.b/c.svg)](https://a.b/d).\n\n> [!NOTE]\n> It is free.", "It is free."),
        ("Free\n~~~~\nSmall.\n\nPaid\n~~~~\nBig.", "Paid > Big."),
        ("== History ==\n=== Origins ===\nIt was small.", "History > Origins > It was small."),
        ("Model: X100\nPrice: $1\nModel: X200\nPrice: $2", "Model X200 > Price: $2"),
        ("From: Ann\nSubject: Fee\n\nNo.\n\nFrom: Bob\nSubject: Fee\n\nI will pay.", "From: Bob > I will pay."),
        ("<tr><th>Area<th>Fee<tr><th colspan=2>Abroad<tr><td>Cities<td>$9</tr>", "Abroad, Area Cities, Fee > $9"),
        ("<tr><td><b>Leave</b><td><b>Days</b><tr><td>Sick<td>ten", "Leave Sick, Days > ten"),
        ("<tr><td><b>Colour</b><td><b>Red</b> or blue<tr><td>Size<td>Big", "Size > Big"),
        ("Segment    Q1 2024   Q2 2024\nHardware   1,200     1,350", "Segment Hardware, Q2 2024 > 1,350"),
        ("id,name,city\n1,Ann,York\n2,Bo", "id 2, name > Bo"),
    ],
)
def test_a_heading_or_a_header_reaches_its_own_part_and_no_other(text, last):
    assert in_context(text)[-1] == last


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("WEBVTT\n\n00:01.000 --> 00:04.000\n<v Ann>No\n\n00:04.000 --> 00:06.000\n<v Bob Li>i will pay</v>", "Bob Li"),
        ("Ann Lee  10:02 AM\nSounds good\nWho pays?\n\nBob Li  10:05 AM\nOk.\n\ni will pay", "Bob Li (10:05 AM)"),
        ("[Ann] 10:02:11\nNo.\n[Bob Li] 10:02:20\ni will pay", "Bob Li (10:02:20)"),
        ("10:02 From Ann to Everyone:\n\tno\n10:03 From Bob Li to Everyone:\n\ti will pay", "Bob Li (10:03)"),
        ("[10:02] <ann> no\n[10:03] <bob> i will pay", "bob (10:03)"),
        ("Operator: Go ahead.\n\nBob Li, CFO: i will pay", "Bob Li, CFO"),
        ("Ann: I offer two things:\n- a refund\n- a mug\nBob: i will pay", "Bob"),
        ("Ann: I think so, and\nit is a matter for\nBob: i will pay", "Bob"),
    ],
)
def test_a_turn_has_its_own_speaker(text, speaker):
    assert in_context(text)[-1] == f"{speaker} > i will pay"


def test_an_item_introduces_its_list_only_if_the_list_repeats_its_words():
    text = "- X100\n  - Small\n- X200: a phone that we sell in only a few shops in the north of Wales\n  - Big"
    assert [(block.introduces, block.labels) for block in read_blocks(text)] == [
        (True, ()),
        (False, ("X100",)),
        (False, ()),
        (False, ("X200",)),
    ]


@settings(max_examples=400)
@given(documents)
def test_each_character_points_at_itself_or_at_the_markup_that_it_stands_for(text):
    for block in read_blocks(text):
        content = block.content
        assert len(content.starts) == len(content.ends) == len(block.text) > 0
        assert list(content.starts) == sorted(content.starts)
        for character, start, end in zip(block.text, content.starts, content.ends, strict=True):
            assert 0 <= start <= end <= len(text)
            assert end - start != 1 or text[start] == character or character.isspace() or block.kind == "field"
    bounds = [offset for sentence in read_sentences(text) for span in sentence for offset in span]
    assert bounds == sorted(bounds)


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from([piece for piece in PIECES if piece not in ("<!--", "<script>", "~~", "```", '"', '"a": ')])
    )
)
def test_no_word_is_lost(pieces):
    text = "".join(pieces)
    kept = {start for block in read_blocks(text) for start in block.content.starts}
    assert {at for at in range(len(text)) if text.startswith("cake", at)} <= kept


@given(st.text(st.characters(categories=["L", "N"]) | st.sampled_from("\"'&<\\/"), min_size=1))
def test_escapes_and_entities_are_decoded(value):
    value = f"x{value.replace('</', '')}x"
    assert in_context(json.dumps({"key": value})) == [f"key > {value}"]
    value = value.replace("\\", "")
    assert in_context(f"<p>{html.escape(value)}</p>") == [value]


@pytest.mark.parametrize("opening", ["> ", "- ", "<ul><li>a", "<div>", '{"a": ', '["a", ', "<table><tr><td>", "**["])
def test_deep_nesting_loses_nothing_and_keeps_context_short(opening):
    blocks = read_blocks(opening * 3000 + '"cake"' + "</b>" * opening.startswith("<"))
    assert "cake" in blocks[-1].text
    assert len("".join(blocks[-1].headings + blocks[-1].labels)) < 200


@pytest.mark.parametrize("per_line", [False, True])
def test_text_without_stops_is_cut_into_sentences(per_line):
    assert [len(one) for one in read_words("we ran " * 300, sentence_per_line=per_line)] == [250, 250, 100]
    assert [len(one) for one in read_words(f"{'a' * 900} " * 5, sentence_per_line=per_line)] == [2, 2, 1]
