import { Article } from "./article.js";
import { answerCard } from "./define.js";
import { KnownWords } from "./known.js";
import { api, asker, complain, download, link, make, percent } from "./shared.js";

const LEVELS = ["A1", "A2", "B1", "B2", "C1", "C2"];
const EXPORTS = {
  vocabulary: { apkg: "Anki deck", csv: "CSV", html: "HTML", md: "Markdown" },
  tags: { html: "HTML", csv: "CSV", jsonl: "JSON Lines", conllu: "CoNLL-U", key: "Key file" },
};
const addressOf = (id, part = 0) => `#read?text=${id}&part=${part + 1}`;

export function readView(view, status) {
  const [form, box, file, level, parts, state, error, panel, earlier] =
    ["form", "textarea", "[type=file]", "[name=level]", "[name=part]", "[role=status]", ".error", ".panel", ".earlier"].map((name) => view.querySelector(name));
  form.hidden = view.querySelector(".known").hidden = !status.dictionary;
  view.querySelector(".needs").hidden = !form.hidden;
  const remembered = (name) => `glossator ${status.edits} ${name}`;
  let text = null, part = 0, turn = 0;
  const known = new KnownWords(view.querySelector(".known"), status.language, () => article.mark());
  const isGlossed = ({ word, grade }) => !known.has(word.lemma) && (!level.value || grade === null || grade > LEVELS.indexOf(level.value));
  const [article, explain] = [new Article(view.querySelector(".article"), open, isGlossed), asker(view, panel)];
  const wordsOf = (id, first, end) => api(`texts/${id}/words?first=${first}&end=${end}`);

  function open(node, top = null) {
    const { graded: { word, chosen }, sentence } = node;
    const act = (request) => ({ target }) => request().then(() => (article.mark(), node.focus({ preventScroll: true }), open(node, top)), (fault) => complain(target, fault.message));
    const choose = (sense) => act(async () => (node.graded = await api(`texts/${text.id}/choose`, { sentence: sentence.number, start: word.start, sense })));
    const know = act(() => known.set(word.lemma, !known.has(word.lemma)));
    const beside = (gloss) => (gloss.id && gloss.id !== word.id ? [" · ", link("This is the one", choose(gloss.id), `Choose “${gloss.text}”`)] : []);
    explain(api("define", { sentence: sentence.text, span: [word.start, word.end], top }), (found) => [
      make("p.links.spread.beside.tools", {},
        link(known.has(word.lemma) ? "I do not know it after all" : "I know this word", know),
        !top && link("All senses", () => (node.focus({ preventScroll: true }), open(node, 100))), link("Close", close)),
      chosen ? make("p.notice.beside", {}, `You chose: ${word.gloss} `, link("Take it back", choose(null))) : "",
      answerCard(found, beside)]);
  }

  function close() {
    explain();
    article.close();
  }

  function fail(fault, again) {
    state.textContent = "";
    error.replaceChildren(fault.message, " ", again ? link("Try again", again) : "");
  }

  // A few sentences at a time, so that the first can be used at once. What is shown stays if one fails.
  async function fill(own, first, end) {
    error.textContent = "";
    for (let at = first, size = 4; at < end; at += size, size = 16) {
      state.textContent = "Reading…";
      const found = await wordsOf(text.id, at, Math.min(at + size, end)).catch((fault) => fault);
      if (own !== turn) return;
      if (found instanceof Error) return fail(found, () => fill(own, at, end));
      article.fill(at, found);
    }
    state.textContent = "";
  }

  async function show(id, number) {
    const own = ++turn;
    close();
    try {
      const [next] = await Promise.all([text?.id === id ? text : api(`texts/${id}`), known.load()]);
      const at = Math.min(number, next.parts.length - 1), { first, end } = next.parts[at];
      const sentences = await api(`texts/${id}/sentences?first=${first}&end=${end}`);
      if (own !== turn) return;
      [text, part] = [next, at];
      localStorage.setItem(remembered("address"), addressOf(id, part));
      localStorage.setItem(remembered(id), part);
      parts.replaceChildren(...text.parts.map(({ place }, n) => make("option", { value: n }, `${n + 1} of ${text.parts.length}${place && `: ${place}`}`)));
      parts.value = part;
      for (const row of view.querySelectorAll(".turning")) row.hidden = text.parts.length < 2;
      for (const button of view.querySelectorAll("[data-step]")) button.disabled = !text.parts[part + Number(button.dataset.step)];
      view.querySelector(".legend").hidden = false;
      article.show(first, sentences);
      (part ? parts : view.querySelector(".legend")).scrollIntoView({ block: part ? "start" : "nearest" });
      list();
      await fill(own, first, end);
    } catch (fault) {
      if (own !== turn) return;
      if (fault.status) localStorage.removeItem(remembered("address"));
      fail(fault, !fault.status && (() => show(id, number)));
      list();
    }
  }

  const resumed = (id) => addressOf(id, Number(localStorage.getItem(remembered(id))));

  async function add(blob, name) {
    [state.textContent, error.textContent] = ["Opening…", ""];
    try {
      const { id } = await api(`texts${name ? `?${new URLSearchParams({ name })}` : ""}`, blob);
      const address = resumed(id);
      if (location.hash === address) show(id, Number(localStorage.getItem(remembered(id))));
      else location.hash = address;
    } catch (fault) {
      fail(fault);
    }
  }

  async function forget({ id, name }) {
    if (!confirm(`Remove “${name}”, and the senses that you chose in it?`)) return;
    await api(`texts/${id}/remove`, {}).catch(fail);
    if (text?.id !== id) return list();
    localStorage.removeItem(remembered("address"));
    location.hash = "#read";
    location.reload();
  }

  async function list() {
    const texts = await api("texts").catch(() => []);
    earlier.hidden = !texts.length;
    earlier.querySelector("ul").replaceChildren(...texts.map((own) =>
      make("li", {}, make("a", { href: resumed(own.id), ariaCurrent: own.id === text?.id ? "true" : null }, own.name), " ", link("Remove", () => forget(own), `Remove ${own.name}`))));
  }

  // The server keeps what it has read, so asking for each part in turn only shows how far it is.
  async function save(kind, format, control) {
    const { id, name, parts: all } = text;
    try {
      for (const [at, { first, end }] of all.entries()) {
        state.textContent = `Reading the whole text: ${percent(at / all.length)}`;
        await wordsOf(id, first, end);
      }
      const query = new URLSearchParams({ format, ...(level.value && { level: level.value }) });
      await download(`texts/${id}/${kind}?${query}`, undefined, `${name.replace(/\.\w+$|…$/, "")} ${kind}.${format}`);
    } catch (fault) {
      complain(control, fault.message);
    }
    state.textContent = "";
  }

  form.onsubmit = (event) => (event.preventDefault(), add(new Blob([box.value])));
  file.onchange = async () => {
    if (file.files.length) await add(file.files[0], file.files[0].name);
    file.value = "";
  };
  level.append(...LEVELS.map((name) => make("option", { value: name }, `above ${name}`)));
  level.value = localStorage.getItem(remembered("level")) ?? "";
  level.onchange = () => (localStorage.setItem(remembered("level"), level.value), article.mark());
  parts.onchange = () => (location.hash = addressOf(text.id, Number(parts.value)));
  for (const button of view.querySelectorAll("[data-step]")) button.onclick = () => (location.hash = addressOf(text.id, part + Number(button.dataset.step)));
  for (const [kind, formats] of Object.entries(EXPORTS)) {
    view.querySelector(`.exports.${kind}`).append(...Object.entries(formats).map(([format, name]) => link(name, ({ target }) => save(kind, format, target))));
  }
  view.addEventListener("keydown", (event) => event.key === "Escape" && close());

  return (query) => {
    const [id, number, last] = [query.get("text"), Math.max(parseInt(query.get("part")) - 1 || 0, 0), localStorage.getItem(remembered("address"))];
    if (form.hidden) return;
    if (!id && last) return location.replace(last);
    if (!id) return (error.textContent = ""), known.load(), list();
    if (id !== text?.id || number !== part) show(encodeURIComponent(id), number);
  };
}
