"""Words from a description: a reverse dictionary."""

from dataclasses import dataclass, field

import numpy as np

from glossator.arrays import unit
from glossator.dictionary.formats.headings import Columns
from glossator.dictionary.hints import Explainer, native_language
from glossator.dictionary.offence import asks_for_offence, with_twins_marked
from glossator.dictionary.sources import DictionaryLike, dictionary_advice
from glossator.dictionary.types import ReadOptions, Sense
from glossator.errors import GlossatorError
from glossator.files.opening import PathLike
from glossator.find.search import Filters, Search, by_word
from glossator.models import Models
from glossator.progress import Progress, silent
from glossator.text.function_words import function_words
from glossator.text.labels import part_of_speech
from glossator.text.lemmas import english_readings
from glossator.text.target import check_text
from glossator.text.tokens import WORD, normalise, tokenize, tokenize_often
from glossator.vectors.exchange import VectorsLike

MOST_WORDS = 500
# For a user's own vectors. The bundled guesser brings weights that were fitted for it.
USUAL_WEIGHTS = {
    "find.guess": 1.0,
    "find.unguessed": -2.0,
    "find.listed": 0.0,
    "find.near": 10.0,  # how far the gloss's cosine with the description passes `_NEAR`
    "find.close": 10.0,
    "find.overlap": 3.0,  # the share of the description's words that the gloss has
    "find.same": 2.0,  # that times the share of the gloss's words that the description has
    "find.common": 0.0,  # the logarithm of the word's frequency
    "find.share": 0.2,
    "find.place": 0.3,
    "find.used": 0.0,  # the description holds the word
    "find.kin": 0.0,  # or one that it begins with, as `leader` does with `leads`
    "find.phrase": 0.0,
    "find.name": -1.0,
    "find.glossary": 20.0,  # `near`, for a sense of a small dictionary
    "find.fallback": -2.0,  # it is Wiktionary's, beside a WordNet
    "find.old": 1.0,  # the logarithm of such a sense's weight
}
_NEAR, _CLOSE, _STEM, _FEWEST_WORDS = 0.35, 0.55, 5, 30
_LEADING, _ASKED_FOR, _RARE = 5, 5.0, 1e-6


@dataclass(frozen=True)
class FoundWord:
    """`gloss` is the sense that matched, and `synonyms` are the other words that have it.

    `label` is how the dictionary marks it as offensive, if it does.
    """

    word: str
    score: float
    gloss: str | None
    id: str | None = None
    source: str | None = None
    pos: str = ""
    synonyms: list[str] = field(default_factory=list)
    label: str = ""
    hint: str = ""
    translation: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Found:
    description: str
    words: list[FoundWord]


class Finder:
    """Safe to share among threads. With `vectors` and no model, it averages the words."""

    def __init__(
        self,
        model: PathLike | Models | None = None,
        *,
        dictionary: DictionaryLike = None,
        vectors: VectorsLike = None,
        encoder: PathLike | None = None,
        language: str | None = None,
        native: str | None = None,
        encoding: str = "utf-8",
        columns: Columns | None = None,
        progress: Progress = silent,
    ) -> None:
        self.models = (
            model if isinstance(model, Models) else Models(model, vectors, encoder, language)
        )
        how = ReadOptions(encoding, columns or {}, progress=progress)
        self.dictionary = self.models.dictionary(dictionary, how)
        self._explainer = Explainer(self.dictionary, native_language(native, self.models.language))
        self.search = Search(self.models, self.dictionary, progress)

    def index(self) -> int:
        """Encodes every sense now, so that no later answer waits for one. Counts them."""
        if not self.dictionary:
            advice = dictionary_advice(self.models.language)
            raise GlossatorError(f"There is no dictionary to index. {advice}")
        self.search.matching("index", Filters(), 1)
        return self.search.encode_all()

    def _filters(self, pos: str | None, prefix: str | None, length: int | None) -> Filters:
        if length is not None and not 1 <= length <= 1000:
            raise GlossatorError("--length must be from 1 to 1,000.")
        check_text(prefix or "", "prefix")
        label, known = part_of_speech(pos or ""), set(self.models.static.classes) - {""}
        known |= self.dictionary.parts_of_speech if self.dictionary else set()
        if label and label not in known:
            raise GlossatorError(
                f"There is no part of speech '{pos}'. "
                + (f"Choose from: {', '.join(sorted(known))}." if known else "Leave --pos out.")
            )
        return Filters(label, normalise(prefix or "").lstrip(), length)

    def evidence(
        self, description: str, filters: Filters, most: int = _FEWEST_WORDS
    ) -> dict[Sense, dict[str, float]]:
        """For each sense that is worth a look, by the names of USUAL_WEIGHTS."""
        models, search = self.models, self.search
        scores = models.guesser.described(description) if models.guesser else None
        asked = unit(models.encoder.senses([Sense("", "", description)])[0])
        if scores is None and not models.encoder.reads(description):
            raise GlossatorError(
                'No word of the description has a vector. Give one like "a young dog", '
                "in the model's language."
            )
        guesses = search.guesses(scores)
        senses = search.guessed(guesses, filters, most) + search.nearest(asked, filters, most)
        senses += search.matching(description, filters, most) + search.spelled(filters, 5 * most)
        senses = list(dict.fromkeys(senses))
        # A sense fits as well as the better of its gloss and its hint.
        hinted = {
            s: Sense(s.meaning.word, s.pos, s.meaning.hint, s.id) for s in senses if s.meaning
        }
        listed = [sense for sense in (*senses, *hinted.values()) if sense.gloss]
        table = unit(models.encoder.senses(listed)) if listed else np.zeros((0, len(asked)))
        fits = dict(zip(listed, (table @ asked).tolist(), strict=True))
        grammar, vectors = function_words(models.language), models.vectors
        words = set(tokenize(description)) - grammar
        used = words | {lemma for word in words for lemma, _ in english_readings(word)}
        stems = {word[:_STEM] for word in words}

        def row(sense: Sense) -> dict[str, float]:
            best = max(sense, hinted.get(sense, sense), key=lambda own: fits.get(own, 0.0))
            word, fit = normalise(sense.word), fits.get(best, 0.0)
            own = {token[:_STEM] for token in tokenize_often(best.gloss) if token not in grammar}
            overlap = len(stems & own) / (len(stems) + 1)
            return {
                "find.guess": guesses.of(word),
                "find.unguessed": word not in search.rows,
                "find.listed": bool(sense.gloss),
                "find.near": max(fit - _NEAR, 0),
                "find.close": max(fit - _CLOSE, 0),
                "find.overlap": overlap,
                "find.same": overlap * len(stems & own) / max(len(own), 1),
                "find.common": np.log(vectors.frequencies[vectors.find(word)] / _RARE),
                "find.share": search.share(sense),
                "find.place": -np.log(sense.place),
                "find.used": set(tokenize_often(word)) <= used,
                "find.kin": any(len(own) > 2 and word.startswith(own) for own in used),
                "find.phrase": " " in word,
                "find.name": sense.is_name,
                "find.glossary": max(fit - _NEAR, 0) * search.smallness(sense),
                "find.fallback": sense.fallback,
                "find.old": np.log(min(sense.weight, 1)) * sense.fallback,
            }

        return {sense: row(sense) for sense in senses}

    def find(
        self,
        description: str,
        *,
        pos: str | None = None,
        prefix: str | None = None,
        length: int | None = None,
        top: int = 10,
        offensive: bool = False,
    ) -> Found:
        """Offensive senses come last, unless `offensive` or the description asks for them."""
        check_text(description, "description")
        if not WORD.search(description):
            raise GlossatorError('The description holds no word. Give one like "a young dog".')
        if not 1 <= top <= MOST_WORDS:
            raise GlossatorError(f"--top must be from 1 to {MOST_WORDS}.")
        if not (self.models.guesser or self.dictionary):
            raise GlossatorError(
                "In this language, finding a word needs a dictionary. "
                + dictionary_advice(self.models.language)
            )
        self.models.check_language_of([description])
        filters = self._filters(pos, prefix, length)
        if not (evidence := self.evidence(description, filters, max(2 * top, _FEWEST_WORDS))):
            return Found(description, [])
        scores = self.search.scores(list(evidence.values()), USUAL_WEIGHTS)
        scored = dict(zip(with_twins_marked(list(evidence)), scores.tolist(), strict=True))
        if (asked := asks_for_offence(description)) or offensive:
            lifts = {sense: _ASKED_FOR * asked * bool(self.search.label(sense)) for sense in scored}
            ranked = by_word({sense: score + lifts[sense] for sense, score in scored.items()})
        else:
            ranked = by_word(
                {sense: s for sense, s in scored.items() if not self.search.label(sense)}
            )
            if len(ranked) >= _LEADING:  # or else they would be among the first all the same
                ranked |= {s: min(ranked.values()) for s in by_word(scored) if s not in ranked}
        return Found(description, _grouped(ranked, self.search, self._explainer, top))


def _grouped(
    ranked: dict[Sense, float], search: Search, explainer: Explainer, top: int
) -> list[FoundWord]:
    """A row for each meaning, under its likeliest word. No word heads two rows."""
    rows: dict[object, list[Sense]] = {}
    heads: set[str] = set()
    for sense in ranked:
        meaning = (sense.gloss, sense.pos, search.label(sense)) if sense.gloss else sense.word
        if meaning in rows:
            rows[meaning].append(sense)
        elif normalise(sense.word) not in heads:
            rows[meaning] = [sense]
            heads.add(normalise(sense.word))
    whole = np.logaddexp.reduce([ranked[own[0]] for own in rows.values()])
    found = []
    for best, *others in list(rows.values())[:top]:
        names = dict.fromkeys(sense.word for sense in others if sense.word != best.word)
        facts = best.gloss or None, best.id, best.source, best.pos, list(names), search.label(best)
        score, plain = float(np.exp(ranked[best] - whole)), explainer.of(best)
        found.append(FoundWord(best.word, score, *facts, plain.hint, list(plain.translation)))
    return found
