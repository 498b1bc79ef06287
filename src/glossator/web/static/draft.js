import { quoted, senseMap } from "./map.js";
import { mover, senseCard } from "./sense.js";
import { link, make, onSubmit, warning } from "./shared.js";
import { storedWording } from "./wording.js";

const folded = (title, items) => items.length > 0 &&
  make("details.card", {}, make("summary", {}, title), make("ul.listed", {}, items.map((item) => make("li.beside", {}, item))));

// Text whose sense was merged or deleted elsewhere before it could be saved.
function strays(entry, { unsaved }) {
  const isStray = ({ word, key }) => word === entry.word && entry.senses.every((sense) => sense.key !== key);
  return unsaved.all().filter(isStray).map((kept) => {
    const card = make("div.notice.stray", {}, make("p.quiet", {}, "Not saved, and its sense is gone. Copy it where it belongs."),
      make("p.gloss", {}, kept.text), link("Discard", () => (unsaved.discard(kept), card.remove())));
    return card;
  });
}

function leftOver(entry, editor) {
  const [deleted, apart] = [true, false].map((wanted) => entry.apart.filter((own) => (own.kind === "deleted") === wanted));
  const uses = deleted.flatMap((own) => own.uses);
  return [
    uses.length > 0 && make("div.card", {}, mover(`Uses of deleted senses (${uses.length})`, uses, entry.senses, editor)),
    folded(`Names and phrases, set apart (${apart.reduce((sum, own) => sum + own.count, 0)})`, apart.map((own) =>
      [`${own.text || `Other ${own.kind}s`} (${own.count})`, make("blockquote", {}, quoted(own.uses[0]))])),
    folded(`In the dictionary, but not seen (${entry.unseen.length})`, entry.unseen.map((own) =>
      [storedWording(entry.word, own.id, own.gloss), make("i.quiet", {}, `${own.pos} `), warning(own.label), " ", link("Add", () => editor.edit("add", { id: own.id }))])),
  ];
}

// Gives the page, and a function that brings its history up to date without redrawing the rest.
export function entryPage(entry, editor, exportLinks) {
  const count = make("input", { id: "count", name: "senses", type: "number", min: 1, max: 20, required: true, value: entry.senses.length });
  const history = make("div");
  const cards = make("div", {}, strays(entry, editor), entry.senses.map((sense) => senseCard(sense, entry, editor)), leftOver(entry, editor), history);
  const ticked = () => [...cards.querySelectorAll(".merging:checked")].map((box) => box.value);
  const button = (id, text, onclick) => make("button", { id, type: "button", onclick }, text);
  const [undo, redo] = ["Undo", "Redo"].map((name) => button(name.toLowerCase(), name, () => editor.edit(name.toLowerCase(), {})));
  const tools = make("form.row.tools", {},
    make("label", {}, "Senses", count),
    make("button", { id: "regroup" }, "Regroup"),
    button("automatic", "Automatic", () => editor.edit("regroup", {})),
    button("merge", "Merge ticked", () => editor.edit("merge", { keys: ticked() })),
    button("add", "Add a sense", () => editor.edit("add", {})),
    undo, redo);
  onSubmit(tools, ({ senses }) => editor.edit("regroup", { senses: Number(senses) }));

  function showHistory(revised) {
    // Not `disabled`: the click that leaves a box and saves it may be on Undo.
    [undo.ariaDisabled, redo.ariaDisabled] = [revised.undo, revised.redo].map((steps) => String(!steps.length));
    const open = history.firstChild?.open;
    history.replaceChildren(folded("History", revised.history.toReversed().map((step) => [
      make("b", {}, `Revision ${step.revision} `), make("span.quiet", {}, `${new Date(step.time).toLocaleString()} `), step.action, " ",
      step.revision === revised.shown ? make("span.badge", {}, "shown") : link("Restore", () => editor.edit("restore", { to: step.revision }), `Restore revision ${step.revision}`)])) || "");
    if (open) history.firstChild.open = true;
  }

  return [[
    make("div.row.spread", {},
      make("div", {}, make("h3.headword", {}, entry.word),
        make("p.quiet", {}, `${entry.sampled.toLocaleString()} of ${entry.sentences.toLocaleString()} sentences`),
        make("div.links.beside", {}, make("span.quiet", {}, "Export"), exportLinks)),
      tools),
    make("div.columns.entry", {}, senseMap(entry), cards),
  ], showHistory];
}
