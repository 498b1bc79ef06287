// The reader's own language, in which every view gives its translations.
// `code` is null while it is the one that the server was started with.
export const native = Object.assign(new EventTarget(), { code: null });

export const languageOption = (code, shownIn = "en") =>
  new Option(code === "und" ? "Not known" : new Intl.DisplayNames(shownIn, { type: "language" }).of(code), code);

export function offerNative(select, status) {
  const key = `glossator ${status.edits} native ${status.native}`;
  const take = () => (native.code = select.value === status.native ? null : select.value);
  select.append(...status.natives.map((code) => languageOption(code, code)));
  select.value = localStorage.getItem(key) ?? status.native;
  take();
  select.onchange = () => {
    localStorage.setItem(key, select.value);
    take();
    native.dispatchEvent(new Event("change"));
  };
}
