"""From a word's uses in a corpus to a draft entry, and from one draft to the next."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from glossator.corpus.concordance import Concordance, check_headword
from glossator.dictionary.formats.headings import Columns
from glossator.dictionary.formats.word_list import read_words
from glossator.dictionary.offence import label_of
from glossator.dictionary.sources import DictionaryLike
from glossator.dictionary.types import ReadOptions
from glossator.entry import editing, regrouping
from glossator.entry.describing import Describer, Unnamed, in_order
from glossator.entry.draft import CitedUse, DraftEntry, DraftSense
from glossator.entry.exports import credited
from glossator.entry.sampling import Read, Sampler, citation_of
from glossator.entry.sorting import Sorter
from glossator.entry.use_vectors import use_vectors
from glossator.errors import GlossatorError, some_of, warn
from glossator.files.opening import PathLike, Paths, paths_of
from glossator.models import Models
from glossator.progress import Progress, silent
from glossator.text.keys import key_of
from glossator.text.labels import part_of_speech
from glossator.vectors.exchange import VectorsLike

SAMPLE, MOST_SAMPLE, MOST_SENSES, MOST_EDITED_SENSES = 300, 2000, 20, 200
_BACKGROUND = 600


def _check_count(senses: int | None) -> None:
    if senses is not None and not 1 <= senses <= MOST_SENSES:
        raise GlossatorError(f"--senses must be from 1 to {MOST_SENSES}.")


def check_sample(sample: int) -> None:
    if not 1 <= sample <= MOST_SAMPLE:
        raise GlossatorError(f"--sample must be from 1 to {MOST_SAMPLE:,}.")


class Drafter:
    """A corpus, indexed on first use. With `vectors` and no model, no glosses are generated."""

    def __init__(
        self,
        corpus: Paths,
        model: Paths | Models | None = None,
        *,
        dictionary: DictionaryLike = None,
        vectors: VectorsLike = None,
        encoder: PathLike | None = None,
        language: str | None = None,
        writer: str | None = None,
        encoding: str = "utf-8",
        dictionary_encoding: str | None = None,
        columns: Columns | None = None,
        text_field: str | None = None,
        progress: Progress = silent,
    ) -> None:
        if not isinstance(model, Models):
            model = Models(model, vectors, encoder, language, writer)
        how = ReadOptions(
            dictionary_encoding or encoding, columns or {}, progress=progress, terms_suffice=True
        )
        self.models, self.dictionary = model, model.dictionary(dictionary, how)
        self.concordance = Concordance(
            paths_of(corpus), model.language, encoding, progress, text_field
        )
        if not (background := self.concordance.background(_BACKGROUND)):
            raise GlossatorError("The corpus holds no words.")
        sentences = [citation.use.sentence for citation in background]
        model.check_language_of(sentences)
        model.check_coverage_of(sentences)
        self.reader = model.reader(self.dictionary)
        self.sampler = Sampler(model, self.reader)
        self.sorter = Sorter(self.reader, use_vectors(model.encoder, background))
        self.describer = Describer(self.sampler, self.concordance)

    def entry(self, word: str, *, senses: int | None = None, sample: int = SAMPLE) -> DraftEntry:
        """`senses` sets their number. `sample` is how many of the word's sentences are grouped."""
        return self.entries([word], senses=senses, sample=sample)[0]

    def entries(
        self,
        words: Iterable[str] | Path,
        *,
        senses: int | None = None,
        sample: int = SAMPLE,
        encoding: str = "utf-8",
        progress: Progress = silent,
    ) -> list[DraftEntry]:
        """Of a list, or of the file at a `Path`. Words that the corpus lacks are left out."""
        asked = self.headwords(words, encoding)
        _check_count(senses)
        check_sample(sample)
        drafts = []
        for word in asked:
            drawn = self.sampler.draw(word, self.concordance, sample)
            entry = DraftEntry(word, self.models.tag, drawn.sentences, 0, [], [], drawn.apart)
            drafts.append(self.describer.finished(entry, self._senses(word, drawn.reads, senses)))
            progress("Drafting entries", len(drafts), len(asked))
        if absent := [f"'{draft.word}'" for draft in drafts if not draft.senses]:
            message = f"The corpus has no use of {some_of(absent, 20)}."
            if len(absent) == len(drafts):
                raise GlossatorError(message)
            warn(message)
        return [credited(draft, self.dictionary) for draft in drafts if draft.senses]

    def headwords(self, words: Iterable[str] | Path, encoding: str = "utf-8") -> list[str]:
        """Checked, and each once."""
        if isinstance(words, str):
            raise GlossatorError("Give a list of words or a Path, not one string.")
        if isinstance(words, Path):
            how = self.dictionary.how if self.dictionary else ReadOptions()
            paths = map(Path.resolve, self.dictionary.paths if self.dictionary else ())
            words = read_words(
                words, how.encoding if words.resolve() in paths else encoding, how.columns
            )
        asked: dict[str, str] = {}
        for word in map(self.sampler.headword, [check_headword(word) for word in words]):
            asked.setdefault(key_of(word), word)
        return list(asked.values())

    def _senses(self, word: str, reads: Sequence[Read], count: int | None) -> list[DraftSense]:
        if not reads:
            return []
        found = self.sorter.sort(reads, [c.sense for c in self.sampler.senses(word)], count)
        return self.describer.senses(word, in_order(reads, found))

    def _read(self, word: str, uses: Iterable[CitedUse]) -> list[Read]:
        return self.sampler.read([citation_of(use, word) for use in uses])

    def regroup(self, entry: DraftEntry, senses: int | None = None) -> DraftEntry:
        """From the corpus as it now is, with this many senses or as many as it finds.

        A wording follows its uses, and what was merged, split or moved stays so.
        """
        _check_count(senses)
        word, gone = entry.word, [own for own in entry.apart if own.kind == "deleted"]
        drawn = self.sampler.draw(
            word, self.concordance, min(max(entry.sampled, SAMPLE), MOST_SAMPLE)
        )
        reads = {(r.citation.use.sentence, r.citation.use.span[0]): r for r in drawn.reads}
        cited = [use for sense in regrouping.edited(entry) for use in sense.uses]
        aside = {use.spot for own in gone for use in own.uses}
        kept = [read for spot, read in reads.items() if spot not in aside]
        kept += self._read(word, editing.without(cited, reads))
        fresh = regrouping.with_edits(entry, self._senses(word, kept, senses))
        entry = replace(entry, sentences=max(drawn.sentences, len(kept)), apart=drawn.apart + gone)
        return credited(self.describer.finished(entry, fresh), self.dictionary)

    def reword(self, entry: DraftEntry, sense: int, definition: str) -> DraftEntry:
        changed = editing.reworded(editing.numbered(entry, sense), definition)
        return replace(entry, senses=editing.with_sense(entry, changed))

    def set_pos(self, entry: DraftEntry, sense: int, pos: str) -> DraftEntry:
        """The part of speech then stays through every other edit. An empty one means none."""
        changed = editing.with_pos(editing.numbered(entry, sense), pos)
        return replace(entry, senses=editing.with_sense(entry, changed))

    def adopt(
        self, entry: DraftEntry, sense: int, gloss: str, replacing: bool = False
    ) -> DraftEntry:
        """Takes a candidate gloss. It is put in place of your own wording only if `replacing`."""
        changed = editing.adopted(entry, sense, gloss, replacing)
        return self.describer.finished(entry, editing.with_sense(entry, changed))

    def merge(self, entry: DraftEntry, senses: Sequence[int]) -> DraftEntry:
        """With the senses of these numbers as one. Reworded definitions are joined."""
        return self.describer.finished(entry, editing.merged(entry, senses))

    def move(
        self, entry: DraftEntry, uses: Iterable[CitedUse | editing.Spot], sense: int
    ) -> DraftEntry:
        """Each use is one of the entry's, or the `sentence` and `start` of one."""
        spots = {use.spot if isinstance(use, CitedUse) else use for use in uses}
        changed = editing.moved(entry, spots, sense)
        return self.describer.finished(replace(changed, senses=entry.senses), changed.senses)

    def delete(self, entry: DraftEntry, sense: int) -> DraftEntry:
        changed = editing.deleted(entry, sense)
        return self.describer.finished(changed, changed.senses)

    def add(
        self, entry: DraftEntry, definition: str = "", *, pos: str = "", id: str | None = None
    ) -> DraftEntry:
        """A sense with no uses yet: your own, or the one of `entry.unseen` that has this `id`."""
        if len(entry.senses) >= MOST_EDITED_SENSES:
            raise GlossatorError(f"An entry has at most {MOST_EDITED_SENSES} senses.")
        key, listed = editing.new_key(), False if self.dictionary else None
        sense = DraftSense(0, 0, "", True, part_of_speech(pos), listed, [], [], [], [], [], key=key)
        if id:
            if not (own := next((own for own in entry.unseen if own.id == id), None)):
                raise GlossatorError(f"'{id}' is not among the senses that the corpus never shows.")
            definition = definition or own.gloss
            sense = replace(
                sense, pos=own.pos, in_dictionary=True, id=id, ids=[id], label=own.label
            )
        return self.describer.finished(entry, [*entry.senses, editing.reworded(sense, definition)])

    def split(self, entry: DraftEntry, sense: int) -> DraftEntry:
        """A merged sense comes apart into what was merged. Any other is split in two."""
        whole = editing.numbered(entry, sense)
        if whole.parts:
            halves = editing.unmerged(whole)
        elif len(whole.uses) < 2:
            raise GlossatorError(f"Sense {sense} has too few uses to split.")
        else:
            whole, leaving = self._halved(entry, whole)
            (part,) = self.describer.senses(entry.word, [leaving], entry.senses)
            halves = [editing.remainder(whole, part), replace(part, key=editing.new_key())]
        senses = [*entry.senses[: sense - 1], *halves, *entry.senses[sense:]]
        return credited(self.describer.finished(entry, senses), self.dictionary)

    def _halved(self, entry: DraftEntry, whole: DraftSense) -> tuple[DraftSense, Unnamed]:
        """The sense with the id that it keeps, and the half of it that becomes a new sense."""
        others = {name for own in entry.senses if own is not whole for name in own.ids}
        free = [c.sense for c in self.sampler.senses(entry.word) if c.sense.id not in others]

        groups = self.sorter.sort(self._read(entry.word, whole.uses), free, 2).groups
        uses = editing.placed(whole.uses)
        halves = [Unnamed([uses[row] for row in sorted(group.rows)], group) for group in groups]

        def claim(half: Unnamed) -> tuple[int, int]:
            if whole.reworded:
                return len(editing.written_among(whole, half.uses)), len(half.uses)
            return bool(whole.id) and whole.id in [s.id for s in half.group.senses], len(half.uses)

        leaves, stays = sorted(halves, key=claim)
        kept = next((own for own in stays.group.senses if own.id in whole.ids), None)
        if kept and whole.reworded and not editing.written_among(whole, leaves.uses):
            # A stored merge may have no parts, and the id of the half that now leaves.
            whole = replace(whole, id=kept.id, fields=dict(kept.fields), label=label_of(kept))
        senses = [own for own in leaves.group.senses if own.id != whole.id]
        return whole, replace(leaves, group=replace(leaves.group, senses=senses))
