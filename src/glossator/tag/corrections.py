"""A tagged word as its reader corrected it."""

from dataclasses import replace
from typing import Literal

from glossator.dictionary.hints import Explainer
from glossator.dictionary.lookup import readings_of, senses_of_word
from glossator.dictionary.offence import label_of
from glossator.dictionary.types import Sense
from glossator.errors import GlossatorError
from glossator.tag.words import TaggedWord


def _senses(word: TaggedWord, explainer: Explainer) -> list[Sense]:
    """They may be another lemma's, as `left` has."""
    dictionary = explainer.dictionary
    assert dictionary
    return [
        candidate.sense
        for form in (word.text, word.lemma)
        for candidate in senses_of_word(form, False, dictionary, dictionary.language)
    ]


def _with(word: TaggedWord, sense: Sense, explainer: Explainer) -> TaggedWord:
    plain = explainer.of(sense)
    return replace(
        word,
        lemma=sense.word,
        pos=sense.pos,
        id=sense.id,
        gloss=sense.gloss,
        source=sense.source,
        fields=dict(sense.fields),
        synset=sense.synset,
        hypernyms=list(sense.hypernyms),
        label=label_of(sense),
        score=1.0,
        unsure=False,
        unfit=False,
        # Whoever looks a sense up finds it hard, so its rarity counts toward its level.
        unusual=sense.place > 1,
        origin="dictionary",
        hint=plain.hint,
        translation=list(plain.translation),
        meaning=plain.meaning,
    )


def in_every_meaning(word: TaggedWord, explainer: Explainer) -> list[TaggedWord]:
    """From all the dictionaries, with its own part of speech first."""
    senses: dict[object, Sense] = {}
    for sense in sorted(_senses(word, explainer), key=lambda sense: sense.pos != word.pos):
        senses.setdefault(sense.identity, sense)
    return [_with(word, sense, explainer) for sense in senses.values()]


def with_sense(word: TaggedWord, sense_id: str, explainer: Explainer) -> TaggedWord:
    """`sense_id` may also be that of the sense's meaning, or of another sense in that meaning."""
    dictionary = explainer.dictionary
    assert dictionary
    forms = word.lemma, word.text
    lemmas = (
        own for form in forms for own, _ in readings_of(form, dictionary, dictionary.language)
    )
    named = (sense for sense in _senses(word, explainer) if sense.id == sense_id)
    alike = filter(None, (explainer.sense_named(own, sense_id) for own in lemmas))
    if not (sense := next(named, None) or next(alike, None)):
        raise GlossatorError(f"'{word.text}' has no sense '{sense_id}'.")
    return _with(word, sense, explainer)


def with_gloss(word: TaggedWord, gloss: str, origin: Literal["own", "generated"]) -> TaggedWord:
    """The reader's own hint, or a written gloss that they kept. Nothing of a listed sense stays."""
    return replace(
        _with(word, Sense(word.lemma, word.pos, gloss), Explainer(None)),
        unusual=origin == "generated" and bool(word.id),
        origin=origin,
        hint=gloss * (origin == "own"),
    )
