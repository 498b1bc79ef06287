"""Whether a dictionary marks a sense as offensive, and in which words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import regex
from msgspec.structs import replace

from glossator.dictionary.types import Sense
from glossator.text.function_words import function_words, word_set
from glossator.text.tokens import tokenize

_LABEL = regex.compile(
    r"""\b(?:(?:ethnic\ |racial\ |religious\ )?slurs?|offensive(?:ly)?|derog\w*|disparag\w+
    |pe[jy]orat\w+|pej\b|obscen\w+|vulg(?:ar|aire|arism|arRegister)?|insulting|taboo
    |racist|sexist|contemptuous(?:ly)?|may\ offend
    |despect\w*|malsonante|ofensiv\w+|péj\w*|injur(?:ieux|e)|grossier|spreg\w*|volg(?:are)?|offensivo
    |бран\w*|груб\w*|оскорб\w*|вульг\w*|уничиж\w*|презр\w*|обсц\w*)\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
# A label stands in brackets at either end of a gloss, or is cut short before it: `vulg. ...`.
_ASIDES = regex.compile(
    r"^(?:\s*[(\[][^)\]]*[)\]])+|^(?:\w+\.,? )+|^\w+:|[(\[][^)\]]{1,40}[)\]]\W*$"
)
_SAID_OF_THE_WORD = regex.compile(
    r"""\b(offensive|derogatory|disparaging|obscene|vulgar|pejorative|insulting|contemptuous)
    (?:\ \w+){0,2}\ (?:terms?|names?|words?|slang|reference|epithet)\ (?:for|of|to|used|that)\b
    |\bused\ (offensively|disparagingly|derogatorily|pejoratively)
    |\b(?:considered|regarded\ as)\ (?:\w+\ )?(offensive|derogatory)\b|^an?\ (\w+\ slur)\ for""",
    regex.IGNORECASE | regex.VERBOSE,
)
_FOUL = regex.compile(
    r"\b(\w*fuck\w*|cunts?|nigg(er|a)s?|faggots?|kikes?|sluts?|whores?|\w*shit(s|ty)?)\b", regex.I
)
# Slurs that WordNet has no label for: in any sense, and when said of a person.
_ENGLISH_ID = regex.compile(r"%\d:|^(o?ewn|omw-en\d*)-")
_UNMARKED = word_set("mulatto negress negro negroid octoroon quadroon shirtlifter squaw")
_UNMARKED_OF_PEOPLE = word_set("""
    bimbo bitch broad coon cripple homo mongoloid retard skirt sodomite spastic trollop wench
""")
_PEOPLE = regex.compile(
    r"(?i)\b(person|people|(some|any)(one|body)|(wo)?m[ae]n|child(ren)?|boy|girl|member|race)s?\b"
)
_STEM, _MAY_OFFEND = 5, "may offend"
ENGLISH_WORDS = "english"
"""The field that holds the English words for a sense of another language. They are no labels."""
_ASKS = regex.compile(
    r"\b(insults?|swear\w*|curse word|rude (word|name|term)|profan\w+)\b", regex.I
)


def _last_word(item: str) -> str:
    item = regex.sub(r"(?i) (slang|term|word|language|use)$", "", item)
    return item if item == _MAY_OFFEND else item.rpartition(" ")[2]


def offensive_word(label: str) -> str:
    """The part of a usage label that marks offence, if any does."""
    return found[0].lower() if (found := _LABEL.search(label)) else ""


def offensive_label(gloss: str, fields: Iterable[str] = ()) -> str:
    """Empty if there is none. A gloss that only speaks of offence, as `rude`'s does, has none."""
    items = (item.strip(" .()[]") for field in fields for item in regex.split("[,;/|]", field))
    # An item of a column must end in the label, so that `offensive security` is none.
    labels = [own for own in items if own.count(" ") < 3 and _LABEL.search(_last_word(own))]
    for text in (*labels, *_ASIDES.findall(gloss)):
        if found := _LABEL.search(text):
            return found[0].lower()
    found = _SAID_OF_THE_WORD.search(gloss)
    return next(filter(None, found.groups())).lower() if found else ""


def is_offensive(written: str) -> bool:
    """Of a gloss that a writer made: whether it is labelled so, or is itself foul."""
    return bool(offensive_label(written) or _FOUL.search(written))


def usage_field(labels: Iterable[str]) -> dict[str, str]:
    """Those of a lexicon's usage labels that mark a sense as offensive."""
    marked = [label for label in labels if _LABEL.search(label)]
    return {"usage": ", ".join(marked)} if marked else {}


@lru_cache(1 << 14)
def label_of(sense: Sense) -> str:
    word, is_person = sense.word.lower(), sense.related[:1] == ("person",)
    in_wordnet = bool(_ENGLISH_ID.search(sense.id or ""))  # and so no Spanish `negro`
    unmarked = in_wordnet and (word in _UNMARKED or (is_person and word in _UNMARKED_OF_PEOPLE))
    # A word that `find` guesses, and no dictionary has, comes with no gloss.
    unmarked |= (in_wordnet or not sense.gloss) and bool(_FOUL.fullmatch(word))
    fields = (
        value for name, value in sense.fields if "collocates" not in name and name != ENGLISH_WORDS
    )
    return offensive_label(sense.gloss, fields) or _MAY_OFFEND * unmarked


def with_usage(sense: Sense, labels: str) -> Sense:
    if not labels:
        return sense
    fields = dict(sense.fields)
    usage = dict.fromkeys(filter(None, f"{fields.get('usage', '')}, {labels}".split(", ")))
    return replace(sense, fields=tuple((fields | {"usage": ", ".join(usage)}).items()))


def _telling_words(sense: Sense) -> set[str]:
    words = tokenize(" ".join([sense.gloss, *sense.synonyms, *sense.hypernyms]))
    grammar = function_words("en")
    return {word[:_STEM] for word in words if word not in grammar} - {sense.word.lower()[:_STEM]}


def marked_like(senses: list[Sense], others: list[Sense]) -> Iterator[Sense]:
    """WordNet's senses take an offensive label from Wiktionary's senses of the same word.

    The Wiktionary senses that share most words with one vote on it, each by its weight.
    """
    labels = {
        other: offensive_label("", [usage])
        for other in (others if senses else ())
        if (usage := dict(other.fields).get("usage"))
    }
    for sense in senses:
        alike = [other for other in others if other.pos == sense.pos] * any(labels.values())
        if alike and sense.synset and not sense.is_name and not label_of(sense):
            shared = [len(_telling_words(sense) & _telling_words(other)) for other in alike]
            voters = [o for o, count in zip(alike, shared, strict=True) if count == max(shared)]
            rude = [voter for voter in voters if labels.get(voter)]
            if 2 * sum(own.weight for own in rude) > sum(own.weight for own in voters):
                sense = with_usage(sense, labels[rude[0]])
        yield sense


def _is_of_people(sense: Sense) -> bool:
    return sense.related[:1] == ("person",) or bool(_PEOPLE.search(sense.gloss))


def label_of_word(senses: Sequence[Sense], own: Sense) -> str:
    """A word that is mostly used to offend may do so in any sense, labelled or not.

    The plain dictionary's shares say how it is used. Without them, each dictionary's weights do.
    A slur for people also taints any `own` sense that the plain dictionary has not cleared.
    """
    if not (rude := [sense for sense in senses if label_of(sense)]):
        return ""
    if not own.meaning and _is_of_people(own) and any(map(_is_of_people, rude)):
        return _MAY_OFFEND
    if shares := {sense.meaning: sense.meaning.share for sense in senses if sense.meaning}:
        offensive = sum(shares[its] for its in {sense.meaning for sense in rude} if its)
        return _MAY_OFFEND * (2 * offensive >= sum(shares.values()))
    return _MAY_OFFEND * any(
        2 * sum(sense.weight for sense in rude if sense.source == source)
        >= sum(sense.weight for sense in senses if sense.source == source)
        for source in {sense.source for sense in rude}
    )


def with_twins_marked(senses: Sequence[Sense]) -> list[Sense]:
    """Wiktionary leaves rare slurs unlabelled, but defines them in the words of labelled ones."""
    grammar = function_words("en")
    words = {own: set(tokenize(own.gloss)) - grammar for own in senses if _is_of_people(own)}
    rude = [its for own, its in words.items() if label_of(own)]
    twins = {
        own
        for own, its in words.items()
        if own.fallback and not label_of(own) and len(its) > 1 and any(map(its.issubset, rude))
    }
    return [with_usage(own, _MAY_OFFEND * (own in twins)) for own in senses]


def asks_for_offence(description: str) -> bool:
    """As `a slur for` does, and `an offensive in a war` does not."""
    return bool(
        offensive_label(f"{description} for")
        or _ASKS.search(description)
        or regex.search(r"\b(slurs?|derogatory|pejorative|vulgar)\b", description, regex.I)
    )
