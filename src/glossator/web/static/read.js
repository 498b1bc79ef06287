import { Article } from "./article.js";
import { KnownWords } from "./known.js";
import { languageOption, native } from "./native.js";
import { wordPanel } from "./panel.js";
import { offerExports } from "./saving.js";
import { api, link, make } from "./shared.js";

const LEVELS = ["A1", "A2", "B1", "B2", "C1", "C2"];
// With no level chosen, every word can be touched, but a hint over each would be too many to read.
const USUAL_LEVEL = "B1";
const addressOf = (id, part = 0) => `#read?text=${id}&part=${part + 1}`;

export function readView(view, status) {
  const [form, box, file, state, error, panel, earlier, settings] =
    ["form", "textarea", "[type=file]", ".state", ".error", ".panel", ".earlier", ".settings"].map((name) => view.querySelector(name));
  const [level, language, hints, parts] = ["level", "language", "hints", "part"].map((name) => view.querySelector(`[name=${name}]`));
  form.hidden = view.querySelector(".known").hidden = !status.dictionary;
  view.querySelector(".needs").hidden = !form.hidden;
  const remembered = (name) => `glossator ${status.edits} ${name}`;
  let text = null, part = 0, turn = 0;
  const known = new KnownWords(view.querySelector(".known"), status.language, () => article.mark());
  const isAbove = (name, { word, grade }) => !known.has(word) && (!name || grade === null || word.origin === "own" || grade > LEVELS.indexOf(name));
  const isHard = (graded) => isAbove(level.value || USUAL_LEVEL, graded);
  const article = new Article(view.querySelector(".article"), {
    open: (node) => (panel.replaceChildren(wordPanel(node, text, { article, known, close })), panel.scrollTo(0, 0)),
    isGlossed: (graded) => isAbove(level.value, graded),
    isHinted: (graded) => hints.checked && isHard(graded),
  });

  function close() {
    panel.replaceChildren();
    article.close();
  }

  function fail(fault, again) {
    state.textContent = "";
    error.replaceChildren(fault.message, " ", again ? link("Try again", again) : "");
  }

  // A few sentences at a time, so that the first can be used at once. What is shown stays if one fails.
  async function fill(own, ranges) {
    error.textContent = "";
    for (let size = 4; ranges.length; size = 16) {
      const [first, end] = ranges[0], next = Math.min(first + size, end);
      state.textContent = "Reading…";
      const found = await api(`texts/${text.id}/words?first=${first}&end=${next}`).catch((fault) => fault);
      if (own !== turn) return;
      if (found instanceof Error) return fail(found, () => fill(own, ranges));
      article.fill(first, found);
      ranges.splice(0, 1, ...(next < end ? [[next, end]] : []));
    }
    state.textContent = "";
  }

  // What is on the screen is read first.
  function readPart() {
    const { first, end } = text.parts[part], from = article.place?.number ?? first;
    close();
    return fill(++turn, [[from, end], [first, from]].filter(([a, b]) => a < b));
  }

  function showControls() {
    parts.replaceChildren(...text.parts.map(({ place }, n) => make("option", { value: n }, `${n + 1} of ${text.parts.length}${place && `: ${place}`}`)));
    language.replaceChildren(...[...new Set([...status.languages, text.language])].map((code) => languageOption(code)));
    [parts.value, language.value] = [part, text.language];
    for (const row of view.querySelectorAll(".turning")) row.hidden = text.parts.length < 2;
    for (const button of view.querySelectorAll("[data-step]")) button.disabled = !text.parts[part + Number(button.dataset.step)];
    view.querySelector(".legend").hidden = false;
    view.querySelector(".left-out").hidden = true;
  }

  async function show(id, number) {
    const own = ++turn;
    close();
    try {
      const next = await api(`texts/${id}`);
      known.language = next.language ||= status.language;
      const at = Math.min(number, next.parts.length - 1), { first, end } = next.parts[at];
      const [sentences] = await Promise.all([api(`texts/${id}/sentences?first=${first}&end=${end}`), known.load()]);
      if (own !== turn) return;
      [text, part] = [next, at];
      localStorage.setItem(remembered("address"), addressOf(id, part));
      localStorage.setItem(remembered(id), part);
      showControls();
      article.show(first, sentences, text.language);
      if (!view.hidden) {
        settings.scrollIntoView();
        article.place = JSON.parse(localStorage.getItem(remembered(`${id} line`)));
        // The next Tab then leads into the text, and not back to a button that is out of sight.
        if (!settings.contains(document.activeElement)) article.root.focus({ preventScroll: true });
      }
      list();
      await readPart();
    } catch (fault) {
      if (own !== turn) return;
      if (fault.status) localStorage.removeItem(remembered("address"));
      fail(fault, !fault.status && (() => show(id, number)));
      list();
    }
  }

  function keepPlace() {
    if (view.hidden || !text) return;
    localStorage.setItem(remembered(`${text.id} line`), JSON.stringify(article.place));
    article.moveTabStop();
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
      error.scrollIntoView({ block: "nearest" });
    }
  }

  async function forget({ id, name }) {
    if (!confirm(`Remove “${name}”, and your corrections in it?`)) return;
    await api(`texts/${id}/remove`, {}).catch(fail);
    if (text?.id !== id) return list();
    localStorage.removeItem(remembered("address"));
    location.hash = "#read";
    location.reload();
  }

  async function list() {
    const texts = await api("texts").catch(() => []);
    const { place } = article; // the list stands above the text, and would push its line down
    earlier.hidden = !texts.length;
    earlier.querySelector("ul").replaceChildren(...texts.map((own) =>
      make("li", {}, make("a", { href: resumed(own.id), ariaCurrent: own.id === text?.id ? "true" : null }, own.name), " ", link("Remove", () => forget(own), `Remove ${own.name}`))));
    article.place = place;
  }

  form.onsubmit = (event) => (event.preventDefault(), add(new Blob([box.value])));
  file.onchange = async () => {
    if (file.files.length) await add(file.files[0], file.files[0].name);
    file.value = "";
  };
  level.append(...LEVELS.map((name) => make("option", { value: name }, `above ${name}`)));
  level.value = localStorage.getItem(remembered("level")) ?? "";
  level.onchange = () => (localStorage.setItem(remembered("level"), level.value), article.mark());
  hints.checked = localStorage.getItem(remembered("hints")) !== "false";
  hints.onchange = () => (localStorage.setItem(remembered("hints"), hints.checked), article.mark());
  language.onchange = () => api(`texts/${text.id}/language`, { language: language.value }).then(() => show(text.id, part), fail);
  native.addEventListener("change", () => text && readPart());
  window.addEventListener("scroll", keepPlace, { passive: true });
  parts.onchange = () => (location.hash = addressOf(text.id, Number(parts.value)));
  for (const button of view.querySelectorAll("[data-step]")) button.onclick = () => (location.hash = addressOf(text.id, part + Number(button.dataset.step)));
  offerExports(view, () => ({ text, level: level.value, isHard }));
  view.addEventListener("keydown", (event) => event.key === "Escape" && close());

  return (query) => {
    const [id, number, last] = [query.get("text"), Math.max(parseInt(query.get("part")) - 1 || 0, 0), localStorage.getItem(remembered("address"))];
    if (form.hidden) return;
    if (!id && last) return location.replace(last);
    if (!id) return (error.textContent = ""), known.load(), list();
    if (id !== text?.id || number !== part) show(encodeURIComponent(id), number);
  };
}
