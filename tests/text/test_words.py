import pytest
from hypothesis import given
from hypothesis import strategies as st

from glossator.text.html import html_text
from glossator.text.keys import key_of
from glossator.text.words import as_read, word_spans


def keys(sentence, language="en"):
    text = as_read(sentence, language)
    return " ".join(key_of(text[start:end]) for start, end in word_spans(sentence, language))


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("Its mem-\nbers met", "its members met"),
        ("Its mem- \r\n   bers met", "its members met"),
        ("The man\u00ad\nagers", "the managers"),
        ("A well-\nknown river-bank", "a well known river bank"),
        ("An in-\nter-\nnational firm", "an international firm"),
        ("The gar\u200bden, a win\u2060dow, \u200bone\ufeff", "the garden a window one"),
        ("She was singin' and runnin’.", "she was singing and running"),
        ("He said 'a thin' and 'robin'", "he said a thin and robin"),
        ("To the harbour.Boats lay", "to the harbour boats lay"),
        ("He was _tired_, __so very__ *sad*", "he was tired so very sad"),
        ('Read [the guide](docs/install "Setup") now', "read the guide now"),
        ("At garden.example/water/plants or my-site.example:80/a", "at or"),
        ("See docs/install/guide.md and/or https://a.example/bank", "see and or"),
        ("Mail a.b@c.example (@anna) #tag", "mail"),
        ("Call os.path.join(a), snake_case, camelCase or `git pull`", "call or"),
        ("We love❤️pizza👨‍👩‍👧now :smile: :D 1️⃣go", "we love pizza now go"),
        ("Anna's dogs don't count 'em, or ’em", "anna dogs count or"),
        ("The 'river bank' rose 3% on the 21st", "the river bank rose on the"),
        ("\x1b[1;31mRed\x1b[0m ink", "red ink"),
        ("The marsh¹ had C++ book(s)", "the marsh had c++ book"),
    ],
)
def test_the_words_of_a_sentence(sentence, words):
    assert keys(sentence) == words


def test_an_apostrophe_leaves_the_next_word_in_other_languages():
    assert keys("L'eau de la ri-\nvière", "fr") == "l eau de la rivière"


def test_a_key_sees_a_broken_word_whole():
    assert {key_of(word) for word in ("mem-\r\nbers", "mem\u00ad\nbers", "mem\u200bbers")} == {
        "members"
    }


@given(st.lists(st.sampled_from(["singin", "'", "-", "\n", "\u200b", "é", " ", ".", "²", "B"])))
def test_reading_moves_no_word(parts):
    sentence = "".join(parts)
    assert len(as_read(sentence, "en")) == len(sentence)
    edges = [edge for span in word_spans(sentence, "en") for edge in span]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("fragment", "text"),
    [
        ("a <b>horned</b>\n fitting for ropes &amp; lines", "a horned fitting for ropes & lines"),
        ("<span>W</span>inter<br/>came", "Winter\ncame"),
        ("<ol><li>one<li>two</ol>", "one\ntwo"),
        ('<a title="a > b">x</a><!-- <p>no --><script>if (a<b) "</p>"</script>', "x"),
        ("<style>p { color: red }</style><div hidden><div>a</div>b</div>c", "c"),
        ("<![odd]>R&D, if x < y or a<b", "R&D, if x < y or a<b"),
        ("marsh<sup>12</sup>", "marsh¹²"),
    ],
)
def test_the_text_of_html(fragment, text):
    assert html_text(fragment) == text
