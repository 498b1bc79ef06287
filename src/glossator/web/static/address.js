import { native } from "./native.js";

// A view's question is kept after the # of its address, which a browser never sends to a server.
// `restore` is given an address's fields. Of the two functions that come back, `keep` takes a question's
// fields, and `shown` is the view's to call with the address's query.
export function addressed(view, restore) {
  const name = view.dataset.view;
  let kept = null;

  function remember(query) {
    kept = query;
    return (document.querySelector(`nav [href^="#${name}"]`).href = `#${name}${query && "?"}${query}`);
  }

  // A sentence that is being typed is a draft, and takes one step of the history until it is asked about.
  function keep(fields, isDraft = false) {
    const query = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== null)));
    if (query === kept) return;
    const address = remember(query);
    if (view.hidden) return;
    try {
      history[history.state?.isDraft ? "replaceState" : "pushState"]({ isDraft }, "", address);
    } catch {
      // Safari refuses more than ten changes a second. The next one brings the address up to date.
    }
  }

  function shown(query) {
    if (String(query) === kept) return;
    remember(String(query));
    restore(Object.fromEntries(query));
  }

  native.addEventListener("change", () => kept && restore(Object.fromEntries(new URLSearchParams(kept))));
  return [keep, shown];
}
