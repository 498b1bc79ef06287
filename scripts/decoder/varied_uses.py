"""More contexts for the decoder than english_meanings.txt has sentences."""

from collections import defaultdict
from functools import cache

import numpy as np

from glossator.text.tokens import WORD

FUNCTION_WORDS, ORDINARY_WORDS, NEIGHBOURS = 150, 25_000, 8


def marked(use):
    before, after = (side.replace("*", "") for side in (use.before, use.after))
    return f"{before}*{use.target}*{after}"


class Variations:
    """New contexts for a meaning: its cues, put into its own sentences or another word's."""

    def __init__(self, meanings, vectors, chance):
        self.vectors, self.chance = vectors, chance
        self.ordinary = vectors.centred("word", np.arange(min(ORDINARY_WORDS, len(vectors))))
        self.neighbours = cache(self._neighbours)
        self.frames = defaultdict(list)
        for meaning in meanings:
            for use in meaning.uses:
                self.frames[self._shape(meaning, use)].append(use)

    @staticmethod
    def _shape(meaning, use):
        form = use.target.lower()
        return meaning.entry.pos, form[-1] * (form != meaning.entry.word)

    def _is_content(self, word):
        return self.vectors.index.get(word.lower(), 0) >= FUNCTION_WORDS

    def _neighbours(self, word):
        own = self.vectors.centred("word", np.array([self.vectors.index[word]]))[0]
        nearest = np.argpartition(-(self.ordinary @ own), NEIGHBOURS)[:NEIGHBOURS]
        return [self.vectors.words[row] for row in sorted(nearest)]

    def one(self, meaning, cued=True):
        chance, use = self.chance, self.chance.choice(meaning.uses)
        own = cued and chance.random() < 0.45
        frame = use if own else chance.choice(self.frames[self._shape(meaning, use)])
        words = [*WORD.findall(frame.before), f"*{use.target}*", *WORD.findall(frame.after)]
        places = [at for at, word in enumerate(words) if self._is_content(word)]
        cues = [cue for cue in meaning.cues if cue in self.vectors.index]
        count = min(chance.randint(1, 2) + (not own), len(cues)) if cued else 0
        for cue in chance.sample(cues, count):
            word = chance.choice(self.neighbours(cue)) if chance.random() < 0.3 else cue
            if places:
                words[places.pop(chance.randrange(len(places)))] = word
            else:
                words.append(word)
        return " ".join(words)

    def several(self, meaning, count):
        """A fifth are its sentences as written."""
        return [
            marked(meaning.uses[n % len(meaning.uses)]) if n < count / 5 else self.one(meaning)
            for n in range(count)
        ]
