import pytest
from conftest import LENDER, SHORE, refused, write_lines, write_unified

from glossator.documents.tagged import read_tagged

SENSES = [
    {"id": "shore", "word": "bank", "pos": "noun", "gloss": SHORE},
    {"id": "firm", "word": "bank", "pos": "noun", "gloss": LENDER},
    {"id": "beat", "word": "drum", "pos": "verb", "gloss": "to play"},
]
ROWS = [
    ("mud *bank* fish", "bank", "NOUN", "shore"),
    ("debt *banks* loan", "bank", "NOUN", "other firm"),
    ("debt *bank* loan", "bank", "NOUN", "shore"),
    ("cash *bank* loan", "bank", "NOUN", "firm"),
    ("they *drummed* it", "drum", "VERB", "beat"),
    ("a *harp* song", "harp", "NOUN", "lyre"),
]


@pytest.fixture
def wsd(command, toy, tmp_path):
    data, senses = write_unified(tmp_path / "x.data.xml", ROWS), write_lines(tmp_path / "d", SENSES)
    options = "--vectors", toy / "vectors", "--dictionary", senses
    return lambda *more: command("evaluate", "wsd", data, *options, *more)


def test_scores_worked_by_hand(wsd, tmp_path):
    (tmp_path / "rival").write_text("t0\tshore\nt1\tshore\n")
    found = wsd("--json", "--out", tmp_path / "keys", "--against", tmp_path / "rival").json
    assert (found["instances"], found["answered"]) == (6, 5)
    assert (found["f1"], found["first_sense"]) == pytest.approx((8 / 11, 6 / 11))
    assert found["interval"][0] < found["f1"] < found["interval"][1]
    assert {pos: part["f1"] for pos, part in found["by_pos"].items()} == pytest.approx(
        {"noun": 6 / 9, "verb": 1}
    )
    assert (found["not_first"]["instances"], found["not_first"]["f1"]) == (3, 4 / 5)
    assert found["against"][str(tmp_path / "rival")]["f1"] == 2 / 8
    assert (tmp_path / "keys").read_text() == "t0 shore\nt1 firm\nt2 firm\nt3 firm\nt4 beat\n"
    assert wsd("--find-lemmas", "--json").json["f1"] == found["f1"]
    assert "first sense" in wsd().out


def test_mismatched_files_are_refused(wsd, tmp_path):
    gold = tmp_path / "x.gold.key.txt"
    refused(wsd("--out", gold, "--overwrite"), "which is an input")
    gold.write_text("t0 bank%1:17:01::\n")
    refused(wsd(), "No gold key")
    gold.write_text("t0 shore\nt99 firm\n")
    refused(wsd(), "lacks: t99")
    gold.unlink()
    refused(wsd(), "as x.gold.key.txt")
    (tmp_path / "x.data.xml").write_text("<corpus><sentence>")
    refused(wsd(), "broken XML")


def test_treebank_tokens_become_text_as_people_write_it(tmp_path):
    tokens = "<wf>``</wf><wf>Do</wf><wf>n't</wf>"
    tokens += "<instance id='a' lemma='give_up' pos='VERB'>give up</instance>"
    (tmp_path / "x.data.xml").write_text(f"<c><sentence>{tokens}<wf>!</wf></sentence></c>")
    (tmp_path / "x.gold.key.txt").write_bytes(b"\xef\xbb\xbfa\tk1 k2\r\n\r\n")
    (found,) = read_tagged(tmp_path / "x.data.xml")
    assert (found.use.sentence, found.use.target) == ("\" Don't give up!", "give up")
    assert (found.use.lemma, found.pos, found.keys) == ("give up", "verb", ("k1", "k2"))
