import { quoted } from "./map.js";
import { searchView } from "./searches.js";
import { entryAddress, make, meter, percent, warning, written } from "./shared.js";
import { facts, storedWording, unlisted } from "./wording.js";

const heading = (word, facts, ...badges) =>
  make("h3", {}, make("a.headword", { href: entryAddress(word) }, word), make("span.quiet", {}, " ", facts.filter(Boolean).join(" · "), " "), ...badges);
const usedLike = (similar) => (similar.length ? `used like ${similar.join(", ")}` : "");
const about = (text) => make("p.quiet.about", {}, text);

function gapCard(gap) {
  return make("article.card.found", {},
    heading(gap.word, [gap.abbreviation, gap.kind, `about ${gap.count.toLocaleString()} sentences`, usedLike(gap.similar)], gap.kind === "new sense" ? make("span.badge", {}, "a guess") : unlisted()),
    gap.gloss && make("p.gloss", {}, gap.gloss.text, " ", facts(gap.gloss)[0]),
    gap.examples.map((use) => make("blockquote", {}, quoted(use))));
}

export const gapsView = (view, status) => searchView(view, status, "gaps", {
  ask: ({ kind, top }) => ({ kind, top: Number(top) }),
  fill: (boxes, { kind, top }) => ([boxes.kind.value, boxes.top.value] = [kind ?? "missing", top]),
  title: ({ kind, top }) => `The first ${top.toLocaleString()} ${kind === "missing" ? "missing words and phrases" : kind ? "new senses" : "of each kind"}`,
  draw: (found) => [
    about(found.sampled
      ? `Each new sense is a guess, and many are wrong, so read its sentences. They were sought in ${found.sampled.toLocaleString()} of ${found.sentences.toLocaleString()} sentences.`
      : "Words come first if they are common here and rare elsewhere. Each count is estimated from a sample."),
    ...found.words.map(gapCard)],
});

function shift(word, sense, corpora) {
  const side = Number(sense.shares[1] > sense.shares[0]);
  return make("div.shift", {},
    make("span.score.found", {}, sense.shares.map(percent).join(" → "), sense.shares.map(meter)),
    make("div.found", {},
      sense.definition ? storedWording(word, sense.ids[0], sense.hint || sense.definition) : make("p.gloss", {}, make("i.quiet", {}, usedLike(sense.similar) || "no gloss")),
      (sense.draft || sense.label) && make("p", {}, sense.draft && written(), warning(sense.label)),
      sense.examples[side].slice(0, 1).map((use) =>
        make("blockquote", {}, quoted({ ...use, source: corpora[side].endsWith(use.source) ? corpora[side] : `${corpora[side]}/${use.source}` })))));
}

function changes(found) {
  const { absent, corpora: [older, newer] } = found;
  return [
    absent.length > 0 && make("p.notice", {}, `Left out, because one corpus or both have no use of them: ${absent.join(", ")}.`),
    found.words.length > 0 && about(`Change runs from 0, for no more difference than chance would give, to 1, for no sense in common. Each sense has its share in ${older}, and then in ${newer}. The senses are a model's guesses, so read their sentences.`),
    ...found.words.map((own) => make("article.card", {},
      heading(own.word, [`change ${own.change.toFixed(2)}`, `${own.sampled.join(" and ")} uses`]), own.senses.map((sense) => shift(own.word, sense, found.corpora)))),
  ];
}

export const changeView = (view, status) => searchView(view, status, "change", {
  ask(fields) {
    const words = fields.words.split(/[,;]/).map((word) => word.trim()).filter(Boolean);
    return { words, top: words.length ? null : Number(fields.top) };
  },
  fill: (boxes, { words, top }) => ([boxes.words.value, boxes.top.value] = [words.join(", "), top ?? 20]),
  title: ({ words, top }) => words.join(", ") || `The ${(top ?? 20).toLocaleString()} that changed most`,
  draw: changes,
});
