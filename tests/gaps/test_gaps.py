import itertools

import pytest
from conftest import refused

import glossator

FRAMES = [
    "The {} was on the table when we came in.",
    "She said that a {} would do for them.",
    "We took the old {} to the house by the river.",
    "There is no {} in this room at all.",
    "My mother put her {} in a box.",
    "He saw one {} and then ran home.",
]
KNOWN = """table come say take old house river room mother put box see run home child receive
vice_versa crane bird marsh wade nest fly fish tall grey"""
BIRDS = ["A crane waded in the {}.", "The grey crane nests by the {}.", "Cranes fly over the {}."]
MACHINES = [
    "The crane lifted the steel {} onto the roof.",
    "A tower crane hoisted the {} at the building site.",
    "The driver swung the crane to load the {}.",
]


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gaps")
    words = [
        "gizmo",
        "gizmos",
        "flux widget",
        "Zanzibar",
        "children",
        "recieve",
        "vice versa",
        "the",
    ]
    lines = [frame.format(word) for frame in FRAMES for word in words]
    lines += [f"See www.thumbnail.org/{n} or px_size={n} for it." for n in range(9)]
    lines += [f.format(w) for f, w in itertools.product(BIRDS, ["marsh", "river", "lake", "reeds"])]
    lines += [
        f.format(w) for f, w in itertools.product(MACHINES, ["beams", "pipes", "crates", "girders"])
    ]
    (folder / "c.txt").write_text("\n".join(lines))
    rows = "".join(f"{w.replace('_', ' ')},,{w}\n" for w in KNOWN.split() if w != "crane")
    (folder / "d.csv").write_text(
        f"word,pos,gloss\n{rows}crane,noun,a tall wading bird with a long neck\n"
    )
    return "--corpus", folder / "c.txt", "--dictionary", folder / "d.csv"


def test_missing_words_and_phrases_are_no_names_typos_markup_or_inflections(command, options):
    found = command("gaps", *options, "--kind", "missing", "--top", 50, "--json").json["words"]
    counts = {gap["word"]: gap["count"] for gap in found}
    assert found[0]["word"] == "gizmo"
    # The reader may take a use of a strange word for a name, which does not count.
    assert (counts["gizmo"], counts["flux widget"]) == pytest.approx((12, 6), abs=1)
    unwanted = {
        "gizmos",
        "zanzibar",
        "children",
        "recieve",
        "versa",
        "thumbnail",
        "size",
        "the",
        "came",
    }
    assert unwanted.isdisjoint(counts)
    use = found[0]["examples"][0]
    assert (use["sentence"][use["start"] :][:5], use["source"]) == ("gizmo", "c.txt")


def test_a_new_sense_is_shown_by_its_own_uses(command, options):
    found = command("gaps", *options, "--kind", "new-sense", "--top", 50, "--json").json["words"]
    (crane,) = [gap for gap in found if gap["word"] == "crane"]
    assert (crane["kind"], 4 <= crane["count"] <= 12) == ("new sense", True)
    assert not any(
        word in use["sentence"] for use in crane["examples"] for word in ("wade", "nest", "fly")
    )
    assert "crane: new sense" in command("gaps", *options).out


def test_mistakes_are_refused(command, options):
    refused(command("gaps", *options[:2]), "--dictionary")
    refused(command("gaps", *options, "--kind", "odd"), "missing or new-sense")
    with pytest.raises(glossator.GlossatorError, match="--top"):
        glossator.find_gaps(options[1], top=0)
