// Text only ever reaches the page as text nodes.
export function make(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  element.append(...children.flat().filter((child) => child || child === 0));
  return Object.assign(element, properties);
}

export const percent = (share) => `${Math.round(100 * share)}%`;

async function request(path, body) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  post.keepalive = path === "entry/reword"; // a wording may be sent as the page is left
  const response = await fetch(`api/${path}`, body && post).catch(() => {
    throw new Error("The server does not answer. Is glossator serve still running?");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

export const api = async (path, body) => (await request(path, body)).json();

export async function download(path, body, name) {
  const href = URL.createObjectURL(await (await request(path, body)).blob());
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Gives a function that awaits an answer and draws it, unless a later one was asked for.
// Called with nothing, it clears. With `keep`, what is on show outlasts a wait or an error.
export function asker(view, result = view.querySelector(".result"), keep = false) {
  const error = view.querySelector(".error");
  let newest = 0;
  return async (answer, draw) => {
    const own = ++newest;
    result.ariaBusy = String(Boolean(answer));
    if (!keep) {
      error.textContent = "";
      result.replaceChildren(answer ? make("p.working", { role: "status" }, "Working…") : "");
    }
    if (!answer) return;
    try {
      const found = await answer;
      if (own !== newest) return;
      error.textContent = "";
      result.replaceChildren(...[draw(found)].flat());
    } catch (fault) {
      if (own !== newest) return;
      if (!keep) result.replaceChildren();
      error.textContent = fault.message;
      error.scrollIntoView({ block: "nearest" });
    }
    result.ariaBusy = "false";
  };
}

export function onSubmit(form, act) {
  form.onsubmit = (event) => {
    event.preventDefault();
    act(Object.fromEntries(new FormData(form)));
  };
  return form;
}

export function scored(score, ...content) {
  const meter = make("span.meter", { ariaHidden: "true" });
  meter.style.setProperty("--fill", percent(Math.max(score, 0)));
  return make("li", {}, make("span.score", {}, score.toFixed(2), meter), make("div", {}, ...content));
}

export const warning = (label) => label && make("span.badge.new", {}, label);
export const entryAddress = (word) => `#entry?${new URLSearchParams({ word })}`;

export function glossItem(gloss, ...extra) {
  const label = gloss.origin === "dictionary" && ` ${gloss.lemma} ${gloss.pos}${gloss.id ? ` · ${gloss.id}` : ""}`;
  const because = gloss.because.length > 0 && ` · because of ${gloss.because.join(", ")}`;
  const origin = make(`span.badge.${gloss.origin}`, {}, gloss.id ? gloss.source : `machine-written${gloss.source ? ` by ${gloss.source}` : ""}`);
  const fields = Object.entries(gloss.fields).map(([name, value]) => ` · ${name}: ${value}`).join("");
  return scored(gloss.score, make("p.gloss", {}, gloss.text), make("p.quiet", {}, origin, warning(gloss.label), label, fields, because, ...extra));
}

// The server counts code points, and JavaScript's strings do not.
export const slice = (text, start, end) => Array.from(text).slice(start, end).join("");
export const lengthOf = (text) => Array.from(text).length;
