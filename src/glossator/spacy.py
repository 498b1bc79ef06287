"""`nlp.add_pipe("glossator")`: senses on a spaCy document's tokens and spans."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from glossator.errors import GlossatorError
from glossator.tag.sources import sources_in_text
from glossator.tag.tagger import Tagger

KEY = "glossator"

# Plain dicts, which spaCy can serialise with a document.
for kind in (Token, Span):
    if not kind.has_extension("sense"):
        kind.set_extension("sense", default=None)


class Senses:
    def __init__(self, language: str, options: dict[str, Any]) -> None:
        self.language, self.options = language, options

    def __reduce__(self) -> tuple[type, tuple]:
        return Senses, (self.language, self.options)

    @cached_property
    def tagger(self) -> Tagger:
        own = self.options.get("model") or self.options.get("vectors") or self.language == "xx"
        tagger = Tagger(**self.options, language=None if own else self.language)
        if self.language not in (tagger.models.language, "xx"):
            raise GlossatorError(
                f"The pipeline is for '{self.language}', but glossator's model reads "
                f"'{tagger.models.language}'. Put a model or vectors in the component's config."
            )
        return tagger

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            sources = [list(sources_in_text(doc.text)) for doc in batch]
            found = self.tagger.tag_sources(source for own in sources for source in own)
            for doc, own in zip(batch, sources, strict=True):
                spans = []
                for sentence in islice(found, len(own)):
                    for word in sentence.words:
                        start, end = sentence.offset + word.start, sentence.offset + word.end
                        span = doc.char_span(start, end, word.id or "", alignment_mode="expand")
                        if span is not None:
                            sense = vars(word) | {"start": start, "end": end}
                            for part in (span, *span):
                                part._.sense = sense
                            spans.append(span)
                doc.spans[KEY] = spans
                yield doc


@Language.factory(
    KEY,
    default_config=dict.fromkeys(["dictionary", "encoder", "model", "vectors"]),
    assigns=["doc.spans", "span._.sense", "token._.sense"],
)
def make_senses(
    nlp: Language,
    name: str,
    dictionary: str | list[str] | None,
    encoder: str | None,
    model: str | None,
    vectors: str | None,
) -> Senses:
    options = {"dictionary": dictionary, "encoder": encoder, "model": model, "vectors": vectors}
    return Senses(nlp.lang or "xx", options)
