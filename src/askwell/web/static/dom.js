// Building the pages. Strings only ever become text nodes, so no question or content can become markup.

export const byId = (id) => document.getElementById(id);

/** `h("p.quiet", {id: "x"}, "text", child)`. Attributes are optional, and children that are falsy are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else element.setAttribute(name, value);
    }
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

export function withIcon(selector, name, ...children) {
  const icon = svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `static/icons.svg#${name}` }));
  return h(`${selector}.with-icon`, icon, h("span", ...children));
}

export function problem(message) {
  const note = withIcon("p.note.caution.problem", "alert", message);
  note.setAttribute("role", "alert");
  return note;
}

/** A link to a web page, or nothing: any other kind of address could run code. */
export function webLink(url, text) {
  return /^https?:\/\//i.test(url ?? "") && h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);
}

export function longDate(iso, month = "long") {
  if (!/^\d{4}-\d\d-\d\d/.test(iso) || isNaN(new Date(iso))) return iso;
  return new Date(iso).toLocaleDateString("en-GB", { day: "numeric", month, year: "numeric", timeZone: "UTC" });
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Tell a screen reader. */
export function announce(message) {
  byId("status").textContent = message;
}

/** Replace an element's content, and move the reader there, since what had the focus may be gone. */
export function showIn(element, ...children) {
  fill(element, ...children).tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** Run `work`, unless this button's last work is still going on. A disabled button would lose the focus. */
export async function once(button, work) {
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  try {
    await work();
  } finally {
    button.ariaDisabled = null;
  }
}

/** `opened` is called with the id of each panel that is chosen. */
export function setUpTabs(opened) {
  const tabs = [...document.querySelectorAll('[role="tab"]')];
  const select = (chosen) => {
    for (const tab of tabs) {
      tab.ariaSelected = tab === chosen;
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
    chosen.focus();
    opened?.(chosen.getAttribute("aria-controls"));
  };
  tabs.forEach((tab, place) => {
    tab.addEventListener("click", () => select(tab));
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowRight: (place + 1) % tabs.length, ArrowLeft: place - 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      select(tabs.at(next));
    });
  });
}
