"""`nlp.add_pipe("glossator")`: senses on a spaCy document's tokens and spans."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import cached_property
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch, raise_error

from glossator.errors import GlossatorError
from glossator.tag.sources import sources_in_text, tags_within
from glossator.tag.tagger import Tagger
from glossator.text.sentence import Sentence
from glossator.text.words import Tag

KEY = "glossator"

_NAME_TYPES = {"PERSON", "PER", "ORG", "GPE", "LOC", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART"}
ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]


def _sense_of(span: Span) -> dict[str, Any] | None:
    """Two words in one token have spans that differ only in their labels."""
    for sense in span[0]._.senses or () if len(span) else ():
        is_whole = (
            span.start_char <= sense["start"] and span[-1].idx < sense["end"] <= span.end_char
        )
        if is_whole and (span.label_ == sense["id"] or span not in span.doc.spans.get(KEY, ())):
            return sense
    return None


# Plain dicts, which spaCy can serialise with a document.
Token.set_extension("senses", default=None, force=True)
Token.set_extension("sense", default=None, force=True)
Span.set_extension("sense", getter=_sense_of, force=True)


class Senses:
    def __init__(self, language: str, options: dict[str, Any]) -> None:
        self.language, self.options = language, options
        self.error_handler: ErrorHandler = raise_error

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

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self.error_handler = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self.error_handler

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated([doc])[0]

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            try:
                yield from self._annotated(batch)
            except Exception as error:  # spaCy's contract: the handler decides
                if len(batch) > 1:  # so that one bad document does not take the others with it
                    yield from self.pipe(batch, 1)
                else:
                    self.error_handler(KEY, self, batch, error)

    def _annotated(self, docs: list[Doc]) -> list[Doc]:
        sources = [list(_sources(doc, str(number))) for number, doc in enumerate(docs)]
        found = self.tagger.tag_sources(source for own in sources for source in own)
        for doc, own in zip(docs, sources, strict=True):
            spans = []
            for token in doc:
                token._.senses, token._.sense = [], None
            for sentence in islice(found, len(own)):
                for word in sentence.words:
                    start, end = sentence.offset + word.start, sentence.offset + word.end
                    span = doc.char_span(start, end, word.id or "", alignment_mode="expand")
                    if span is not None:
                        sense = asdict(word) | {"start": start, "end": end}
                        for token in span:
                            token._.senses.append(sense)
                            token._.sense = token._.senses[0]
                        spans.append(span)
            doc.spans[KEY] = spans
        return docs


def _sources(doc: Doc, name: str) -> Iterator[Sentence]:
    """With the lemmas, parts of speech and entities that earlier components found."""
    tags = []
    for token in doc:
        is_name = token.ent_type_ in _NAME_TYPES and not token.is_lower
        pos = "PROPN" if is_name else token.pos_ or token.tag_
        if pos or token.lemma_:
            tags.append(Tag(token.idx, token.idx + len(token), token.lemma_, pos))
    for source in sources_in_text(doc.text):
        own = tags_within(tags, source.offset, source.offset + len(source.text))
        yield replace(source, document=name, tags=own)


@Language.factory(
    KEY,
    default_config=dict.fromkeys(["dictionary", "encoder", "model", "vectors"]),
    assigns=["doc.spans", "span._.sense", "token._.sense", "token._.senses"],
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
