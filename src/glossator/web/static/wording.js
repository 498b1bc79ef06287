import { native } from "./native.js";
import { api, make, scored, warning, written } from "./shared.js";

export const unlisted = () => make("span.badge.new", {}, "in no dictionary here");

// The hint comes first, then the translation, and then the dictionary's own words.
export function wording({ hint = "", translation = [] }, text) {
  const translated = translation.length > 0 && make("p.translation", {}, translation.join(", "));
  const lines = hint ? [make("p.gloss", {}, hint), translated, text && text !== hint && make("p.quiet.full", {}, text)] : [translated, text && make("p.gloss", {}, text)];
  return lines.filter(Boolean);
}

const explained = new Map();
const waiting = [];

async function askTogether() {
  const asked = waiting.splice(0);
  const found = await api("hints", { senses: asked.map(({ node }) => node.sense) }).catch(() => []);
  found.forEach((plain, at) => explained.set(asked[at].key, plain));
  for (const { node, key } of asked) if (explained.has(key)) explain(node);
}

function explain(node) {
  const key = JSON.stringify([native.code, ...node.sense]);
  node.replaceChildren(...wording(explained.get(key) ?? {}, node.words));
  if (node.sense[1] && !explained.has(key) && waiting.push({ node, key }) === 1) queueMicrotask(askTogether);
  return node;
}

// A stored sense has no translation, so its plain words are fetched by its id.
export const storedWording = (word, id, text) => explain(make("div.stored", { sense: [word, id], words: text }));
native.addEventListener("change", () => document.querySelectorAll(".stored").forEach(explain));

export function facts(gloss) {
  const badge = { dictionary: make("span.badge.dictionary", {}, gloss.source ?? "dictionary"), generated: written(gloss.source), own: make("span.badge", {}, "your own hint"),
    quoted: make("span.badge", {}, `quoted from ${gloss.source || "the text"}`) };
  const fields = Object.entries(gloss.fields).map(([name, value]) => ` · ${name}: ${value}`).join("");
  return [badge[gloss.origin], warning(gloss.label), gloss.origin === "dictionary" && ` ${gloss.lemma} ${gloss.pos}`, fields,
    gloss.because?.length > 0 && ` · because of ${gloss.because.join(", ")}`];
}

export const glossItem = (gloss, extra, words = wording(gloss, gloss.text)) =>
  scored(gloss.origin === "quoted" ? null : gloss.score, words, make("p.quiet", {}, facts(gloss), extra));
