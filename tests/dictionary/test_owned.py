"""Dictionaries that people already own: StarDict, dictd, FreeDict's TEI, and termbases."""

import base64
import gzip

import pytest

from glossator import GlossatorError, read_dictionary
from glossator.dictionary.formats.articles import article_entries
from glossator.dictionary.index import Dictionary
from glossator.dictionary.offence import label_of
from glossator.dictionary.types import ReadOptions

BAR = "a bar that turns the rudder"


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def write_stardict(folder, articles, about="sametypesequence=m", width=4, packed=False):
    index = data = b""
    for word, article in articles.items():
        index += word.encode() + b"\0" + len(data).to_bytes(width) + len(article).to_bytes(4)
        data += article
    for name, packed_name, contents in (("idx", "idx.gz", index), ("dict", "dict.dz", data)):
        path = folder / f"boats-1.2.{packed_name if packed else name}"
        path.write_bytes(gzip.compress(contents) if packed else contents)
    return write(folder / "boats-1.2.ifo", f"StarDict's dict ifo file\r\n{about}\r\n")


@pytest.mark.parametrize(
    ("article", "options"),
    [
        (BAR, {}),
        (BAR, {"packed": True}),
        (BAR, {"about": "idxoffsetbits=64\nsametypesequence=m", "width": 8}),
        (f"ˈtɪlə\0{BAR}", {"about": "sametypesequence=tm"}),
        (f"tˈtɪlə\0W\0\0\0\2\0\0m{BAR}\0", {"about": ""}),
        (
            "<b>tiller</b><br>a bar that turns the&nbsp;<i>rudder</i>",
            {"about": "sametypesequence=h"},
        ),
        (f"<k>tiller</k>\n<tr>ˈtɪlə</tr>\n{BAR}", {"about": "sametypesequence=x"}),
    ],
)
def test_stardict_in_each_of_its_layouts(tmp_path, article, options):
    write_stardict(tmp_path, {"tiller": article.encode()}, **options)
    for path in (tmp_path, *tmp_path.iterdir()):
        assert [(e.word, e.gloss) for e in read_dictionary(path)] == [("tiller", BAR)]


def test_stardicts_synonyms_and_a_change_to_any_of_its_files(tmp_path):
    path = write_stardict(tmp_path, {"oar": b"a pole", "tiller": BAR.encode()})
    (tmp_path / "boats-1.2.syn").write_bytes(b"helm\0\0\0\0\1")
    boats = Dictionary([path], ReadOptions())
    assert (boats.listed_readings("helm"), boats.gloss_languages) == ((("tiller", ""),), {"en"})
    (tmp_path / "boats-1.2.dict").write_bytes(b"a pole")
    with pytest.raises(GlossatorError, match="cut short"):
        boats.current()
    (tmp_path / "boats-1.2.dict").unlink()
    with pytest.raises(GlossatorError, match=r"needs its \.dict file"):
        read_dictionary(path)


def test_translations_are_told_from_english_without_a_name(tmp_path):
    path = write_stardict(tmp_path, {"oar": "весло".encode(), "anchor": "якорь".encode()})
    assert Dictionary([path], ReadOptions()).gloss_languages == {"und"}


def test_dictd_as_freedict_writes_it(tmp_path):
    articles = {
        "00databaseutf8": "\n",
        "bank": "bank /bæŋk/ <n>\nbank\n",
        "halfmast": "half-mast /hɑːf/\n1. media asta\n2. duelo <masc>\n see: {flag}\n",
    }
    index, data = "", b""
    for word, article in articles.items():
        place = (base64.b64encode(n.to_bytes(3)) for n in (len(data), len(article.encode())))
        index += "\t".join([word, *(own.decode().lstrip("A") or "A" for own in place)]) + "\n"
        data += article.encode()
    (tmp_path / "freedict-eng-spa.dict.dz").write_bytes(gzip.compress(data))
    path = write(tmp_path / "freedict-eng-spa.index", index)
    assert [(e.word, e.pos, e.gloss, e.gloss_language) for e in read_dictionary(path)] == [
        ("bank", "noun", "bank", "es"),
        ("half-mast", "", "media asta", "es"),
        ("half-mast", "", "duelo", "es"),
    ]
    with pytest.raises(GlossatorError, match="line 4"):
        read_dictionary(write(path, index + "oar\n"))


@pytest.mark.parametrize(
    ("text", "senses"),
    [
        ("1. a pole 2. a rower", [("", "a pole"), ("", "a rower")]),
        (
            "oar\n n 1: a pole\n 2: a rower\n v 1: to row",
            [("noun", "a pole"), ("noun", "a rower"), ("verb", "to row")],
        ),
        (
            "I. <N> a pole\nII. <V> 1. to row\n 2. to swim",
            [("noun", "a pole"), ("verb", "to row"), ("verb", "to swim")],
        ),
        ("OAR, n. A pole of\nash.", [("noun", "A pole of ash.")]),
        ("a pole, as in figure 1. It is long.", [("", "a pole, as in figure 1. It is long.")]),
        ("• a pole\n• a rower", [("", "a pole"), ("", "a rower")]),
    ],
)
def test_an_article_is_split_into_its_senses(text, senses):
    assert [(e.pos, e.gloss) for e in article_entries(["oar"], text, "")] == senses


def tei(tmp_path, body):
    entry = f"<entry><form><orth>anchor</orth></form><gramGrp><pos>n</pos></gramGrp>{body}</entry>"
    return Dictionary([write(tmp_path / "eng-spa.tei", f"<TEI>{entry}</TEI>")], ReadOptions())


@pytest.mark.parametrize(
    "sense",
    [
        '<sense><cit type="trans" xml:lang="es"><quote>{}</quote></cit></sense>',
        '<sense><cit type="translationEquivalent"><form><orth>{}</orth></form></cit></sense>',
        "<hom><sense><trans><tr>{}</tr></trans></sense></hom>",
    ],
)
def test_a_translation_is_the_gloss_in_tei(tmp_path, sense):
    found = tei(tmp_path, sense.format("ancla") + sense.format("presentador"))
    assert [(s.pos, s.gloss) for s in found.senses("anchor")] == [
        ("noun", "ancla"),
        ("noun", "presentador"),
    ]
    assert found.gloss_languages == {"es"}


def test_tei_keeps_labels_and_translations_beside_definitions(tmp_path):
    rude = '<sense><usg type="reg">derog.</usg><sense><def>a bore</def></sense></sense>'
    plain = '<sense><cit type="trans"><quote>ancla</quote></cit><def>a weight</def></sense>'
    bore, weight = tei(tmp_path, rude + plain).senses("anchor")
    assert (label_of(bore), label_of(weight)) == ("derog", "")
    assert (weight.gloss, weight.fields) == ("a weight", (("translation", "ancla"),))


def test_a_dictionary_with_no_sense_is_an_error(tmp_path):
    with pytest.raises(GlossatorError, match="No sense was read"):
        tei(tmp_path, "<sense><note>unknown</note></sense>")
    terms = write(tmp_path / "terms.csv", "word,gloss\nflue,\n")
    with pytest.raises(GlossatorError, match="No sense was read"):
        Dictionary([terms], ReadOptions())
    assert Dictionary([terms], ReadOptions(terms_suffice=True)).undefined("flue")


def test_tbx_lends_a_definition_with_its_own_source(tmp_path):
    def group(kind, text, source):
        described = f'<descrip type="{kind}">{text}</descrip><admin type="source">{source}</admin>'
        return f"<descripGrp>{described}</descripGrp>"

    text = f"""<martif><termEntry>
        <langSet xml:lang="de">{group("definition", "ein Stab", "DIN")}<tig><term>Pinne</term></tig>
        </langSet><langSet xml:lang="en">{group("definition", BAR, "ISO")}
        <tig><term>tiller</term>{group("context", "Hold the tiller.", "a novel")}</tig></langSet>
        <langSet xml:lang="es"><tig><term>caña</term>
        <termNote type="register">vulgarRegister</termNote></tig></langSet></termEntry></martif>"""
    german, english, spanish = read_dictionary(path := write(tmp_path / "t.tbx", text))
    assert (german.gloss, spanish.gloss, spanish.gloss_language) == ("ein Stab", BAR, "en")
    assert english.fields == {"source": "ISO", "context source": "a novel"}
    assert (english.example, spanish.fields["source"]) == ("Hold the tiller.", "ISO")
    assert label_of(Dictionary([path], ReadOptions(), "es").senses("caña")[0])


@pytest.mark.parametrize(
    ("cell", "gloss"),
    [
        (
            "<p>a <b>horned</b> fitting for ropes &amp; lines</p>",
            "a horned fitting for ropes & lines",
        ),
        ("<ul><li>a peg</li><li>a&nbsp;stud</li></ul>", "a peg; a stud"),
        ("a <div> in R&D, if a<b", "a <div> in R&D, if a<b"),
    ],
)
def test_html_in_a_cell_is_text(tmp_path, cell, gloss):
    path = write(tmp_path / "d.tsv", f"word\tgloss\ncleat\t{cell}\n")
    assert read_dictionary(path)[0].gloss == gloss


@pytest.mark.parametrize(
    ("kind", "article"),
    [
        ("x", f"<k>tiller</k>\n<rref>tiller.wav</rref><gr>n.</gr> {BAR} <ex>Hold the tiller</ex>"),
        ("n", "<type>n</type><wordgroup><word>tiller</word><word>helm</word></wordgroup>"
         f"<gloss>{BAR}; &quot;Hold the tiller&quot;</gloss>"),
    ],
)  # fmt: skip
def test_examples_and_sounds_are_no_part_of_a_gloss(tmp_path, kind, article):
    path = write_stardict(tmp_path, {"tiller": article.encode()}, f"sametypesequence={kind}")
    assert [(e.pos, e.gloss, e.example) for e in read_dictionary(path)] == [
        ("noun", BAR, "Hold the tiller")
    ]


def test_gcide_gives_only_its_definitions(tmp_path):
    article = rb"""Tiller \Till"er\ (t[i^]l"[~e]r), n.; pl. {Tillers}. [From OE. tillen;
   cf. D. tillen. See {Till}, v. t.]
   1. (Naut.) A bar that turns the rudder. "Mind the tiller." --Anon.
      [1913 Webster]

            He held the tiller all night.   --Anon.
      [1913 Webster]

   2. A drawer in a caf['e]. [Obs.]
      [1913 Webster]

   Syn: Helm.

   {Tiller rope}, a rope for turning a tiller.
"""
    (tmp_path / "gcide.dict").write_bytes(article)
    length = base64.b64encode(len(article).to_bytes(3)).decode()
    path = write(tmp_path / "gcide.index", f"Tiller\tA\t{length}\nTiller rope\tA\t{length}\n")
    assert [(e.word, e.variants, e.pos, e.gloss, e.fields) for e in read_dictionary(path)] == [
        ("Tiller", (), "noun", "A bar that turns the rudder.", {"context": "Naut."}),
        ("Tiller", (), "noun", "A drawer in a cafe.", {"usage": "obsolete"}),
    ]
