import pytest

from glossator.text.definitions import abbreviations, plainest, quotations_in


def defined(text, word):
    found = plainest(quotations_in(text, word))
    return found and found.text


@pytest.mark.parametrize(
    ("text", "definition"),
    [
        ('2.1 "Skep" shall mean a straw hive.', "a straw hive"),
        ("“Skeps” of a keeper means all straw hives.", "all straw hives"),
        ('"Hive" (or "Skep") means a home for bees.', "a home for bees"),
        ('We lend you a straw hive (the "Skep") for a year.', "We lend you a straw hive"),
        ("The term skep refers to a straw hive.", "a straw hive"),
        ("In beekeeping, a skep (or skip) is a hive of straw.", "a hive of straw"),
        ("A skep is one that bees live in.", "one that bees live in"),
        ("Skeps are hives that are made of straw.", "hives that are made of straw"),
        ("A hive woven from straw is called a skep.", "A hive woven from straw"),
        ("They kept a straw hive, known as a skep.", "They kept a straw hive, known as a skep"),
        ('A skep is a hive of straw. Here "skep" means any hive.', "any hive"),
    ],
)
def test_a_definition_is_quoted_in_the_texts_own_words(text, definition):
    assert defined(text, "skep") == definition


@pytest.mark.parametrize(
    "text",
    [
        "The skep is a gift from my aunt, who kept bees.",
        "A skep is a nuisance.",
        "A skep is the best home for bees.",
        "Skeps are found in old gardens.",
        "A skep means that the bees must be killed.",
        "The skep means and variances are shown below.",
        "The lid of a skep is a disc of straw.",
        "When it is made of straw, it is called a skep.",
        "The straw of this region is called skep grass.",
        "A skep" + " or a hive" * 2000 + " will do.",
    ],
    ids=lambda text: text[:40],
)
def test_other_statements_define_nothing(text):
    assert defined(text, "skep") is None


def test_an_abbreviation_has_its_long_form():
    text = 'We use an analysis of variance (ANOVA), a "Straw Hive" (or "SH") and a rule (EU).'
    assert dict(abbreviations(text)) == {"ANOVA": "analysis of variance", "SH": "Straw Hive"}
    assert defined(text, "ANOVA") == "analysis of variance"
