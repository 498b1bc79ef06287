"""No message asks for a download that is already there."""

import pytest
from conftest import refused

from glossator.dictionary.sources import dictionary_advice


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOSSATOR_DOWNLOADS", str(tmp_path / "downloads"))
    return tmp_path / "downloads"


def test_a_dictionary_that_was_turned_off_is_named_and_not_fetched(command, tmp_path):
    (text := tmp_path / "a.txt").write_text("The bank lent us money.")
    for asked in ["tag", text], ["gaps", "--corpus", text], ["find", "--index"]:
        said = command(*asked, "--dictionary", "")
        refused(said, "--dictionary plain")
        assert "download" not in said.err


@pytest.mark.parametrize(
    ("language", "folder", "name", "download"),
    [("es", "es", "es", "es"), ("fi", "kaikki-fi", "kaikki", "kaikki --language fi")],
)
def test_a_dictionary_is_asked_for_only_until_it_is_there(
    downloads, language, folder, name, download
):
    assert f"`glossator download {download}`" in dictionary_advice(language)
    (downloads / folder).mkdir(parents=True)
    assert dictionary_advice(language) == f"Give one, as with `--dictionary {name}`."


def test_only_the_encoder_is_asked_for_where_the_wordnets_are_there(command, downloads):
    (downloads / "es").mkdir(parents=True)
    refused(command("define", "el *banco*", "--language", "es"), "download multilingual")
