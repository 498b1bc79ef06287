import pickle

import pytest
import spacy
from conftest import LENDER, SHORE
from spacy.tokens import Doc, DocBin

from glossator import GlossatorError


@pytest.fixture
def config(toy, glossary):
    return {"vectors": str(toy / "vectors"), "dictionary": str(glossary)}


def senses(doc):
    return [(span.text, span._.sense["gloss"]) for span in doc.spans["glossator"]]


def test_senses_are_on_tokens_and_spans_and_survive_saving(config, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("glossator", config=config)
    texts = ["😀 A river bank.\r\n\r\nTwo ice creams.", "", "cash bank loan"]
    wanted = [[("bank", SHORE), ("ice creams", "a cold sweet")], [], [("bank", LENDER)]]
    docs = list(nlp.pipe(texts, batch_size=2))
    assert list(map(senses, docs)) == wanted
    assert [token._.sense and token._.sense["lemma"] for token in docs[2]] == [None, "bank", None]
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    assert list(map(senses, DocBin().from_bytes(stored).get_docs(nlp.vocab))) == wanted
    nlp.to_disk(tmp_path)
    for again in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert senses(again(texts[0])) == wanted[0]


def test_a_pipeline_of_another_language_is_refused(config):
    nlp = spacy.blank("de")
    nlp.add_pipe("glossator", config=config)
    with pytest.raises(GlossatorError, match="is for 'de'"):
        nlp("Die Bank")


def test_two_words_in_one_token_keep_their_own_senses(config):
    nlp = spacy.blank("en")
    doc = nlp.add_pipe("glossator", config=config)(Doc(nlp.vocab, ["river", "bank,coracle"]))
    assert [sense["lemma"] for sense in doc[1]._.senses] == ["bank", "coracle"]
    assert [span._.sense["lemma"] for span in doc.spans["glossator"]] == ["bank", "coracle"]


def test_a_bad_document_goes_to_the_error_handler_alone(config):
    nlp, failed = spacy.blank("en"), []
    component = nlp.add_pipe("glossator", config=config)
    tag = component.tagger.tag_sources

    def failing(sources):
        sources = list(sources)
        if any("mud" in source.text for source in sources):
            raise GlossatorError("no mud")
        return tag(sources)

    component.tagger.tag_sources = failing
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.extend(doc.text for doc in docs))
    assert [doc.text for doc in nlp.pipe(["river bank", "mud", "cash"])] == ["river bank", "cash"]
    assert failed == ["mud"]
