"""Spanish, French, Italian and Russian, through the multilingual encoder."""

import pytest
from conftest import refused, snapshot

import glossator
from glossator.files import store

# A word, its two glosses, and a sentence for each.
CASES = {
    "es": (
        "banco",
        ("empresa que guarda y presta dinero", "asiento largo para varias personas"),
        ("Los *bancos* subieron los intereses del préstamo.", "Me senté en un *banco* del parque."),
    ),
    "fr": (
        "avocat",
        ("personne qui défend un accusé en justice", "fruit vert à gros noyau"),
        ("Les *avocats* ont plaidé devant le juge.", "Je mange un *avocat* mûr dans la salade."),
    ),
    "it": (
        "lingua",
        ("organo della bocca", "idioma parlato da un popolo"),
        ("Si è morso la *lingua* mangiando.", "Gli studenti imparano una *lingua* nella scuola."),
    ),
    "ru": (
        "ключ",
        ("металлический предмет для отпирания замка", "источник воды, бьющий из земли"),
        ("Он открыл дверь *ключом*.", "Мы пили холодную воду из лесного *ключа*."),
    ),
}


@pytest.fixture(scope="module")
def downloaded(data, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLOSSATOR_DOWNLOADS", str(tmp_path_factory.mktemp("downloads")))
        yield glossator.download("multilingual")


def test_the_english_encoder_is_never_taken_for_another_language(
    command, glossary, tmp_path, monkeypatch
):
    monkeypatch.setenv("GLOSSATOR_DOWNLOADS", str(tmp_path / "none"))
    for language, (word, _, sentences) in CASES.items():
        (path := tmp_path / "c.txt").write_text("\n".join(sentences).replace("*", ""), "utf-8")
        for asked in (["define", sentences[1]], ["tag", path], ["entry", word, "--corpus", path]):
            refused(command(*asked, "--dictionary", glossary), f"--language {language}")
            refused(command(*asked, "--language", language), f"glossator download {language}")
    refused(command("define", "iso *koira*", "--language", "fi"), "--vectors")
    assert (
        command("define", CASES["es"][2][1], "--language", "en", "--json").json["word"] == "banco"
    )


@pytest.mark.parametrize(
    "sentence",
    ["La La Land won the *prize*", "A de facto *ruler*", "*Vin* de pays", "My *son* Al met Ed"],
)
def test_english_with_foreign_words_is_english(sentence):
    assert glossator.Definer().define(sentence).word in sentence


@pytest.mark.parametrize("language", CASES)
def test_senses_are_chosen_by_every_command(command, downloaded, tmp_path, language):
    word, glosses, sentences = CASES[language]
    rows = "".join(f"{word}\t{gloss}\n" for gloss in glosses)
    (tmp_path / "d.tsv").write_text(f"word\tgloss\n{rows}", "utf-8")
    corpora = []
    for number, sentence in enumerate(sentences):
        (tmp_path / f"{number}.txt").write_text(sentence.replace("*", ""), "utf-8")
        corpora += ["--corpus", tmp_path / f"{number}.txt"]
    options = "--language", language, "--dictionary", tmp_path / "d.tsv", "--json"
    for number, (sentence, gloss) in enumerate(zip(sentences, glosses, strict=True)):
        assert command("define", sentence, *options).json["glosses"][0]["text"] == gloss
        tagged = command("tag", tmp_path / f"{number}.txt", *options).json
        assert [own["gloss"] for own in tagged["words"]] == [gloss]
    senses = command("entry", word, *corpora, "--senses", 2, *options).json["senses"]
    assert {sense["definition"] for sense in senses} == set(glosses)
    assert command("change", word, *corpora, *options).json["words"][0]["sampled"] == [1, 1]
    gaps = command("gaps", *corpora, "--min-count", 1, "--kind", "missing", *options).json["words"]
    assert gaps and word not in [gap["word"] for gap in gaps]
    assert (
        command("find", glosses[0].split(maxsplit=1)[1], *options).json["words"][0]["gloss"]
        == glosses[0]
    )


def test_a_bilingual_dictionary_is_read_by_the_multilingual_encoder(
    command, downloaded, tmp_path, monkeypatch
):
    senses = "".join(
        f'<sense><cit type="trans" xml:lang="es"><quote>{own}</quote></cit></sense>'
        for own in ("ancla", "presentador de noticias")
    )
    path = tmp_path / "d.tei"
    path.write_text(f"<TEI><entry><form><orth>anchor</orth></form>{senses}</entry></TEI>")
    asked = "define", "The *anchor* read the evening news", "--dictionary", path, "--json"
    assert command(*asked).json["glosses"][0]["text"] == "presentador de noticias"
    monkeypatch.setenv("GLOSSATOR_DOWNLOADS", str(tmp_path / "none"))
    refused(command(*asked), "glossator download multilingual")


def test_an_earlier_download_gets_this_releases_tuned_layers(downloaded):
    current = snapshot(downloaded)
    (downloaded / "weights.bin").write_bytes(b"earlier")
    store.write_manifest(downloaded, "encoder", {})
    glossator.Definer(language="es")
    assert snapshot(downloaded) == current


def test_a_changed_base_model_is_refused(command, tmp_path, monkeypatch):
    for name in ("tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text("{}")
    monkeypatch.setenv("GLOSSATOR_DOWNLOADS", str(tmp_path / "downloads"))
    monkeypatch.setattr(
        "huggingface_hub.hf_hub_download", lambda *_, **__: tmp_path / "tokenizer.json"
    )
    refused(command("download", "multilingual"), "cut short or changed")
    assert not (tmp_path / "downloads/multilingual").exists()
