import json
import os
import random
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import glossator
from glossator import cli
from glossator.dictionary.installed import installed_wordnet

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

TOPICS = {
    "water": "river stream shore boat fish reed mud ferry",
    "money": "cash loan coin debt credit wage price café",
    "music": "song drum flute choir tune melody harp chord",
}
SHORE, LENDER = "the shore of a river or stream", "a firm for cash, credit and loan"
GLOSSARY = f"""word,pos,gloss
bank,noun,{SHORE}
bank,noun,"{LENDER}"
drum,noun,it beats out a song or tune
drum,verb,to play a melody on one
Ice-cream,noun,a cold sweet
coracle,noun,a boat of reed
"""
TINY = {"layers": 1, "width": 32, "heads": 2, "feed_forward": 64, "vocabulary": 400, "batch": 8}


def toy_sentences(count=1500):
    """Each sentence keeps to one topic, and `bank` belongs to two of them."""
    chance = random.Random(0)
    for _ in range(count):
        topic = chance.choice(list(TOPICS))
        words = TOPICS[topic].split() + ["bank"] * (topic != "music")
        a, b, c, d = chance.sample(words, 4)
        yield f"The {a} and the {b} near a {c} of {d}."


def toy_entries():
    entries = [
        {
            "word": word,
            "pos": "noun",
            "gloss": f"a thing of {topic}",
            "example": f"the {word} and a {other}",
        }
        for topic, words in TOPICS.items()
        for word in words.split()
        for other in words.split()[:3]
        if other != word
    ]
    for topic, gloss in (("water", "sloping land"), ("money", "a firm that lends")):
        for other in TOPICS[topic].split():
            entries.append(
                {"word": "bank", "pos": "noun", "gloss": gloss, "example": f"the bank of {other}"}
            )
    return entries


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


@pytest.fixture(scope="session", autouse=True)
def own_surroundings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLOSSATOR_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GLOSSATOR_DOWNLOADS", str(tmp_path_factory.mktemp("downloads")))
        patch.setenv("GLOSSATOR_DICTIONARY", "")  # or an installed WordNet would answer
        yield


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("GLOSSATOR_DATA"):
        pytest.skip("GLOSSATOR_DATA is not set")
    return Path(os.environ["GLOSSATOR_DATA"])


@pytest.fixture(scope="session")
def wordnet():
    if not (path := installed_wordnet()):
        pytest.skip("WordNet is not installed")
    return path


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A folder with corpus.txt, train.jsonl, dev.jsonl and vectors."""
    folder = tmp_path_factory.mktemp("toy")
    (folder / "corpus.txt").write_text("\n".join(toy_sentences()), encoding="utf-8")
    write_lines(folder / "train.jsonl", [e for e in toy_entries() if e["word"] != "harp"])
    write_lines(folder / "dev.jsonl", [e for e in toy_entries() if e["word"] == "harp"])
    glossator.embed(
        folder / "corpus.txt", folder / "vectors", dim=12, paradigmatic="svd", weight="ppmi"
    )
    return folder


@pytest.fixture(scope="session")
def train_toy(toy):
    def train(out, **overrides):
        options = {"dev": toy / "dev.jsonl", "vectors": toy / "vectors", "steps": 4} | TINY
        return glossator.train(toy / "train.jsonl", out, **options | overrides)

    return train


@pytest.fixture(scope="session")
def toy_model(toy, train_toy):
    settings = {"learning_rate": 1e-2, "select": "last", "dropout": 0.0, "source_dropout": 0.02}
    train_toy(toy / "model", steps=400, precision="float32", **settings)
    return toy / "model"


@pytest.fixture(scope="session")
def glossary(toy):
    path = toy / "glossary.csv"
    path.write_text(GLOSSARY, encoding="utf-8")
    return path


def write_unified(path, rows):
    """Each row is a sentence with one marked word, its lemma, its tag and its gold keys."""
    sentences = (
        "<sentence><wf>{0}</wf><instance id='t{3}' lemma='{4}' pos='{5}'>{1}</instance>"
        "<wf>{2}</wf></sentence>".format(*row[0].split("*"), number, *row[1:3])
        for number, row in enumerate(rows)
    )
    path.write_text(f"<corpus><text>{''.join(sentences)}</text></corpus>", encoding="utf-8")
    keys = "".join(f"t{number} {row[3]}\n" for number, row in enumerate(rows))
    path.with_name(path.name.replace("data.xml", "gold.key.txt")).write_text(keys)
    return path


def write_wordnet(folder):
    """A database of a few words, in WordNet's own form."""
    files = {
        "index.noun": "  1 licence\nice_floe n 2 1 @ 2 1 00000002 00000001\n"
        "goose n 1 0 1 0 00000003",
        "data.noun": "00000001 13 n 01 ice_floe 0 000 | a cold dessert\n"
        '00000002 17 n 02 raft 0 Ice_floe a 001 @ 00000001 n 0000 | floating ice; "a raft"; '
        '"on an ice floe"  \n00000003 05 n 01 goose 0 000 | a bird',
        "index.adj": "icy a 1 1 & 1 0 00000002",
        "data.adj": "00000001 00 a 01 cold(a) 2 000 | not warm\n"
        "00000002 00 s 01 icy 0 001 & 00000001 a 0000 | very cold",
        "noun.exc": "geese goose",
        "cntlist.rev": "ice_floe%1:17:10:: 1 4\nicy%5:00:00:cold(a):02 1 2",
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text + "\n")
    return folder


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refused(outcome, message):
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err.splitlines()[-1]


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def command(capsys):
    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            cli.run([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
