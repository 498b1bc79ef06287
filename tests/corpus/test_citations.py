"""Each form of a corpus gives its sentences whole, and says where they stand."""

import json
import textwrap

import pytest
from conftest import refused
from hypothesis import given
from hypothesis import strategies as st

from glossator import GlossatorWarning
from glossator.corpus.concordance import Concordance
from glossator.progress import silent

LIFTED = "The crane lifted a beam."
ROWS = "".join(
    f"{n}\t{word}\t_\t_\t_\t_\t0\t_\t_\t{'SpaceAfter=No' if word == 'beam' else '_'}\n"
    for n, word in enumerate(["The", "crane", "lifted", "a", "beam", "."], 1)
)
TOKENS = "The\tDT\ncrane\tNN\nlifted\tVBD\na\tDT\nbeam\tNN\n<g/>\n.\tSENT\n"
LONG = (
    "Early on the second morning the foreman had the tall crane lift the last of the steel beams."
)
ANGLES = "The crane may lift when load<limit and wind=0 and <b> or cables>10 kV."


def cited(path, word="crane", **options):
    total, found = Concordance([path], "en", "utf-8", silent, **options).sample(word, 999)
    assert total == len(found)
    return [(citation.use.sentence, citation.document, citation.line) for citation in found]


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("a.conllu", f"# newdoc id = d1\n# text = {LIFTED}\n{ROWS}\n", (LIFTED, "d1", 1)),
        ("no-text", f"\n{ROWS}", (LIFTED, "", 2)),
        ("a.vrt", f'<text title="A &amp; B">\n<s>\n{TOKENS}</s>\n</text>', (LIFTED, "A & B", 3)),
        ("vertical", f"<doc id='7'>\n<p>\n<s>\n{TOKENS}</s>", (LIFTED, "7", 4)),
        (
            "a.jsonl",
            "\n" + json.dumps({"id": 17, "content": f"{LIFTED}\nIt swung."}),
            (LIFTED, "17", 2),
        ),
        ("a.json", json.dumps([{"text": ""}, {"title": "T", "text": LIFTED}]), (LIFTED, "T", 2)),
        ("a.csv", f'Notes\nTitle;Body\nT;"It rained;\nwe left."\nU;{LIFTED}\n', (LIFTED, "U", 5)),
        (
            "wiki",
            f'<doc id="1" title="Machines">\nMachines\n\nIt <b>is</b>. {LIFTED}\n</doc>',
            (LIFTED, "Machines", 4),
        ),
        ("angles.txt", ANGLES, (ANGLES, "", 1)),
        ("wrapped.txt", f"I\n\n{textwrap.fill(LONG, 40)}\n", (LONG, "", 3)),
        (
            "lines.txt",
            "it rained all day\nthe crane lifted a beam\nwe left\n",
            ("the crane lifted a beam", "", 2),
        ),
    ],
)
def test_the_sentence_its_document_and_its_line(tmp_path, name, text, found):
    (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert cited(tmp_path / name) == [found]


@given(st.lists(st.integers(12, 40), min_size=6, max_size=12), st.integers(50, 90), st.booleans())
def test_wrapping_changes_no_sentence_and_a_line_each_stays_so(
    tmp_path_factory, sizes, width, wrap
):
    sentences = [f"A crane {n} {'and so ' * size}ends." for n, size in enumerate(sizes)]
    path = tmp_path_factory.mktemp("wrapped") / "c.txt"
    path.write_text(textwrap.fill(" ".join(sentences), width) if wrap else "\n".join(sentences))
    lines, found = path.read_text().split("\n"), cited(path)
    assert [sentence for sentence, _, _ in found] == sentences
    assert all("A" in lines[line - 1] for _, _, line in found)


def test_an_unclear_text_field_is_asked_for(command, toy, tmp_path):
    (tmp_path / "c.jsonl").write_text(json.dumps({"question": "Why?", "answer": "A bank shut."}))
    entry = (
        "entry",
        "bank",
        "--corpus",
        tmp_path / "c.jsonl",
        "--vectors",
        toy / "vectors",
        "--json",
    )
    refused(command(*entry), "It has question, answer: name one with --text-field")
    (use,) = command(*entry, "--text-field", "Answer").json["senses"][0]["uses"]
    assert (use["sentence"], use["source"], use["line"]) == ("A bank shut.", "c.jsonl", 1)


def test_a_folder_is_read_through_links_without_its_readme_or_pictures(tmp_path):
    for name, text in {
        "far/a.txt": LIFTED,
        "c/README.md": "A crane corpus.",
        "c/a.pdf": "%PDF-1",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "c/linked").symlink_to(tmp_path / "far")
    (tmp_path / "far/loop").symlink_to(tmp_path / "c")
    with pytest.warns(GlossatorWarning, match="a.pdf is damaged"):
        _, (found,) = Concordance([tmp_path / "c"], "en", "utf-8", silent).sample("crane", 9)
    assert (found.use.sentence, found.source) == (LIFTED, "linked/a.txt")


def test_a_reader_outlives_a_new_index(tmp_path):
    (tmp_path / "c.txt").write_text(LIFTED)
    earlier = Concordance([tmp_path], "en", "utf-8", silent)
    (tmp_path / "c.txt").write_text("A crane. Two cranes.")
    assert (len(cited(tmp_path)), earlier.sample("crane", 9)[0]) == (2, 1)
