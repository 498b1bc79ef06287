"""Tagged sentences rewritten to show what the corpora have too little of."""

from dataclasses import replace
from itertools import groupby

from encoder.tagged_text import CONTENT, Word

SMALL_WORDS = {"a", "an", "the", "of", "in", "on", "to", "for", "and", "or", "at", "by", "with"}
PARTICLES = {"up", "down", "out", "off", "away", "back"}
DETERMINERS = {"the", "a", "an", "his", "her", "their", "my", "our", "your", "its", "this", "some"}


def recased(words, chance, share):
    """A share of sentences are written as headings, chat or shouting are."""
    if chance.random() >= share:
        return words
    style = chance.choices(["lower", "title", "upper", "stress", "nouns"], [9, 3, 2, 3, 1])[0]

    def written(word):
        form = word.form
        if style in ("lower", "upper"):
            return getattr(form, style)()
        if style == "stress" and word.tag in CONTENT and chance.random() < 0.15:
            return form.upper()
        is_raised = (style == "title" and form not in SMALL_WORDS and word.space != "'") or (
            style == "nouns" and word.tag == "NOUN"
        )
        return form[:1].upper() + form[1:] if is_raised else form

    return [replace(word, form=written(word)) for word in words]


def _compact(words):
    """Each word with all the punctuation before it, and then the sentence's end."""
    found, space = [], ""
    for word in words:
        space += word.space
        if word.form:
            found.append(replace(word, space=space))
            space = ""
    return [*found, Word(space, "")]


def with_split_verb(words):
    """`turned down the offer` becomes `turned the offer down`. Empty if there is no such verb."""
    words = _compact(words)
    for at, (verb, particle, first) in enumerate(zip(words, words[1:], words[2:], strict=False)):
        is_phrase = verb.phrase == particle.phrase not in ("", "?") and first.phrase != verb.phrase
        if is_phrase and particle.form in PARTICLES and first.form in DETERMINERS:
            end = at + 3
            while words[end].space == " " and words[end].tag in ("ADJ", "NOUN", "PROPN"):
                end += 1
            if end > at + 3 and first.space == " " and words[end].form not in ("of", "s"):
                return [*words[: at + 1], *words[at + 2 : end], particle, *words[end:]]
    return []


def with_plain_names(words, common, chance):
    """Firms and places are often named in common words, as `Blue Door Movers` is."""
    found, changed = [], False
    for is_name, run in groupby(_compact(words), lambda w: w.tag == "PROPN" and w.form.istitle()):
        own = list(run)
        if is_name and (len(own) > 1 or found) and chance.random() < 0.7:
            own = own[: chance.choice([0, 1, 1, 2])] or [replace(own[0], form="")]
            more = chance.choices(common, k=chance.choice([1, 2, 2] if len(own) > 1 else [1, 2, 3]))
            own += [Word(" ", form.capitalize(), "PROPN", (), "?") for form in more]
            if not own[0].form:
                own[:2] = [replace(own[1], space=own[0].space)]
            changed = True
        found += own
    return found * changed


def with_bare_opening(words):
    """`The frost came` becomes `Frost came`, whose capital makes no name."""
    first, noun, *rest = [*_compact(words), Word("", "")]
    if first.form == "The" and noun.tag == "NOUN" and noun.form.islower() and noun.space == " ":
        return [replace(noun, space=first.space, form=noun.form.capitalize()), *rest]
    return []


def rewritten(sentences, chance):
    short = [own for own in sentences if 3 < sum(bool(word.form) for word in own) < 32]
    common = [w.form for own in short for w in own if w.tag in ("NOUN", "ADJ") and w.form.islower()]
    yield from filter(None, map(with_split_verb, sentences))
    yield from filter(None, (with_plain_names(own, common, chance) for own in short[::2]))
    yield from filter(None, map(with_bare_opening, short))
