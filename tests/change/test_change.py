import pytest
from conftest import LENDER, SHORE, TOPICS, refused, toy_sentences


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """`bank` is of water in old.txt, and of money in new.txt. The halves are of one text."""
    folder, lines = tmp_path_factory.mktemp("change"), list(dict.fromkeys(toy_sentences(3000)))

    def without(topic):
        words = set(TOPICS[topic].split())
        return [line for line in lines if "bank" not in line or words.isdisjoint(line.split())]

    texts = {"old": without("money"), "new": without("water"), "a": lines[::2], "b": lines[1::2]}
    for name, own in texts.items():
        (folder / f"{name}.txt").write_text("\n".join(own), encoding="utf-8")
    return folder


@pytest.fixture
def change(command, toy, folder):
    def run(old, new, *more):
        corpora = "--corpus", folder / f"{old}.txt", "--corpus", folder / f"{new}.txt"
        return command("change", *corpora, "--vectors", toy / "vectors", *more)

    return run


def test_it_says_which_sense_gave_way_to_which(change, glossary, tmp_path):
    plot = "--plot", tmp_path / "p.svg"
    bank, drum = change(
        "old", "new", "drum", "bank", "--dictionary", glossary, *plot, "--json"
    ).json["words"]
    assert (bank["word"], bank["change"] > 0.8, drum["change"] < 0.05) == ("bank", True, True)
    senses = {sense["definition"]: sense for sense in bank["senses"]}
    assert senses[SHORE]["shares"] == pytest.approx([1, 0], abs=0.05)
    assert senses[LENDER]["shares"] == pytest.approx([0, 1], abs=0.05)
    assert {use["source"] for use in senses[LENDER]["examples"][1]} == {"new.txt"}
    assert SHORE in (tmp_path / "p.svg").read_text("utf-8")


def test_it_finds_the_word_by_itself_and_nothing_between_two_halves(change):
    first, *rest = change("old", "new", "--top", 5, "--json").json["words"]
    assert (first["word"], first["change"] > 0.5 > max(w["change"] for w in rest)) == ("bank", True)
    assert max(word["change"] for word in change("a", "b", "--json").json["words"]) < 0.1


def test_a_list_of_words_and_mistakes(change, command, folder, tmp_path):
    (tmp_path / "words.txt").write_text("bank\nzebra\n")
    outcome = change("old", "new", "--words", tmp_path / "words.txt")
    assert ("bank: change" in outcome.out, "no use of 'zebra'" in outcome.err) == (True, True)
    refused(change("old", "new", "zebra"), "no use of 'zebra'")
    refused(change("old", "new", "--plot", tmp_path / "p.doc"), "no picture format")
    refused(command("change", "--corpus", folder), "twice")
