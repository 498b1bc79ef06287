import { api, asker, make, onSubmit, scored, warning } from "./shared.js";

function words(found) {
  if (!found.words.length) return make("p.notice", {}, "No word passes the filters.");
  const items = found.words.map(({ word, score, gloss, id, synonyms, label }) =>
    scored(score, make("p.gloss", {}, make("b", {}, word), synonyms.map((other) => `, ${other}`), label && " ", warning(label)),
      gloss && make("p.quiet", {}, `${gloss} · ${id}`)));
  return make("ol.card.scored", {}, items);
}

export function findView(view) {
  const ask = asker(view);
  onSubmit(view.querySelector("form"), (fields) =>
    ask(api("find", { ...fields, length: Number(fields.length) || null, top: 20 }), words));
}
