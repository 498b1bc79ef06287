"""Only what is said is read from subtitles, once, and in whole sentences."""

import pytest

from glossator import GlossatorError
from glossator.errors import GlossatorWarning
from glossator.progress import silent
from glossator.tag.sources import sources_in_files


@pytest.fixture
def read(tmp_path):
    def sentences(name, text, language="en"):
        (path := tmp_path / name).write_text(text, "utf-8")
        return list(sources_in_files([path], "utf-8", None, silent, language=language))

    return sentences


def srt(*cues):
    return "".join(
        f"{n + 1}\n00:00:{3 * n:02},000 --> 00:00:{3 * n + 3:02},000\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


@pytest.mark.parametrize(
    ("cues", "said"),
    [
        (["[door\ncreaking]", "(CHUCKLES) Go.", "- (sighs) No.\n- TOM: Yes."], "Go.|No.|Yes."),
        (["Ann: Pay up", "Old Tom: Never"], "Pay up|Never"),
        (["Remember: it is (or was) mine."], "Remember: it is (or was) mine."),
        (["<I am being watched.>", '<font color="red">Run</font>.'], "I am being watched.|Run."),
        (["A storm", "A storm\nwill", "A storm\nwill\nbring", "will\nbring\nrain."],
         "A storm will bring rain."),
        (["One.\n\nTwo."], "One.|Two."),
        (["<v Ann>We could go <v Tom>Not today", "<v Tom>or ever"],
         "We could go|Not today or ever"),
        (["We<00:00:01.000><c> sail</c><00:00:02.000><c> now</c>"], "We sail now"),
    ],
)  # fmt: skip
def test_what_is_said(read, cues, said):
    assert "|".join(own.text for own in read("a.srt", srt(*cues))) == said


def test_loose_times_lose_no_speech_and_lines_are_cited(read):
    text = srt("A heron.", "<A toll.>").replace("3,000", "3:000")
    assert [(s.text, s.line, s.document) for s in read("a.srt", text)] == [
        ("A heron.", 3, "00:00:00"),
        ("A toll.", 7, "00:00:03"),
    ]


ASS = r"""[Script Info]
ScriptType: v4.00+
[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:04.00,0:00:06.00,Default,,0,0,0,,his toll.
Comment: 0,0:00:02.00,0:00:03.00,Default,,0,0,0,,Check this
Dialogue: 0,0:00:01.00,0:00:03.50,Default,,0,0,0,,{\i1}Nobody\Npaid{\i0}
"""
TTML = """<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:p="p" p:tickRate="100"><body><div><div>
<p begin="100t" dur="250t">Nobody<br/><span>paid</span></p></div>
<p begin="00:00:04:10" end="6s">his toll.</p></div></body></tt>"""


@pytest.mark.parametrize(
    ("name", "text"), [("a.ass", ASS), ("piped", ASS), ("a.ttml", TTML), ("a.xml", TTML)]
)
def test_other_formats(read, name, text):
    assert [(s.document, s.text) for s in read(name, text)] == [
        ("00:00:01", "Nobody paid his toll.")
    ]


def test_a_time_that_cannot_be_read_is_named(read):
    with pytest.raises(GlossatorError, match="soon"):
        read("a.ttml", TTML.replace("6s", "soon"))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_of_two_languages_the_chosen_one_is_read(read, language):
    lines = {
        "en": ["The quiet man has no bread.", "The cat is asleep\nin the corner of the kitchen."],
        "fr": ["Cet homme muet est sans pain.", "Le chat dort dans le coin de la cuisine."],
    }
    with pytest.warns(GlossatorWarning, match="two languages"):
        found = read("a.srt", srt(*map("\n".join, zip(*lines.values(), strict=True))), language)
    assert [own.text for own in found] == [own.replace("\n", " ") for own in lines[language]]
