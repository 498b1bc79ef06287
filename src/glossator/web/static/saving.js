import { api, complain, download, link, percent } from "./shared.js";

const EXPORTS = {
  vocabulary: { apkg: "Anki deck", csv: "CSV", html: "HTML", md: "Markdown" },
  tags: { book: "Glossed book", html: "HTML", csv: "CSV", jsonl: "JSON Lines", conllu: "CoNLL-U", key: "Key file" },
};
const MOST_NAMED = 30;

function leftOut(lemmas) {
  const more = lemmas.length > MOST_NAMED ? `, and ${lemmas.length - MOST_NAMED} more` : "";
  return `Some uses of these words have no card or hint, because no listed sense fits them: ${lemmas.slice(0, MOST_NAMED).join(", ")}${more}. To include one, choose it in the text, and confirm a gloss or type a hint.`;
}

// The Read view's exports. `asked` gives the text, the level, and which words the reader lacks.
export function offerExports(view, asked) {
  const [state, notice] = [".exporting", ".left-out"].map((name) => view.querySelector(name));

  // The server keeps what it has read, so asking for each part in turn costs nothing more.
  async function save(kind, format, control) {
    const { text: { id, name, parts, is_epub }, level, isHard } = asked();
    const doubtful = new Set();
    notice.hidden = true;
    try {
      for (const [at, { first, end }] of parts.entries()) {
        state.textContent = `Reading the whole text: ${percent(at / parts.length)}`;
        for (let from = first; from < end; from += 200) {
          const words = (await api(`texts/${id}/words?first=${from}&end=${end}`)).flat();
          for (const { word } of words.filter(isHard)) if (word.unfit || !word.gloss) doubtful.add(word.lemma);
        }
      }
      const [route, file] = format === "book" ? ["book", `glossed.${is_epub ? "epub" : "html"}`] : [kind, `${kind}.${format}`];
      const query = new URLSearchParams({ ...(route === kind && { format }), ...(level && { level }) });
      await download(`texts/${id}/${route}?${query}`, undefined, `${name.replace(/\.\w+$|…$/, "")} ${file}`);
      const dropsThem = kind === "vocabulary" || file.endsWith(".epub");
      Object.assign(notice, { hidden: !(dropsThem && doubtful.size), textContent: leftOut([...doubtful]) });
    } catch (fault) {
      complain(control, fault.message);
    }
    state.textContent = "";
  }

  for (const [kind, formats] of Object.entries(EXPORTS)) {
    view.querySelector(`.exports.${kind}`).append(...Object.entries(formats).map(([format, name]) => link(name, ({ target }) => save(kind, format, target))));
  }
}
