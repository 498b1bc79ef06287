import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glossator.documents.sentences import LONGEST_WHOLE
from glossator.tag.sources import sources_in_text
from glossator.text.target import Use

PROSE = [
    "The ferry left an hour late, because the tide had turned before the last of the cars "
    "from London had been driven on board.",
    "Nobody on the upper deck seemed to mind, and some of the children even cheered.",
]
CHAT = [
    "are you coming down to the river bank tonight",
    "yes but i have to finish the washing up first",
    "bring the big torch and some spare batteries",
    "did anyone remember to ask sam about the boat?",
    "he said we can have it until about ten or so",
]


def sentences(text):
    return [" ".join(source.written.split()) for source in sources_in_text(text)]


@pytest.mark.parametrize(
    "text",
    [
        "The survey by Lee et al. (2004) shows the same trend in Fig. 3 of its report.",
        "See vol. II, pp. 10-12 and Eq. (4), cf. Smith et al. 1999.",
        "Gen. Reed climbed Mt. Kenya on Jan. 5 for approx. $300.",
        "Acme Inc. (the tenant) moved to St. Louis.",
        "1. Open the door.",
        "Call java.util.List or Path.Open() now.",
        "We walked to the harbour.|Boats lay on the mud.",
        "It rained. |3 boats sank. |I ate a fig. |It was ripe.",
        "It sank.[1][2] |He was _tired._ |So was I!",
    ],
)
def test_where_sentences_end(text):
    assert sentences(text.replace("|", "")) == [part.strip() for part in text.split("|")]


@pytest.mark.parametrize(
    "lines",
    [
        CHAT,
        CHAT[:2],
        CHAT[:4],
        [CHAT[0].capitalize(), *CHAT[1:]],
        [line.capitalize() for line in CHAT],
        [f"{name}: {line}." for name, line in zip("ababa", CHAT, strict=True)],
        [f"[10:0{n}] {line}" for n, line in enumerate(CHAT)],
        [*CHAT, "ok", "see you there.", "bye"],
    ],
)
@pytest.mark.parametrize("before", [[], PROSE * 5])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_line_of_chat_is_a_sentence_even_beside_wrapped_prose(before, lines, end):
    text = "\n".join([textwrap.fill(" ".join(before), 50), "", *lines]).replace("\n", end)
    assert sentences(text) == before + lines
    at = text.index("washing")
    assert Use.at(text, at, at + 7).own_sentence().sentence == lines[1]


@pytest.mark.parametrize("width", range(30, 120, 7))
@pytest.mark.parametrize("prose", [PROSE, [own.lower() for own in PROSE]])
def test_wrapped_prose_is_joined(width, prose):
    text = textwrap.fill(" ".join(prose), width)
    assert sentences(text) == prose
    at = text.index("tide")
    assert Use.at(text, at, at + 4).own_sentence().sentence.split() == prose[0].split()


def test_a_line_that_ends_inside_a_word_goes_on():
    assert sentences("its mem-\r\nbers\r\nmet") == ["its mem- bers", "met"]


@given(st.lists(st.sampled_from(["bank ", "a, ", "x" * 700, "-", "mem-\nbers ", "  "])))
def test_a_text_with_no_stops_is_cut_and_loses_nothing(parts):
    text = "".join(parts) * 20
    found = list(sources_in_text(text))
    assert all(len(source.written) <= LONGEST_WHOLE for source in found)
    assert all(text.startswith(source.written, source.offset) for source in found)
    assert "".join("".join(source.written for source in found).split()) == "".join(text.split())
