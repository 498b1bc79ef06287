import json
import shutil

import pytest
from conftest import LENDER, SHORE, refused

import glossator


@pytest.fixture(scope="module")
def definer(toy, glossary):
    return glossator.Definer(vectors=toy / "vectors", dictionary=glossary)


@pytest.mark.parametrize(
    ("sentence", "gloss", "because"),
    [("mud near the *Banks*", SHORE, "mud"), ("the *bank* and the debt", LENDER, "debt")],
)
def test_the_context_chooses_the_sense_and_is_named(definer, sentence, gloss, because):
    best, other = definer.define(sentence, top=2).glosses
    assert (best.text, best.origin, best.lemma, best.pos) == (gloss, "dictionary", "bank", "noun")
    assert best.because[0] == because
    assert because not in other.because
    assert other.score < 0.5 < best.score == pytest.approx(1 - other.score)


def test_hiding_a_named_word_lowers_the_score_and_an_idle_word_is_not_named(definer):
    best = definer.define("qq zz mud ww xx *bank* yy").glosses[0]
    assert best.because == ["mud"]
    scores = {g.text: g.score for g in definer.define("qq zz ww xx *bank* yy", top=2).glosses}
    assert scores[best.text] < best.score - 0.1


def test_an_unlikely_sense_is_given_only_on_request(definer):
    assert [len(definer.define("river mud *bank*", top=top).glosses) for top in (None, 9)] == [1, 2]


def test_a_part_of_speech_is_a_filter(definer, toy_model, glossary):
    assert [g.pos for g in definer.define("a *drum*", pos="VBZ", top=9).glosses] == ["verb"]
    assert glossator.Definer(toy_model, dictionary=glossary).define("bank", pos="v").glosses == []


def test_a_word_with_no_candidate_is_unsure_and_spoils_no_other(definer):
    first, missing, last = definer.define_all(["mud *bank*", "*flute*", "debt *bank*"])
    assert (missing.glosses, missing.unsure) == ([], True)
    assert (first.glosses[0].text, last.glosses[0].text) == (SHORE, LENDER)


def test_glosses_are_written_only_where_the_dictionary_lacks_the_word(
    command, toy_model, glossary, monkeypatch
):
    def origins(sentence, *options):
        outcome = command("define", sentence, "--model", toy_model, "--top", 9, "--json", *options)
        return {gloss["origin"] for gloss in outcome.json["glosses"]}, outcome.err.count("\n")

    monkeypatch.setenv("GLOSSATOR_DICTIONARY", str(glossary))
    assert origins("the *bank* of river") == ({"dictionary"}, 0)
    assert origins("the *flute* and a song") == ({"generated"}, 0)
    assert origins("the *bank* of river", "--dictionary", "") == ({"generated"}, 1)


def test_bad_dictionaries_are_refused(command, toy, toy_model, tmp_path):
    define = "define", "bank", "--model", toy_model, "--dictionary"
    (tmp_path / "page.xml").write_text("<html></html>")
    refused(command(*define, tmp_path / "none.csv"), "no such dictionary")
    refused(command(*define, tmp_path), "not a WordNet database")
    refused(command(*define, tmp_path / "page.xml"), "not a WN-LMF file")
    refused(command("define", "bank", "--vectors", toy / "vectors"), "Add --dictionary, --model")


def test_a_changed_ranker_is_refused(command, toy_model, tmp_path):
    model = shutil.copytree(toy_model, tmp_path / "model")
    (model / "ranker/matcher.safetensors").write_bytes(b"")
    refused(command("define", "bank", "--model", model), "matcher.safetensors")


def test_comparing_two_uses(definer, command, toy, glossary):
    alike = definer.compare("mud and the *bank*", ("fish and the bank", (13, 17)))
    unlike = definer.compare("mud and the *bank*", ("debt and the bank", "bank"))
    assert (alike.same_gloss, unlike.same_gloss) == (True, False)
    assert (alike.verdict, unlike.verdict) == ("same", "different")
    assert definer.compare("mud *bank*", "*flute*").verdict == "unknown"
    assert alike.heads["topic"] > 0.5 > unlike.heads["topic"]
    assert definer.compare("mud *bank*", "mud *bank*").similarity == pytest.approx(1)
    with pytest.raises(glossator.GlossatorError, match=r"Sentence 2.*character 3 to 4"):
        definer.compare("bank", ("mud bank", (3, 4)))
    options = "--vectors", toy / "vectors", "--dictionary", glossary
    shown = command("compare", "mud *bank*", "debt *bank*", *options).out
    assert shown.startswith("Different senses")
    assert shown.index(SHORE) < shown.index(LENDER)


@pytest.mark.parametrize("sentence", [float("nan"), None, ["a"], ("a bank", 3), ("a", (0.5, 1))])
def test_what_is_no_sentence_is_refused(definer, sentence):
    with pytest.raises(glossator.GlossatorError, match="Sentence 2: It must be text"):
        definer.define_all(["bank", sentence])


ROWS = {
    "tags.txt": 'a *drum*, "loud"\tNN\n\nthey *drum*\tVERB\n',
    "tags.csv": '"a *drum*, ""loud""",noun\nthey *drum*,v.\n',
    "table.csv": 'My uses;;\n;;\nWord;POS;Sentence\ndrum;N;"a drum, ""loud"""\n;vbp;they *drum*\n',
    "table.tsv": '\ufeffsentence\tpart of speech\r\na *drum*, "loud"\tNOUN\r\nthey *drum*\tVB\r\n',
    "rows.jsonl": '{"sentence": "a drum, \\"loud\\"", "span": [2, 6], "pos": "n"}\n'
    '{"Text": "they drum", "word": "drum", "upos": "VERB"}',
}


@pytest.mark.parametrize("name", ROWS)
def test_each_row_of_a_file_may_have_a_part_of_speech(definer, tmp_path, name):
    (tmp_path / name).write_bytes(ROWS[name].encode())
    found = [(d.sentence, [g.pos for g in d.glosses]) for d in definer.define_file(tmp_path / name)]
    assert found == [('a drum, "loud"', ["noun"]), ("they drum", ["verb"])]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("mud *bank*\n\nno mark here\ndebt *bank*", 3, "No word is marked"),
        ("mud *bank*\tN\na *bank*\tnuon\ndebt *bank*", 2, "no part of speech 'nuon'"),
        ('{"text": "mud *bank*"}\n{"text": \n{"text": "debt *bank*"}', 2, "one JSON object"),
        ('{"text": "mud *bank*"}\n{"text": [1]}\n{"text": "debt *bank*"}', 2, "needs a sentence"),
        ("text,pos\nmud *bank*,n\noh, a *bank*,n\ndebt *bank*,n", 3, "3 cells under 2"),
    ],
)
def test_a_bad_row_gets_an_error_line_and_the_rest_go_on(
    command, definer, toy, glossary, tmp_path, text, line, message
):
    (path := tmp_path / "rows").write_text(text)
    outcome = command(
        "define", "--input", path, "--vectors", toy / "vectors", "--dictionary", glossary
    )
    first, bad, last = map(json.loads, outcome.out.splitlines())
    assert (outcome.code, first["glosses"][0]["text"], last["glosses"][0]["text"]) == (
        1,
        SHORE,
        LENDER,
    )
    assert bad["line"] == line
    assert message in bad["error"]
    with pytest.raises(glossator.GlossatorError, match=f"line {line}"):
        definer.define_file(path)
