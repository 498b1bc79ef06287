"""A floor for each of the reader's decisions, on model-written sentences that trained nothing."""

import pytest
import spacy
from spacy.tokens import Doc

import glossator
from glossator.encoders.encoder import KINDS
from glossator.text.sentence import Sentence

NAMES = [
    "*Baker* told reporters that the vote would go ahead.",
    "We rang *Bill* before lunch.",
    "The contract went to *Shell* after a long tender.",
    "*Hope* and her brother missed the train.",
    "She has worked at *Target* since the spring.",
    "A letter from Mrs *Fisher* arrived on the mat.",
    "According to *Stone*, nobody was warned.",
    "i asked *mark* to bring his guitar",
    "The prize went to Anna *Field*, who was abroad.",
    "Ask *Violet* whether she wants tea.",
]
GRAMMAR = [
    "She *has* left already.",
    "*Did* you lock the door?",
    "It smells *like* rain.",
    "We *can* wait.",
    "The keys are *in* the drawer.",
    "They *will* not come.",
    "He was *being* followed.",
    "I *may* be late.",
    "She *won’t* come.",
]
CLASSES = {
    "noun": ["Open a *can* of beans.", "She left a *will*.", "WE NEED A NEW *FILTER*"],
    "verb": [
        "They *have* two goats.",
        "Who *does* the laundry?",
        "Cats *like* warm places.",
        "*Duck* when the boom swings over!",
        "Council *Backs* Plan For New Bridge",
    ],
    "adjective": ["The sea was cold, but the air was *WARM*."],
    "adverb": ["She sings *well*.", "He drove *fast* on the way home."],
}
PHRASES_MEANT = {
    "She *turned* the offer of a second term down.": "turn down",
    "He *put* his old brown winter coat on.": "put on",
    "The plane *took* off late.": "take off",
    "They *carried* out a survey.": "carry out",
    "We *gave* up after an hour.": "give up",
    "The car *broke* down near the coast.": "break down",
}
PHRASES_NOT_MEANT = [
    "She left her *check* in the envelope.",
    "The child was *taken* to school by bus.",
    "He *sat* in the garden all day.",
    "We *walked* on the grass.",
    "They *put* the plates on the table.",
    "She *drove* in silence.",
    "I wrote the *number* one more time.",
    "The cat *ran* into the kitchen.",
]
TERMS = {
    "mouse": (
        "a small rodent with a long tail",
        "A *mouse* nibbled the cheese",
        "Click the *mouse* twice",
    ),
    "spring": (
        "the season after winter",
        "Lambs are born in *spring*",
        "A *spring* in the mattress broke",
    ),
    "pupil": (
        "a child at school",
        "The teacher praised each *pupil*",
        "Light makes the eye's *pupil* shrink",
    ),
    "bark": (
        "the outer layer of a tree",
        "Moss covered the oak's *bark*",
        "The dog gave a loud *bark*",
    ),
    "pitcher": (
        "a jug for water",
        "Pour milk from the *pitcher*",
        "The *pitcher* struck out two batters",
    ),
    "mole": (
        "a small burrowing animal",
        "A *mole* dug up the lawn",
        "A doctor removed the *mole* on her cheek",
    ),
    "tie": (
        "a strip of cloth worn at the neck",
        "He wore a silk *tie*",
        "The match ended in a *tie*",
    ),
    "date": (
        "the sweet fruit of a palm",
        "She ate figs and a sticky *date*",
        "Write today's *date* on the form",
    ),
}
RIVER = [
    f"{who} {what}."
    for who in ("The children", "Two anglers", "A few walkers")
    for what in (
        "sat on the bank of the river",
        "slid down the muddy bank into the stream",
        "followed the grassy bank as far as the weir",
        "swam across to the far bank",
    )
]
MONEY = [
    f"{who} {what}."
    for who in ("The farmer", "My landlord", "The company")
    for what in (
        "borrowed heavily from the bank",
        "asked the bank for a larger loan",
        "still owes the bank money",
        "moved the savings to another bank",
    )
]


@pytest.fixture(scope="module")
def definer(wordnet):
    return glossator.Definer(dictionary=wordnet)


@pytest.fixture(scope="module")
def tagger(wordnet):
    return glossator.Tagger(dictionary=wordnet)


def wrong(definer, sentences, is_right):
    return [
        own.sentence for own in definer.define_all(sentences, because=False) if not is_right(own)
    ]


def lemmas(found):
    return {word.text: (word.lemma, word.pos) for sentence in found for word in sentence.words}


def test_names_and_grammar_get_no_common_words_sense(definer):
    assert len(wrong(definer, NAMES, lambda own: own.kind == "name" and not own.glosses)) <= 2
    assert len(wrong(definer, GRAMMAR, lambda own: own.kind == "grammar" and not own.glosses)) <= 1


def test_parts_of_speech(definer):
    missed = [
        sentence
        for pos, sentences in CLASSES.items()
        for sentence in wrong(definer, sentences, lambda own, pos=pos: own.kind == pos)
    ]
    assert len(missed) <= 2, missed


def test_a_listed_bearer_keeps_its_sense(definer):
    assert "capital" in definer.define("We flew to *Lisbon* in May.").glosses[0].text


def test_the_command_says_what_kind_of_word_it_is(command, wordnet):
    assert "is a name here" in command("define", NAMES[0], "--dictionary", wordnet).out
    assert "is a grammar word here" in command("define", GRAMMAR[0], "--dictionary", wordnet).out


def test_a_common_word_that_opens_a_sentence_is_no_name(tagger):
    assert "Frost" in lemmas(tagger.tag("Frost covered the lawn on that cold morning."))


def test_a_name_stays_one_in_its_document_only(tagger):
    opening, later = "The prize went to Anna Rivers. ", "Rivers flood the fields every spring."
    assert "Rivers" not in lemmas(tagger.tag(opening + "Rivers was not there."))
    seen, apart = (Sentence(later, names=names) for names in (("Rivers",), ()))
    (first, *_), (second, *_) = tagger.models.reader(None).read([seen, apart])
    assert first.kinds[KINDS.index("name")] > second.kinds[KINDS.index("name")]
    assert [*tagger.tag([opening, later])][-1].words == next(tagger.tag(later)).words


def test_phrases_are_taken_only_when_meant(definer):
    found = definer.define_all(PHRASES_MEANT, because=False)
    assert (
        sum(own.lemma == its for own, its in zip(found, PHRASES_MEANT.values(), strict=True)) >= 5
    )
    assert len(wrong(definer, PHRASES_NOT_MEANT, lambda own: " " not in own.lemma)) <= 2


def test_a_lone_sense_scores_low_where_it_is_not_meant(tmp_path):
    rows = [f"{word},noun,{gloss}" for word, (gloss, *_) in TERMS.items()]
    (tmp_path / "d.csv").write_text("\n".join(["word,pos,gloss", *rows]))
    definer = glossator.Definer(dictionary=tmp_path / "d.csv")
    _, meant, other = zip(*TERMS.values(), strict=True)
    assert not wrong(definer, meant, lambda own: not own.unfit and own.glosses[0].score > 0.5)
    assert len(wrong(definer, other, lambda own: own.unfit and own.glosses[0].score < 0.5)) <= 3


def test_the_chances_of_the_senses_and_of_none_add_up(definer):
    found = definer.define("She paid the *bill* and left.", top=100)
    assert found.none + sum(gloss.score for gloss in found.glosses) == pytest.approx(1, abs=0.01)


def test_a_glossarys_terms_are_tagged_though_they_have_capitals(tmp_path):
    (tmp_path / "d.csv").write_text(
        "term,definition\nSupplier,the firm that delivers the goods\n"
        "Effective Date,the day on which this agreement begins\nGoods,the items that are ordered\n"
    )
    text = "From the Effective Date, the Supplier shall insure the Goods."
    found = glossator.Tagger(dictionary=tmp_path / "d.csv").tag(text)
    assert list(lemmas(found)) == ["Effective Date", "Supplier", "Goods"]


def test_tags_that_are_given_are_used(tagger, tmp_path):
    for tag, pos in (("VERB", "verb"), ("NN", "noun")):
        assert lemmas(tagger.tag_tokens([["I", "saw", "her", ("duck", tag)]]))["duck"][1] == pos
    assert "duck" not in lemmas(tagger.tag_tokens([["I", "saw", "her", ("duck", "PROPN")]]))
    assert lemmas(tagger.tag_tokens([["I", ("saw", "VERB", "saw"), "it"]]))["saw"][0] == "saw"
    rows = [("I", "PRON"), ("saw", "VERB"), ("her", "PRON"), ("duck", "VERB")]
    lines = [f"{n}\t{word}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for n, (word, tag) in enumerate(rows, 1)]
    (tmp_path / "a.conllu").write_text("".join(lines) + "\n")
    assert lemmas(tagger.tag_files(tmp_path / "a.conllu"))["duck"] == ("duck", "verb")
    with pytest.raises(glossator.GlossatorError, match="Sentence 1"):
        list(tagger.tag_tokens([[("a", "b", "c", "d")]]))


def test_spacys_tags_and_entities_are_used(wordnet):
    nlp = spacy.blank("en")
    senses = nlp.add_pipe("glossator", config={"dictionary": wordnet})
    words, tags = ["Turkey", "saw", "her", "duck"], ["NOUN", "VERB", "PRON", "VERB"]
    doc = senses(Doc(nlp.vocab, words, pos=tags, ents=["B-PERSON", "O", "O", "O"]))
    assert doc[3]._.sense["pos"] == "verb"
    assert not doc[0]._.sense or doc[0]._.sense["lemma"] == "Turkey"


def test_a_tagged_word_has_its_synset_hypernyms_and_runner_up(tagger):
    word = next(tagger.tag("The bank refused the loan.")).words[0]
    assert (word.synset, word.hypernyms[0]) == ("08420278-n", "financial institution")
    assert word.runner_up.id != word.id
    assert word.runner_up.score < word.score


def test_every_feature_reads_a_text_alike(wordnet, definer, tagger, tmp_path):
    text = "\n\n".join([*RIVER[:4], *MONEY[:4]])
    tagged = {
        s.sentence: (w.id, w.score) for s in tagger.tag(text) for w in s.words if w.text == "bank"
    }
    defined = (definer.define(sentence, word="bank") for sentence in tagged)
    assert {own.sentence: (own.glosses[0].id, own.glosses[0].score) for own in defined} == tagged
    nlp = spacy.blank("en")
    nlp.add_pipe("glossator", config={"dictionary": wordnet})
    piped = [(t._.sense["id"], t._.sense["score"]) for t in nlp(text) if t.text == "bank"]
    assert piped == list(tagged.values())
    (tmp_path / "c.txt").write_text(text)
    drafter = glossator.Drafter(tmp_path / "c.txt", dictionary=wordnet)  # as gaps and change do
    reads = drafter.sampler.draw("bank", drafter.concordance, 100).reads
    sampled = {own.citation.use.sentence: own.unit.sense.id for own in reads}
    assert sampled == {sentence: id for sentence, (id, _) in tagged.items()}


@pytest.mark.parametrize("listed", [True, False])
def test_an_entry_sorts_uses_with_a_dictionary_or_without(wordnet, tmp_path, listed):
    (tmp_path / "c.txt").write_text("\n".join(RIVER + MONEY))
    entry = glossator.Drafter(tmp_path, dictionary=wordnet * listed).entry("bank")
    groups = [{use.sentence in RIVER for use in sense.uses} for sense in entry.senses]
    assert all(len(group) == 1 for group in groups)
    assert len(groups) == 2 if listed else len(groups) <= 4


def test_entry_gaps_and_change_see_a_meaning_that_the_dictionary_lacks(tmp_path):
    (dictionary := tmp_path / "d.csv").write_text(
        "word,pos,gloss\nspring,noun,the season after winter\n"
    )
    seasons = [
        f"The {what} come back every spring."
        for what in (
            "swallows",
            "bees",
            "lambs",
            "frogs",
            "bluebells",
            "tulips",
            "storks",
            "blossoms",
        )
    ]
    coils = [
        f"A steel spring in the {what} snapped."
        for what in ("sofa", "clock", "mattress", "trap", "lock", "pen")
    ]
    files = {"old": seasons[::2], "same": seasons[1::2], "new": coils, "all": seasons + coils}
    for name, sentences in files.items():
        (tmp_path / name).write_text("\n".join(sentences))
    entry = glossator.Drafter(tmp_path / "all", dictionary=dictionary).entry("spring")
    new = [use.sentence for sense in entry.senses if not sense.in_dictionary for use in sense.uses]
    assert sorted(new) == sorted(coils)
    (gap,) = glossator.find_gaps(tmp_path / "all", dictionary=dictionary, kind="new-sense").words
    assert gap.examples[0].sentence in coils
    changed, steady = (
        glossator.changes(tmp_path / "old", tmp_path / name, ["spring"], dictionary=dictionary)
        for name in ("new", "same")
    )
    assert changed.words[0].change > 0.5 > 0.15 > steady.words[0].change
    assert sorted(sense.shares for sense in changed.words[0].senses) == [[0, 1], [1, 0]]


def test_related_senses_are_told_from_different_ones(definer):
    pairs = [
        ("He read the *book* twice", "The *book* fell off the shelf and tore"),
        ("The *school* needs a new roof", "The *school* hired two teachers"),
        ("We roasted a *chicken* for dinner", "A *chicken* pecked about the yard"),
    ]
    assert sum(definer.compare(*pair).verdict == "different" for pair in pairs) <= 1
    paper = "The *newspaper* fired its editor", "He folded the *newspaper*"
    assert definer.compare(*paper).verdict == "related"
    assert definer.compare(*TERMS["pupil"][1:]).verdict == "different"
