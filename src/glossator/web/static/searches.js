import { api, complain, download, link, make, onSubmit, pause, percent, warning } from "./shared.js";

const MOST_TOP = 1000;
const isUnfinished = ({ state }) => state === "waiting" || state === "running";
const stateOf = (search) => (search.state === "running" && search.stage ? `${search.stage}: ${percent(search.fraction)}` : search.state);
const addressOf = ({ kind, id }) => `#${kind}?search=${id}`;

const corpusOf = ({ corpus }) => corpus.join(" and ") || "a corpus that was not recorded";
let looks = 0;

// Whatever is on show, a link leads to the search that is running, for as long as one is.
export async function showRunning() {
  const [own, notice] = [++looks, document.querySelector("#running")];
  for (; own === looks; await pause()) {
    const unfinished = (await api("searches").catch(() => [])).filter(isUnfinished);
    if (own !== looks) return;
    notice.hidden = !unfinished.length;
    if (notice.hidden) return;
    const search = unfinished.find(({ state }) => state === "running") ?? unfinished.at(-1);
    notice.href = addressOf(search);
    notice.textContent = `Search: ${stateOf(search)}${unfinished.length > 1 ? `, and ${unfinished.length - 1} more` : ""}`;
  }
}

// A search runs on the server, and the address names it. This view only watches.
// `kind` has `ask`, from the form's fields to a request; `fill`, for the way back; `title`; and `draw`.
export function searchView(view, status, name, kind) {
  const [form, result, error, earlier] = ["form", ".result", ".error", ".earlier"].map((part) => view.querySelector(part));
  const [bar, state, meter] = [".progress", ".progress [role=status]", "progress"].map((part) => view.querySelector(part));
  const cancel = bar.querySelector("button");
  let watched = null, turn = 0, listed;
  const isOurs = (search) => search.corpus_id === status.corpus_id;

  async function start(asked, control) {
    try {
      location.hash = addressOf(await api(`searches/${name}`, asked));
      showRunning();
    } catch (fault) {
      complain(control, fault.message);
    }
  }

  function finished(search) {
    const { asked, result: found } = search;
    const again = (text, changes) => make("p.beside", {}, make("button", { onclick: (event) => start({ ...asked, ...changes }, event.target) }, text));
    if (search.state === "failed") return [again("Start it again")];
    if (search.state === "cancelled") return [make("p.notice", {}, "This search was cancelled."), again("Start it again")];
    if (!found.words.length && !found.absent?.length) return [make("p.notice", {}, "Nothing was found.")];
    const save = (format) => link(format.toUpperCase(), ({ target }) =>
      download(`searches/${search.id}/export?format=${format}`, undefined, `${name}.${format}`).catch((fault) => complain(target, fault.message)));
    const top = Math.min(asked.top < 50 ? 50 : 2 * asked.top, MOST_TOP);
    return [
      make("div.row.spread", {}, make("h3", {}, kind.title(asked)),
        found.words.length > 0 && make("p.links.beside", {}, make("span.quiet", {}, "Export"), save("csv"), save("json"))),
      isOurs(search) ? make("p.quiet", {}, `From ${corpusOf(search)}`)
        : make("p.notice", {}, `This search is from ${corpusOf(search)}. This server has ${search.corpus_id ? "another corpus, " : ""}${corpusOf(status)}.`),
      kind.draw(found, asked),
      asked.top && found.words.length >= asked.top && top > asked.top && again(`Look for the first ${top.toLocaleString()}`, { top }),
    ].flat().filter(Boolean);
  }

  function show(search) {
    bar.hidden = !isUnfinished(search);
    error.textContent = search.error ?? "";
    if (bar.hidden) return result.replaceChildren(...finished(search));
    const text = search.state === "waiting" ? "Waiting for an earlier search to end." : search.stage ? stateOf(search) : "Starting…";
    if (state.textContent !== text) state.textContent = text;
    if (search.stage) meter.value = search.fraction;
    else meter.removeAttribute("value");
  }

  async function list() {
    const all = await api("searches").catch(() => []);
    // One of the other kind is listed while it may be what this one waits for.
    const shown = all.filter((search) => search.kind === name || isUnfinished(search));
    if (listed === (listed = JSON.stringify([watched, shown.map((search) => [search.id, search.state])]))) return shown;
    earlier.hidden = !shown.length;
    earlier.querySelector("ul").replaceChildren(...shown.map((search) => make("li", {},
      make("a", { href: addressOf(search), ariaCurrent: search.id === watched ? "true" : null }, search.kind === name ? kind.title(search.asked) : `A search under ${search.kind}`),
      make("span.quiet", {}, ` ${new Date(search.time).toLocaleString()} · ${corpusOf(search)} `),
      search.state === "failed" ? warning("failed") : make("span.badge", {}, search.state))));
    return shown;
  }

  async function watch(id) {
    const own = ++turn;
    watched = id;
    result.replaceChildren();
    [bar.hidden, error.textContent] = [true, ""];
    for (let last; own === turn; await pause()) {
      const search = await api(`searches/${id}`).catch((fault) => fault);
      if (own !== turn) return;
      if (search instanceof Error) {
        error.textContent = search.message;
        if (!search.status) continue; // the server may be back soon
        [bar.hidden, watched] = [true, null];
        return list();
      }
      if (search.kind !== name) return (watched = null), location.replace(addressOf(search));
      if (!last) kind.fill(form.elements, search.asked);
      if (last !== (last = search.state)) list();
      show(search);
      if (!isUnfinished(search)) return;
    }
  }

  cancel.onclick = () => api(`searches/${watched}/cancel`, {}).then(() => watch(watched), (fault) => complain(cancel, fault.message));
  onSubmit(form, (fields) => start(kind.ask(fields), form));
  return async (query) => {
    const asked = query.get("search");
    if (asked && asked !== watched) return watch(encodeURIComponent(asked));
    if (!asked && !watched) error.textContent = "";
    const newest = (await list()).find((search) => search.kind === name && isOurs(search));
    if (asked || view.hidden || location.hash.includes("?") || !(watched || newest)) return;
    if (!watched) watch(newest.id);
    history.replaceState(null, "", addressOf({ kind: name, id: watched }));
  };
}
