// Keys and events that are the same on every screen. No shortcut fires while an IME is composing.

const isComposing = (event) => event.isComposing || event.keyCode === 229;
const isTextField = (element) => element.matches?.("input:not([type=checkbox]), textarea");

document.addEventListener("keydown", (event) => {
  if (isComposing(event)) return event.stopPropagation();
  const key = event.key?.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key === "s") event.preventDefault(); // everything is saved already
    if (key === "f" && document.querySelector(".search input")) {
      event.preventDefault();
      document.querySelector(".search input").select();
    }
    // A field that the book does not hold, such as the search, keeps the browser's own undo.
    const isOwn = event.target.closest?.(".saves") || !(isTextField(event.target) || document.querySelector(".q-dialog"));
    if ((key === "z" || key === "y") && isOwn) {
      event.preventDefault();
      emitEvent(key === "y" || event.shiftKey ? "redo" : "undo");
    }
  } else if (key === "enter" && event.target.matches?.(".saves input:not(.q-select *), .saves .one-line textarea")) {
    const fields = [...event.target.closest(".saves").querySelectorAll("input:not([type=checkbox]), textarea")];
    event.preventDefault();
    fields[fields.indexOf(event.target) + (event.shiftKey ? -1 : 1)]?.focus();
    if (document.activeElement === event.target) event.target.dispatchEvent(new Event("change")); // as leaving it does
  } else if (!event.altKey && !isTextField(event.target)) {
    stepThroughCases(event, key);
  }
}, true);

// On 確認: the arrows go through the cases and the causes, and a case's buttons answer to their `data-key`.
function stepThroughCases(event, key) {
  const cases = [...document.querySelectorAll(".case")];
  if (!cases.length || document.querySelector(".q-dialog, .q-menu")) return;
  const current = event.target.closest?.(".case");
  const causes = [...document.querySelectorAll(".cause")];
  const cause = causes.findIndex((one) => one.ariaCurrent === "true");
  const own = key === "enter" && event.target !== current ? null : current;
  const act = {
    arrowdown: () => cases[Math.min(cases.indexOf(current) + 1, cases.length - 1)].focus(),
    arrowup: () => cases[Math.max(cases.indexOf(current) - 1, 0)].focus(),
    arrowright: () => causes[cause + 1]?.click(),
    arrowleft: () => causes[cause - 1]?.click(),
  }[key];
  const button = [...(own?.querySelectorAll("[data-key]") ?? [])].find((one) => one.dataset.key === key);
  if (!act && !button) return;
  event.preventDefault();
  if (act) act();
  else if (!event.repeat) button.click();
}

// What is being typed is not called saved until the server has said so.
document.addEventListener("input", ({ target }) => {
  if (isTextField(target) && target.closest(".saves")) {
    window.typedIn = target;
    document.body.classList.add("unsaved");
  }
}, true);
document.addEventListener("compositionend", ({ data }) => data || document.body.classList.remove("unsaved"), true);
window.markSaved = (text) => {
  if (text === null || !window.typedIn?.isConnected || window.typedIn.value === text) document.body.classList.remove("unsaved");
};

// A file that is dropped where nothing takes it must not replace the page.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

// On デザイン a choice draws its panel again. The keyboard's focus stays on the button of the same name.
const nameOf = (button) => button.ariaLabel ?? button.textContent;
let focused;
document.addEventListener("focusin", ({ target }) => (focused = target.closest("[class^=design-] button")));
new MutationObserver(() => {
  if (!focused || focused.isConnected || document.activeElement !== document.body) return;
  [...document.querySelectorAll("[class^=design-] button")].find((one) => nameOf(one) === nameOf(focused))?.focus({ preventScroll: true });
}).observe(document.body, { childList: true, subtree: true });
