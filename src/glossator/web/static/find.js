import { addressed } from "./address.js";
import { api, asker, make, onSubmit, scored, warning } from "./shared.js";
import { unlisted, wording } from "./wording.js";

function words(found) {
  if (!found.words.length) return make("p.notice", {}, "No word passes the filters.");
  const items = found.words.map((own) =>
    scored(own.score, make("p.name", {}, make("b", {}, own.word), own.synonyms.map((other) => `, ${other}`), own.label && " ", warning(own.label)),
      own.gloss ? wording(own, own.gloss) : unlisted()));
  return make("ol.card.scored", {}, items);
}

export function findView(view) {
  const [ask, form] = [asker(view), view.querySelector("form")];
  const fieldsOf = () => Object.fromEntries(new FormData(form));
  // A phone's keyboard puts a space after a word, and only phrases would have that prefix.
  const find = (fields) => ask(api("find", { ...fields, prefix: fields.prefix.trim(), length: Number(fields.length) || null, top: 20 }), words);
  const [keep, onShow] = addressed(view, (fields) => {
    for (const box of form.querySelectorAll("[name]")) box.value = fields[box.name] ?? "";
    if (fields.description) find(fieldsOf());
    else ask();
  });
  onSubmit(form, (fields) => {
    keep(Object.fromEntries(Object.entries(fields).filter(([, value]) => value)));
    find(fields);
  });
  return onShow;
}
