import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import wn

import glossator
from glossator.dictionary.credits import credits_of
from glossator.dictionary.index import Dictionary
from glossator.dictionary.types import ReadOptions

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">
<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">
<Lexicon id="toy" label="Toy" language="en" email="" license="CC0" version="1">
<LexicalEntry id="bank"><Lemma writtenForm="bank" partOfSpeech="n"/>
<Sense id="s1" synset="y1"><Count>4</Count></Sense><Sense id="s2" synset="y2"/></LexicalEntry>
<Synset id="y1" ili="" partOfSpeech="n"><Definition>a shore</Definition>
<Example>"a muddy bank"</Example></Synset>
<Synset id="y2" ili="" partOfSpeech="n"/>
</Lexicon></LexicalResource>
"""
DECLARATION = LMF.partition("\n")[0]


@pytest.fixture(autouse=True)
def no_installed_lexicons(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path_factory.mktemp("wn"))


def test_wn_lexicons_are_read_from_a_file_and_once_installed(tmp_path, toy, monkeypatch):
    path = tmp_path / "toy.xml"
    path.write_text(LMF)
    (entry,) = glossator.read_dictionary(path)
    assert (entry.gloss, entry.pos, entry.example, entry.weight) == (
        "a shore",
        "noun",
        "a muddy bank",
        5,
    )
    assert entry.id == "s1"
    monkeypatch.setenv("WN_DATA_DIR", str(tmp_path))
    script = f"""if True:
        import glossator, pathlib, wn
        wn.add({str(path)!r}, progress_handler=None)
        assert glossator.read_dictionary("toy:1") == glossator.read_dictionary({str(path)!r})
        from glossator.dictionary import installed, sources
        assert installed._wn_lexicon() is None
        english = pathlib.Path({str(tmp_path / "en.xml")!r})
        english.write_text(pathlib.Path({str(path)!r}).read_text().replace('"toy"', '"oewn"'))
        wn.add(english, progress_handler=None)
        assert installed._wn_lexicon() == "oewn:1"
        lexicon = wn.Wordnet("toy:1")
        definer = glossator.Definer(vectors={str(toy / "vectors")!r}, dictionary=lexicon)
        print(definer.define("banks").glosses[0].text)
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "a shore\n"


@pytest.mark.parametrize(
    ("old", "new", "encoding"),
    [
        ("<?xml", "\ufeff<?xml", "utf-8"),
        (DECLARATION, "<?xml version='1.0' encoding='utf-8' standalone='no'?>", "utf-8"),
        (DECLARATION + "\n", "", "utf-8"),
        (DECLARATION, DECLARATION + "\n\n<!-- exported -->", "utf-8"),
        (' SYSTEM "http://globalwordnet.github.io/schemas/', '\n  SYSTEM "', "utf-8"),
        ("\n", "", "utf-8"),
        ("\n", "\r", "utf-8"),
        ("UTF-8", "UTF-16", "utf-16"),
        ("UTF-8", "windows-1252", "cp1252"),
    ],
)
def test_any_spelling_of_the_prolog_gives_the_same_entry(tmp_path, old, new, encoding):
    path = tmp_path / "toy.xml"
    path.write_bytes(LMF.replace("a shore", "a rivière").replace(old, new).encode(encoding))
    (entry,) = glossator.read_dictionary(path, encoding=encoding)
    assert (entry.word, entry.gloss, entry.example) == ("bank", "a rivière", "a muddy bank")


def test_a_declared_utf8_outranks_the_encoding_of_other_files(tmp_path):
    path = tmp_path / "toy.xml"
    path.write_bytes(LMF.replace("a shore", "a rivière").encode())
    assert glossator.read_dictionary(path, encoding="cp1252")[0].gloss == "a rivière"


@pytest.mark.parametrize("example", ['she said "bank"', '"Bank," she said, "not shore"'])
def test_quotes_inside_an_example_are_kept(tmp_path, example):
    path = tmp_path / "toy.xml"
    path.write_text(LMF.replace('"a muddy bank"', example))
    assert glossator.read_dictionary(path)[0].example == example


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LMF.replace("a shore", "sand & mud"), "line 7 is broken XML"),
        ("\n\n" + LMF.replace("a shore", "sand & mud"), "line 9 is broken XML"),
        (LMF.replace(' partOfSpeech="n"', ""), "lacks an attribute"),
        (LMF.replace("WN-LMF-1.0", "tei"), "no DOCTYPE names a WN-LMF schema"),
        (LMF.replace("shore", "rivière"), "declares UTF-8, but is not"),
        (LMF.replace("shore", "rivière").replace("UTF-8", "windows-1252"), "--encoding"),
    ],
    ids=["ampersand", "longer prolog", "no attribute", "other schema", "false UTF-8", "not UTF-8"],
)
def test_a_broken_lexicon_is_refused_with_its_cause(tmp_path, text, message):
    path = tmp_path / "toy.xml"
    path.write_bytes(text.encode("cp1252"))
    with pytest.raises(glossator.GlossatorError, match=message):
        glossator.read_dictionary(path)


@pytest.mark.parametrize("version", ["1.0", "1.1", "1.2", "1.3", "1.4"])
def test_sense_order_forms_and_empty_definitions_in_a_packed_lexicon(tmp_path, version):
    text = (
        LMF.replace("WN-LMF-1.0", f"WN-LMF-{version}")
        .replace('<Sense id="s1"', '<Form writtenForm="banken"/><Sense n="2" id="s1"')
        .replace('<Sense id="s2"', '<Sense n="1" id="s2"')
        .replace(
            'partOfSpeech="n"/>\n</Lex',
            'partOfSpeech="n"><Definition/><Definition>a firm</Definition></Synset></Lex',
        )
    )
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/toy.xml").write_text(text)
    found = glossator.read_dictionary(shutil.make_archive(tmp_path / "t", "xztar", tmp_path, "toy"))
    assert [(e.id, e.gloss, e.forms) for e in found] == [
        ("s2", "a firm", ("banken",)),
        ("s1", "a shore", ("banken",)),
    ]


def test_a_wordnet_with_no_definitions_says_so_or_borrows_them(tmp_path):
    english = LMF.replace('id="y1" ili=""', 'id="y1" ili="i1"')
    spanish = (
        english.replace("<Definition>a shore</Definition>", "")
        .replace('"en"', '"es"')
        .replace('"y', '"z')
    )
    (tmp_path / "all").mkdir()
    (tmp_path / "all/es.xml").write_text(spanish.replace('"bank"', '"orilla"'))
    with pytest.raises(glossator.GlossatorError, match="wordnet with no definitions"):
        glossator.read_dictionary(tmp_path / "all/es.xml")
    (tmp_path / "all/en.xml").write_text(english)
    found = glossator.read_dictionary(shutil.make_archive(tmp_path / "t", "xztar", tmp_path, "all"))
    assert {(e.word, e.gloss) for e in found} == {("bank", "a shore"), ("orilla", "a shore")}


def lexicon(language, word, gloss="", more=""):
    definition = f"<Definition>{gloss}</Definition>" * bool(gloss)
    return f"""<Lexicon id="omw-{language}" label="" language="{language}" email="" license=""
        version="1"><LexicalEntry id="{language}-e"><Lemma writtenForm="{word}" partOfSpeech="n"/>
        <Sense id="{language}-s" synset="omw-{language}-00000001-n">{more}</Sense></LexicalEntry>
        <Synset id="omw-{language}-00000001-n" ili="i1" partOfSpeech="n">{definition}</Synset>
        </Lexicon>"""


def write_lexicons(path, *lexicons):
    top = LMF[: LMF.index("<Lexicon")].replace("1.0.dtd", "1.1.dtd")
    path.write_text(f"{top}{''.join(lexicons)}</LexicalResource>", encoding="utf-8")
    return path


ENGLISH, FRENCH = lexicon("en", "bank", "a shore"), lexicon("fr", "rive")
EXTENSION = """<LexiconExtension id="x" label="" language="en" email="" license="" version="1">
    <Extends id="omw-en" version="1"/><ExternalLexicalEntry id="en-e">
    <ExternalSense id="en-s"><Example>a muddy bank</Example></ExternalSense>
    <Sense id="x-s" synset="x-y"/></ExternalLexicalEntry>
    <Synset id="x-y" ili="" partOfSpeech="n"><Definition>a tilt</Definition></Synset>
    </LexiconExtension>"""


def test_a_gloss_is_borrowed_from_english_and_from_no_third_language(tmp_path):
    path = write_lexicons(tmp_path / "all.xml", ENGLISH, FRENCH, lexicon("ja", "岸", "川の岸"))
    french = glossator.read_dictionary(path)[1]
    assert (french.gloss, french.gloss_language, french.synset) == ("a shore", "en", "00000001-n")


def test_an_extension_adds_to_its_lexicon_or_names_it(tmp_path):
    found = glossator.read_dictionary(write_lexicons(tmp_path / "x.xml", ENGLISH, EXTENSION))
    assert [(e.gloss, e.example) for e in found] == [("a shore", "a muddy bank"), ("a tilt", "")]
    with pytest.raises(glossator.GlossatorError, match="extends the lexicon omw-en:1"):
        glossator.read_dictionary(write_lexicons(tmp_path / "x.xml", EXTENSION))


def test_an_installed_english_lexicon_serves_the_others(tmp_path):
    for name, text in {"en": ENGLISH, "fr": FRENCH}.items():
        wn.add(write_lexicons(tmp_path / f"{name}.xml", text), progress_handler=None)
    assert [(e.word, e.gloss) for e in glossator.read_dictionary("omw-fr:1")] == [
        ("rive", "a shore")
    ]
    assert len(glossator.read_dictionary(write_lexicons(tmp_path / "x.xml", EXTENSION))) == 2


def test_an_installed_lexicon_is_credited_with_its_licence(tmp_path):
    text = lexicon("nl", "oever", "een rand").replace('label=""', 'label="Dutch"')
    text = text.replace('license=""', 'license="CC BY 4.0"')
    wn.add(write_lexicons(tmp_path / "nl.xml", text), progress_handler=None)
    dictionary = Dictionary([Path("omw-nl:1")], ReadOptions(), "nl")
    assert [*credits_of(dictionary, dictionary.names).values()] == [
        "Glosses from Dutch (CC BY 4.0)."
    ]


def test_a_senses_own_usage_label_is_kept(tmp_path):
    rude = lexicon(
        "en", "blorp", "a person", '<SenseRelation relType="exemplifies" target="fr-s"/>'
    )
    path = write_lexicons(tmp_path / "x.xml", rude, lexicon("fr", "ethnic slur", "a slur"))
    assert glossator.read_dictionary(path)[0].fields == {"usage": "ethnic slur"}
