"""Ranks what a dictionary lacks."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from glossator.dictionary.sources import dictionary_advice
from glossator.entry import illustration
from glossator.entry.draft import CitedUse
from glossator.entry.drafter import Drafter
from glossator.entry.sampling import cited
from glossator.errors import GlossatorError
from glossator.files.opening import Paths
from glossator.gaps.missing import MissingTerms
from glossator.gaps.new_senses import new_senses
from glossator.progress import Progress, silent
from glossator.reading.glosses import Gloss

KINDS = "missing", "new sense"
SENTENCES, MOST_SENTENCES, MOST_TOP = 8000, 1_000_000, 1000


@dataclass(frozen=True)
class Gap:
    """`count` is of sentences. `similar` has words that are used as the new sense is.

    `gloss` is the text's own definition, or else is written, if there is a writer.
    """

    word: str
    kind: Literal["missing", "new sense"]
    count: int
    examples: list[CitedUse]
    similar: list[str] = field(default_factory=list)
    gloss: Gloss | None = None
    abbreviation: str = ""


@dataclass(frozen=True)
class Gaps:
    """New senses were sought in `sampled` of the corpus's `sentences`."""

    sentences: int
    sampled: int
    words: list[Gap]


def find_gaps(
    corpus: Paths | Drafter,
    *,
    top: int = 20,
    kind: str | None = None,
    sample: int = SENTENCES,
    min_count: int = 3,
    progress: Progress = silent,
    **options: Any,
) -> Gaps:
    """The first `top` of each kind, missing words first. `options` are `Drafter`'s."""
    kinds = [kind.lower().replace("-", " ").replace("_", " ")] if kind else KINDS
    if kinds[0] not in KINDS:
        raise GlossatorError(f"There is no kind '{kind}'. Choose missing or new-sense.")
    if not (1 <= top <= MOST_TOP and 1 <= sample <= MOST_SENTENCES and 1 <= min_count < 1e9):
        raise GlossatorError(
            f"--top must be from 1 to {MOST_TOP:,}, --sample from 1 to {MOST_SENTENCES:,}, "
            "and --min-count 1 or more."
        )
    drafter = (
        corpus if isinstance(corpus, Drafter) else Drafter(corpus, progress=progress, **options)
    )
    if not drafter.dictionary:
        advice = dictionary_advice(drafter.models.language)
        raise GlossatorError(f"Gaps are a dictionary's. {advice}")
    describer, size, words = drafter.describer, len(drafter.concordance), []
    uses = []
    if "missing" in kinds:
        for own in MissingTerms(drafter, min_count).first(top, progress):
            examples = illustration.examples([*map(cited, own.citations)], describer.frequency)
            quoted = Gloss.quoting(own.quotation, own.word, own.pos) if own.quotation else None
            words.append(Gap(own.word, "missing", own.count, examples, [], quoted, own.short))
            uses.append((own.word, [citation.use for citation in own.citations]))
    if "new sense" in kinds:
        found = new_senses(drafter, top, sample, min_count, progress)
        for new in sorted(found, key=lambda own: -own.score)[:top]:
            examples = illustration.examples(new.sense.uses, describer.frequency)
            uses.append((new.word, [use.use(new.word) for use in new.sense.uses]))
            (found_in,) = describer.quotations(new.word, [new.sense])
            quoted = Gloss.quoting(found_in[0], new.word, "") if found_in else None
            similar = describer.similar(uses[-1][1])
            words.append(Gap(new.word, "new sense", new.count, examples, similar, quoted))
    # Only a language model's gloss is good enough to offer.
    writing = drafter.models.writing if drafter.models.language_model else None
    wanted = [at for at, gap in enumerate(words) if not gap.gloss]
    drafts = writing.drafts(drafter.reader, [uses[at] for at in wanted]) if writing else ()
    for done, gloss in enumerate(drafts):
        words[wanted[done]] = replace(words[wanted[done]], gloss=gloss)
        progress("Writing glosses", done + 1, len(wanted))
    return Gaps(size, min(sample, size) * ("new sense" in kinds), words)
