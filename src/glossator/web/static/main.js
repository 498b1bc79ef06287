import { compareView } from "./compare.js";
import { defineView } from "./define.js";
import { entryView } from "./entry.js";
import { findView } from "./find.js";
import { changeView, gapsView } from "./findings.js";
import { offerNative } from "./native.js";
import { probeView } from "./probe.js";
import { readView } from "./read.js";
import { showRunning } from "./searches.js";
import { api, hush } from "./shared.js";

const status = await api("status");
document.body.classList.toggle("lacks-writer", status.lacks_writer);
offerNative(document.querySelector("#native"), status);
// A view that this server could do nothing in is not offered.
const VIEWS = {
  read: readView,
  define: defineView,
  compare: compareView,
  find: findView,
  entry: entryView,
  gaps: status.corpus.length > 0 && status.dictionary && gapsView,
  change: status.corpus.length === 2 && changeView,
  probe: status.probe.length > 0 && status.dictionary && probeView,
};
const sections = [...document.querySelectorAll("[data-view]")];
const links = new Map([...document.querySelectorAll("nav a")].map((link) => [link.hash.slice(1), link]));
// A view may give a function to call with the address's query whenever it is shown.
const shown = new Map(sections.filter((section) => VIEWS[section.dataset.view]).map((section) =>
  [section.dataset.view, VIEWS[section.dataset.view](section, status)]));

// Each view keeps its own place on the page.
const places = new Map();
let current;

function showView() {
  places.set(current, scrollY);
  hush();
  const [asked, ...query] = location.hash.slice(1).split("?");
  const name = shown.has(asked) ? asked : "read";
  for (const section of sections) section.hidden = section.dataset.view !== name;
  for (const [own, link] of links) link.ariaCurrent = own === name ? "page" : null;
  if (current !== (current = name)) scrollTo(0, places.get(name) ?? 0);
  shown.get(name)?.(new URLSearchParams(query.join("?")));
  if (status.corpus.length) showRunning();
}

document.querySelector("#loaded").textContent = [...status.corpus, status.dictionary].filter(Boolean).join(" · ");
for (const [name, link] of links) link.hidden = !shown.has(name);
history.scrollRestoration = "manual";
window.addEventListener("keydown", (event) => event.key === "Escape" && hush());
window.onfocus = () => status.corpus.length && showRunning(); // another tab may have started one
window.onhashchange = showView;
showView();
