import { quoted } from "./map.js";
import { api, asker, entryAddress, make, onSubmit, percent, warning } from "./shared.js";

const heading = (word, ...facts) => make("h3", {}, make("a.headword", { href: entryAddress(word) }, word), make("span.quiet", {}, " ", ...facts));
const quotes = (uses) => uses.map((use) => make("blockquote", {}, quoted(use)));
const usedLike = (similar) => (similar.length ? `used like ${similar.join(", ")}` : "");

// A search may take a minute, so it says how far it is.
function searching(view, route, bodyOf, draw) {
  const [form, ask] = [view.querySelector("form"), asker(view)];
  const [button, state] = [form.querySelector("button"), form.querySelector("[role=status]")];
  onSubmit(form, async (fields) => {
    button.disabled = true;
    const timer = setInterval(async () => {
      const { stage, fraction } = await api("working").catch(() => ({}));
      state.textContent = stage && button.disabled ? `${stage}: ${percent(fraction)}` : "";
    }, 700);
    await ask(api(route, bodyOf(fields)), (found) => (found.words.length ? draw(found) : make("p.notice", {}, "Nothing was found.")));
    clearInterval(timer);
    [button.disabled, state.textContent] = [false, ""];
  });
}

export function gapsView(view) {
  searching(view, "gaps", (fields) => fields, (found) => found.words.map((gap) => make("article.card.found", {},
    heading(gap.word, [gap.kind, `${gap.count.toLocaleString()} sentences`, usedLike(gap.similar)].filter(Boolean).join(" · ")),
    quotes(gap.examples))));
}

function shift(sense) {
  const bars = sense.shares.map(() => make("span.meter", { ariaHidden: "true" }));
  bars.forEach((bar, at) => bar.style.setProperty("--fill", percent(sense.shares[at])));
  const [before, after] = sense.shares;
  return make("div.shift", {},
    make("span.score.found", {}, sense.shares.map(percent).join(" → "), bars),
    make("div.found", {},
      make("p.gloss", {}, sense.definition || make("i.quiet", {}, usedLike(sense.similar) || "no gloss"), " ",
        sense.draft && make("span.badge", {}, "machine-written draft"), warning(sense.label)),
      quotes(sense.examples[Number(after > before)].slice(0, 1))));
}

export function changeView(view) {
  const bodyOf = ({ words }) => ({ words: words.split(/[,;]/).map((word) => word.trim()).filter(Boolean) });
  searching(view, "change", bodyOf, (found) => [
    make("p.quiet", {}, `Each sense's share in ${found.corpora.join(", and then in ")}`),
    ...found.words.map((own) => make("article.card", {},
      heading(own.word, `change ${own.change.toFixed(2)} · ${own.sampled.join(" and ")} uses`), own.senses.map(shift))),
  ]);
}
