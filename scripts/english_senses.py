"""Chooses and tidies the senses that the bundled model learns."""

import re
from collections import defaultdict
from dataclasses import replace

import glossator

FUNCTION_CLASSES = {"article", "conjunction", "determiner", "preposition", "pronoun"}
CLASSES = {"noun", "verb", "adjective", "adverb", *FUNCTION_CLASSES}
UNWANTED_LABEL = re.compile(
    r"\([^)]*\b(obsolete|archaic|dated|rare|dialect\w*|slang|offensive|vulgar|derogatory"
    r"|pejorative|slurs?|obscen\w+|disparag\w+)\b",
    re.IGNORECASE,
)
INSULT = re.compile(
    r"\b(offensive|derogatory|disparaging|obscene|vulgar|pejorative|insulting)( \w+){0,2}"
    r" (terms?|names?|words?|slang|reference)\b|\bethnic slur|\bused (offensively|disparagingly)",
    re.IGNORECASE,
)
CROSS_REFERENCE = re.compile(
    r"\b(plural|participle|tense|past|form|spelling|synonym|abbreviation|initialism|acronym"
    r"|clipping|ellipsis|contraction|comparative|superlative|indicative|gerund) of\b"
    r"|^(short for|see|a surname|an? \w* ?given name)\b",
    re.IGNORECASE,
)


def shortened(gloss):
    """The first clause, without labels or asides: a small decoder has room for no more."""
    gloss = re.sub(r"^(\([^)]*\)\s*)+", "", gloss).rstrip(". :")
    clauses = re.split(r"\s*;\s*(?![^(]*\))|\.\s+(?=[A-Z])", gloss)
    gloss = "; ".join(clauses[: 1 if len(clauses[0].split()) > 2 else 2])
    bare = re.sub(r"\s*\([^)]*\)", "", gloss)
    return bare if len(bare.split()) >= 4 else gloss


def usable(entry):
    unwanted = UNWANTED_LABEL.search(entry.gloss) or INSULT.search(entry.gloss)
    is_word = re.fullmatch(r"[A-Za-z]{2,}([ -][a-z]+)?", entry.word)
    return is_word and entry.pos in CLASSES and not unwanted and shortened(entry.gloss)


def senses_by_word(wordnet_path, wiktionary_path):
    """One dictionary for each word, so that no sense has two glosses to learn.

    WordNet comes first: its glosses are short, and its weights say which senses are common.
    Wiktionary gives the function words and the words that WordNet lacks.
    """
    wordnet, wiktionary = defaultdict(list), defaultdict(list)
    for entry in filter(usable, glossator.read_dictionary(wordnet_path)):
        wordnet[entry.word.lower()].append(entry)
    for entry in filter(usable, glossator.read_dictionary(wiktionary_path)):
        if entry.word.islower() and not CROSS_REFERENCE.search(entry.gloss):
            gloss = re.sub(r"^(\([^)]*\)\s*)+", "", entry.gloss)
            wiktionary[entry.word].append(replace(entry, gloss=gloss[0].lower() + gloss[1:]))
    senses = {word: found[:3] for word, found in wiktionary.items()}
    for word, found in wordnet.items():
        grammatical = [e for e in wiktionary.get(word, ()) if e.pos in FUNCTION_CLASSES]
        if grammatical and sum(entry.weight - 1 for entry in found) < 30:
            senses[word] = grammatical[:1]
        else:
            senses[word] = [entry for entry in found if entry.word.islower()] or found[:1]
    return senses
