// Builds elements. Strings become text nodes, so a user's text is never read as markup.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

/** `h("button.primary", {onclick, "aria-label": "…"}, "text", child)`. */
export function h(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

export function svg(selector, ...rest) {
  return build((tag) => document.createElementNS(SVG, tag), selector, rest);
}

/** Replaces the children, leaving out null, false and "". */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (name.startsWith("on")) element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  return fill(element, rest);
}

/** Wraps a handler so that its failure is written into `slot`, and cleared by the next try. */
export function reportingTo(slot, handler) {
  return async (...values) => {
    slot.textContent = "";
    try {
      await handler(...values);
    } catch (error) {
      slot.textContent = error.attr ? `${error.attr}: ${error.message}` : error.message;
    }
  };
}

export function onSubmit(form, handler) {
  form.onsubmit = (event) => {
    event.preventDefault();
    handler(Object.fromEntries(new FormData(form)));
  };
}
