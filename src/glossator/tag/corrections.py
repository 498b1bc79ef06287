"""A tagged word as its reader corrected it."""

from dataclasses import replace

from glossator.dictionary.hints import Explainer
from glossator.dictionary.lookup import readings_of
from glossator.dictionary.offence import label_of
from glossator.errors import GlossatorError
from glossator.tag.words import TaggedWord


def with_sense(word: TaggedWord, sense_id: str, explainer: Explainer) -> TaggedWord:
    """The sense may be another lemma's, as `left` has."""
    dictionary = explainer.dictionary
    assert dictionary
    forms = word.lemma, word.text
    lemmas = (
        own for form in forms for own, _ in readings_of(form, dictionary, dictionary.language)
    )
    if not (
        sense := next(filter(None, (explainer.sense_named(own, sense_id) for own in lemmas)), None)
    ):
        raise GlossatorError(f"'{word.text}' has no sense '{sense_id}'.")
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
