// Making elements. Children that are strings become text, never markup.
"use strict";

const byId = (id) => document.getElementById(id);

function make(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false) element.setAttribute(name, value);
  }
  fill(element, children);
  return element;
}

/** Replaces an element's children. Lists are flattened, and what is false or missing is left out. */
function fill(element, children) {
  element.replaceChildren();
  if (element.isConnected) element.scrollTo(0, 0);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
}

const html = (tag, attributes, ...children) => make(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  make(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);
const button = (text, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, text);

/** Scrolls a box, and nothing around it, if a child is out of sight. */
function reveal(box, child) {
  const [outer, inner] = [box.getBoundingClientRect(), child.getBoundingClientRect()];
  box.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
  if (inner.left < outer.left || inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 3;
}

const capitalised = (word) => word.charAt(0).toUpperCase() + word.slice(1);

/** The second click of a double click must not land on what the first one has brought up. */
function ignoreStrayClicks() {
  let first = null;
  const guard = (event) => {
    const control = event.target.closest("button, a");
    if (event.detail < 2) first = control;
    else if (first && control !== first) (event.preventDefault(), event.stopPropagation());
  };
  document.addEventListener("click", guard, { capture: true });
}

/** A mouse has no way to scroll sideways. */
function scrollSidewaysByWheel(event) {
  const box = event.target.closest("#moves, .line");
  if (box && box.scrollHeight <= box.clientHeight + 1) box.scrollLeft += event.deltaY;
}
