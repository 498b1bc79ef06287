import { entryPage } from "./draft.js";
import { api, complain, download, entryAddress, hush, make, onSubmit, working } from "./shared.js";
import { Unsaved } from "./unsaved.js";

const FORMATS = { json: "JSON", csv: "CSV", md: "Markdown", xml: "TEI Lex-0" };
const STEPS = ["undo", "redo"];
// These may come several in a row. Any other is dropped while the senses are being changed.
const REPEATABLE = [...STEPS, "pos"];

export function entryView(view, status) {
  const [form, result] = ["form", ".result"].map((part) => view.querySelector(part));
  view.querySelector(".needs").hidden = status.corpus.length > 0;
  form.hidden = view.querySelector(".all").hidden = !status.corpus.length;
  if (form.hidden) return;
  const unsaved = new Unsaved(status.edits);
  // `wanted` is the word whose entry is being drafted. `touched` is the control that was last used.
  let current = null, showHistory, restructuring = false, wanted = null, touched;
  // This counts the answers that brought another tab's edits with them.
  let surprises = 0;
  for (const name of ["click", "change", "submit"]) view.addEventListener(name, (event) => (touched = event.target), true);

  // Requests wait their turn, so that each names the revision that the one before it made.
  let queue = Promise.resolve();
  const inTurn = (request, control = touched) =>
    (queue = queue.then(request).then(() => true, (fault) => (complain(control, fault.message), false)));

  // An export holds only what the server has, so one that would lack typed text is asked about.
  async function checkSaved(word) {
    const waiting = () => unsaved.all().filter((kept) => !word || kept.word === word);
    for (const own of new Set(waiting().map((kept) => kept.word))) await fetchEntry(own).then(({ entry }) => unsaved.settle(entry), () => {});
    const texts = waiting().map((kept) => `${kept.word}: ${kept.text}`);
    if (!texts.length || confirm(`These wordings are not saved. Export without them?\n\n${texts.join("\n")}`)) return;
    throw new Error(`Nothing was exported. Save or discard what is not saved: ${texts.join(" · ")}`);
  }

  const exportLinks = (word) => Object.entries(FORMATS).map(([format, name]) => {
    const path = `export?${new URLSearchParams({ format, word })}`;
    return make("a", { href: `api/${path}`, onclick(event) {
      event.preventDefault();
      if (event.detail < 2) inTurn(() => checkSaved(word).then(() => download(path, undefined, `${word || "entries"}.${format}`)));
    } }, name);
  });

  function show(...content) {
    for (const box of result.querySelectorAll("textarea")) box.onblur = null; // its text is kept, and is not yet to be sent
    result.replaceChildren(...content);
  }

  function draw(revised) {
    const { id, selectionStart, selectionEnd } = document.activeElement;
    const { word } = (current = revised).entry;
    unsaved.settle(revised.entry);
    if (wanted) return;
    const editor = { word, unsaved, edit: (...asked) => edit(word, ...asked), reword: (...asked) => reword(word, ...asked) };
    const [page, refresh] = entryPage(structuredClone(revised.entry), editor, exportLinks(word));
    show(...page);
    (showHistory = refresh)(revised);
    const focused = id && document.getElementById(id);
    if (focused) focused.focus({ preventScroll: true });
    if (focused?.tagName === "TEXTAREA") focused.setSelectionRange(selectionStart, selectionEnd);
  }

  const fetchEntry = (word) => api(`entry?${new URLSearchParams({ word })}`);

  const changedElsewhere = (what) => new Error(`${what} was changed elsewhere, and is now shown as it is saved. Any text that you typed is kept.`);

  async function send(word, action, details) {
    if (current?.entry.word !== word) throw new Error(`Open “${word}” again to save that.`);
    const numberOf = (key) => current.entry.senses.find((own) => own.key === key)?.number;
    const [sense, senses] = [details.key && numberOf(details.key), details.keys?.map(numberOf)];
    if ((details.key && !sense) || senses?.includes(undefined)) throw new Error("That sense is gone. Any text that you typed is kept below.");
    try {
      const { revision } = current;
      current = await api(`entry/${action}`, { word, revision, sense, senses, ...details });
      if (current.revision !== revision + 1) surprises++;
    } catch (fault) {
      if (fault.status !== 409) throw fault;
      surprises++;
      draw(await fetchEntry(word));
      throw changedElsewhere(details.key ? "This sense" : `“${word}”`);
    }
    hush();
  }

  // The page is redrawn only if it must be, since the user is by now typing or clicking elsewhere.
  const reword = (word, sense, definition, box) => inTurn(async () => {
    const { key } = sense, { revision, entry } = current ?? {};
    // An earlier answer may have brought another tab's wording, which this one was not typed over.
    if (entry?.word === word && entry.senses.some((own) => own.key === key && own.definition !== sense.definition)) throw changedElsewhere("This sense");
    await send(word, "reword", { key, definition });
    if (unsaved.get(word, key)?.trim() === definition) unsaved.drop(word, key);
    if (current.revision === revision + 1 && box.isConnected) showHistory(current);
    else draw(current);
    listEdited();
  }, box);

  // Gives whether it was saved. One that waited its turn is refused if it was meant for an older entry.
  async function edit(word, action, details, then) {
    if (restructuring && !REPEATABLE.includes(action)) return;
    [restructuring, result.ariaBusy] = [true, "true"];
    const seen = surprises;
    const done = await inTurn(async () => {
      if (seen !== surprises) throw changedElsewhere(`“${word}”`);
      if (STEPS.includes(action) && !current[action].length) return;
      await send(word, action, details);
      then?.();
      draw(current);
      const count = current.entry.senses.length;
      if (action === "regroup" && details.senses && details.senses !== count) {
        result.prepend(make("p.notice", { role: "status" },
          `You asked for ${details.senses} and got ${count}. Your wordings, merges, splits and moves stay, and every sense needs a use.`));
      }
      if (action === "add" && !details.id) [...result.querySelectorAll("textarea")].at(-1)?.focus();
      listEdited();
    });
    [restructuring, result.ariaBusy] = [false, "false"];
    return done;
  }

  function open(word) {
    const isNew = word !== current?.entry.word || wanted;
    form.elements.word.value = word;
    if (isNew) {
      wanted = word;
      show(working(`Drafting “${word}”…`));
      scrollTo(0, 0);
    }
    inTurn(async () => {
      const found = await fetchEntry(word).catch((fault) => fault);
      if (wanted && wanted !== word) return;
      wanted = null;
      if (!(found instanceof Error)) return draw(found);
      if (isNew) (current = null), show();
      throw found;
    }, form);
  }

  let listed;
  async function listEdited() {
    const [edited, damaged] = await Promise.all([api("entries"), api("entries/damaged")]).catch(() => []);
    if (!edited) return;
    Object.assign(view.querySelector(".damaged"), { hidden: !damaged.length, textContent: `Left out of this list and of Export all: ${damaged.join(" ")}` });
    const words = [...new Set([...edited, ...unsaved.words()])];
    if (listed === (listed = JSON.stringify(words))) return;
    view.querySelector(".edited").replaceChildren(make("span.quiet", {}, words.length ? "Edited" : "Nothing is edited yet."),
      ...words.map((word) => make("a", { href: entryAddress(word) }, word)));
  }

  // The second click of a double one would land on whatever the first drew there.
  result.addEventListener("click", (event) => {
    if (event.detail < 2 || !event.target.matches("button") || STEPS.includes(event.target.id)) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  view.querySelector(".all").append(...exportLinks(""));
  onSubmit(form, ({ word }) => (location.hash === entryAddress(word) ? open(word) : (location.hash = entryAddress(word))));
  // Back and Forward leave a box without a blur. This listener runs before the next view is shown.
  for (const name of ["hashchange", "pagehide"]) window.addEventListener(name, () => result.querySelectorAll("textarea").forEach((box) => box.leave()));
  window.onbeforeunload = (event) => unsaved.fragile && unsaved.words().length > 0 && event.preventDefault();
  listEdited();
  return (query) => {
    if (query.get("word")) open(query.get("word"));
    else if (current) history.replaceState(null, "", entryAddress(current.entry.word));
  };
}
