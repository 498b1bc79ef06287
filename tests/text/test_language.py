import pytest

from glossator.text.language import other_language

ENGLISH = "The old ferry left an hour late, and nobody on the upper deck seemed to mind. "
FRENCH = "Le vieux bateau est parti avec une heure de retard, et personne ne s'en est plaint. "


@pytest.mark.parametrize(
    "text",
    [
        "We ate chili con carne de la casa",
        "Try pasta e fagioli alla veneziana",
        "He ordered spaghetti aglio e olio",
        "Quercus robur subsp. pedunculiflora grows here",
        "omg lol thx bruh sooo gud",
        "She said спасибо and left",
        "Vin de pays",
        "bank",
        "",
        pytest.param(FRENCH * 300 + ENGLISH * 900, id="opens with French"),
        pytest.param(FRENCH * 2 + ENGLISH * 2, id="half French"),
    ],
)
def test_english_is_never_refused(text):
    assert other_language([text]) is None


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Die Bank ist heute geschlossen.", "de"),
        ("Der Hund war in dem Garten.", "de"),
        ("Me senté en un banco del parque.", "es"),
        ("Je mange un avocat mûr dans la salade.", "fr"),
        ("Si è morso la lingua mangiando.", "it"),
        ("Он открыл дверь ключом.", "ru"),
        ("البنك مغلق اليوم", ""),
        pytest.param(ENGLISH * 100 + FRENCH * 900, "fr", id="opens with English"),
    ],
)
def test_another_language_is_named(text, code):
    assert other_language([text]) == code
