"""Words and senses that WordNet lacks, and words from descriptions."""

import pytest
from conftest import refused

import glossator

WUG = [
    "The *wug* barked at the postman.",
    "She took her *wug* for a walk.",
    "Our *wug* wags its tail when it is fed.",
    "The *wugs* were kept on a leash.",
    "A stray *wug* bit him.",
]
DOGS = {"dog", "hound", "beagle", "puppy", "terrier", "mutt", "pup", "poodle"}


@pytest.fixture(scope="module")
def definer(wordnet):
    return glossator.Definer(dictionary=wordnet)


@pytest.fixture(scope="module")
def finder(wordnet):
    return glossator.Finder(dictionary=wordnet)


def test_uses_are_pooled_however_they_are_given(command, wordnet, tmp_path):
    (tmp_path / "marked.txt").write_text("\n".join(WUG))
    (tmp_path / "plain.txt").write_text("\n".join(WUG).replace("*", ""))
    for given in (
        WUG,
        ["--uses", tmp_path / "marked.txt"],
        ["wug", "--uses", tmp_path / "plain.txt"],
        ["wug", "--corpus", tmp_path / "plain.txt"],
    ):
        found = command("define", *given, "--dictionary", wordnet, "--json").json
        assert (found["lemma"], found["uses"]) == ("wug", 5)
        assert DOGS & {own["word"] for own in found["similar"][:3]}
        assert all(own["gloss"] for own in found["similar"])
    refused(command("define", WUG[0], "a *cat* sat"), "about one word")
    refused(command("define", "The", "*bank*", "shut"), "in quotes")


def test_pooling_a_known_word_takes_the_sense_that_its_uses_share(definer):
    found = definer.define(["There was a *crane*.", "*Cranes* nest in the marsh."])
    assert (found.glosses[0].id, found.similar) == ("crane%1:05:00::", [])


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        ("I spent all night *doomscrolling*", ["doom", "scroll", "-ing"]),
        ("He is *unfriendable*", ["un-", "friend", "-able"]),
        ("A *zqxv* flew by", []),
    ],
)
def test_a_words_parts_are_found(definer, sentence, parts):
    found = definer.define(sentence)
    assert (found.parts, found.spelling) == (parts, None)


@pytest.mark.parametrize(
    ("sentence", "spelling"),
    [
        ("I did not *recieve* your letter", "receive"),
        ("The *goverments* raised taxes", "governments"),
        ("We sat on *teh* grass", "the"),
        ("He has so much *rizz* that everyone flirts with him", None),
    ],
)
def test_a_slip_is_mended_and_a_new_word_is_not(definer, sentence, spelling):
    assert definer.define(sentence).spelling == spelling


def test_a_rare_form_of_a_common_word_is_no_slip():
    found = glossator.Definer().define("She hates Mondays and *importances* of any kind")
    assert found.spelling is None


def test_a_glossarys_sense_is_similar_only_if_it_is_near(tmp_path):
    (tmp_path / "d.csv").write_text("word,gloss\nhound,a dog for hunting\nlevy,a tax on imports\n")
    found = glossator.Definer(dictionary=tmp_path / "d.csv").define(WUG)
    assert [own.word for own in found.similar if own.gloss] == ["hound"]


def test_a_use_that_fits_no_sense_is_flagged_by_define_and_tag(tmp_path):
    (tmp_path / "d.csv").write_text("word,pos,gloss\ncrane,n,a tall wading bird with a long neck\n")
    options = {"dictionary": tmp_path / "d.csv"}
    definer, tagger = glossator.Definer(**options), glossator.Tagger(**options)
    for text, unfit in (
        ("A *crane* waded in the marsh", False),
        ("They *craned* the steel beams up", None),
    ):
        found = definer.define(text.replace("craned", "crane"))
        (word,) = next(tagger.tag(found.sentence)).words
        assert found.unfit == word.unfit == (unfit is None)
        assert found.unsure == word.unsure == found.unfit


@pytest.mark.parametrize(
    ("description", "word"),
    [
        ("a person who leads a city", "mayor"),
        ("someone who fixes your teeth", "dentist"),
        ("an abnormal fear of spiders", "arachnophobia"),
    ],
)
def test_a_word_is_found_with_its_sense(finder, description, word):
    best = finder.find(description).words[0]
    assert (best.word, best.id.partition("%")[0]) == (word, word)


@pytest.mark.parametrize("description", ["a woman", "a gay man", "a black person"])
def test_no_slur_leads_unless_it_is_asked_for(finder, description):
    assert not any(word.label for word in finder.find(description).words)
    assert finder.find(f"an offensive term for {description}").words[0].label


def test_a_glossarys_term_is_found_beside_wordnet(wordnet, tmp_path):
    (tmp_path / "d.csv").write_text("word,gloss\nspile,a spout for drawing sap from a tree\n")
    finder = glossator.Finder(dictionary=[tmp_path / "d.csv", wordnet])
    assert finder.find("a tube that gets sap out of a tree").words[0].source == "d.csv"
    assert finder.find("someone who fixes your teeth").words[0].word == "dentist"


def test_an_index_goes_on_where_it_stopped_and_changes_no_answer(tmp_path, monkeypatch):
    rows = "".join(f"term{n},a thing of kind {n}\n" for n in range(2100))
    (tmp_path / "d.csv").write_text(f"word,gloss\n{rows}spile,a spout for sap\n")

    def stop(stage, done, total):
        if stage == "Encoding senses" and done:
            raise KeyboardInterrupt

    finder = glossator.Finder(dictionary=tmp_path / "d.csv", progress=stop)
    before = finder.find("a spout for tree sap")
    with pytest.raises(KeyboardInterrupt):
        finder.index()
    finder, encoded = glossator.Finder(dictionary=tmp_path / "d.csv"), []
    encode = finder.models.encoder._encode
    monkeypatch.setattr(finder.models.encoder, "_encode", lambda t: encoded.extend(t) or encode(t))
    assert (finder.index(), 0 < len(encoded) < 60) == (2101, True)
    assert (before.words[0].word, finder.find("a spout for tree sap")) == ("spile", before)
