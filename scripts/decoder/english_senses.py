"""Chooses and tidies the senses that the bundled model learns."""

import re
import zlib
from collections import Counter, defaultdict
from dataclasses import replace

from building import entries_of

from glossator.text.target import Use, headword_of
from glossator.text.tokens import tokenize

FULL_WEIGHT_RANK = 3500  # rarer words weigh less, so that common ones are learned outright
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
    r"|^(\([^)]*\) )?(short for|see|a surname|an? \w* ?given name)\b",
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


class English:
    """`main` has one dictionary's senses for each word, and `more` the other's.

    WordNet comes first: its glosses are short, and its weights say which senses are common.
    Wiktionary gives the function words and the words that WordNet lacks.
    """

    def __init__(self, vectors, wordnet_path, wiktionary_path):
        wordnet, wiktionary = defaultdict(list), defaultdict(list)
        for entry in filter(usable, entries_of(wordnet_path)):
            wordnet[entry.word.lower()].append(entry)
        for entry in filter(usable, entries_of(wiktionary_path)):
            if entry.word.islower() and not CROSS_REFERENCE.search(entry.gloss):
                gloss = re.sub(r"^(\([^)]*\)\s*)+", "", entry.gloss)
                wiktionary[entry.word].append(replace(entry, gloss=gloss[0].lower() + gloss[1:]))
        self.main = {word: found[:3] for word, found in wiktionary.items()}
        for word, found in wordnet.items():
            grammatical = [e for e in wiktionary.get(word, ()) if e.pos in FUNCTION_CLASSES]
            if grammatical and sum(entry.weight - 1 for entry in found) < 30:
                self.main[word] = grammatical[:1]
            else:
                self.main[word] = [entry for entry in found if entry.word.islower()] or found[:1]
        self.more = {
            w: [e for e in wiktionary.get(w, ()) if e not in self.main[w]] for w in self.main
        }
        self.headwords = {w: headword_of(Use("", w, ""), "en", vectors) for w in vectors.words}
        self.counts, self.weights, self.held_out = self._weigh(vectors)

    def _weigh(self, vectors):
        counts, homely = Counter(), Counter()
        for form, count in zip(vectors.words, vectors.counts.tolist(), strict=True):
            if (word := self.headwords[form]) in self.main:
                # Names are many and would crowd out ordinary words.
                counts[word] += count if self.main[word][0].word.islower() else count / 30
        # Wikipedia has little to say of spoons and sneezes; dictionaries' examples do.
        for word in self.main:
            for entry in self.main[word] + self.more[word]:
                homely.update(self.headwords.get(token) for token in tokenize(entry.example))
        scale = counts.total() / homely.total()
        order = sorted(counts, key=lambda word: -counts[word] - scale * homely[word])
        weights = dict.fromkeys(self.main, 0.003)
        weights |= {w: min(FULL_WEIGHT_RANK / rank, 1) ** 2 for rank, w in enumerate(order, 1)}
        for form, word in self.headwords.items():  # `building` is looked up as `build`
            if form != word and form in self.main and self.main[form][0].word.islower():
                weights[form] = max(weights[form], min(vectors.counts[vectors.find(form)] / 5e3, 1))
        rare = [word for word, _ in counts.most_common()[10_700:28_500]]
        rare += [word for word in self.main if word not in vectors]
        held_out = {w for w in rare if weights[w] < 0.1 and zlib.crc32(w.encode()) % 100 == 0}
        return counts, weights, held_out
