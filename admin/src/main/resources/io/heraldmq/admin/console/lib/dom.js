// The console makes all its elements here, and a string only ever becomes a text node.

/** Makes an element, as in h("a.button", { href }, "Text"). The attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (value != null && value !== false) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...nodesOf(children));
  return element;
}

/** Replaces an element's children. */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodesOf(children));
}

/**
 * As fill, but what has not changed stays, with its focus and selected text. It keeps its listeners
 * too, so an element whose listener is for one thing among several needs a data-key on or above it.
 */
export function patch(parent, ...children) {
  const wanted = nodesOf(children);
  const present = [...parent.childNodes];
  wanted.forEach((node, i) => {
    const old = present[i];
    if (!old) {
      parent.append(node);
    } else if (old.isEqualNode(node)) {
      return;
    } else if (
      old.childElementCount &&
      old.tagName !== "BUTTON" &&
      old.cloneNode().isEqualNode(node.cloneNode())
    ) {
      patch(old, [...node.childNodes]);
    } else {
      const focused = old === document.activeElement;
      old.replaceWith(node);
      if (focused) node.focus?.();
    }
  });
  present.slice(wanted.length).forEach((node) => node.remove());
}

function nodesOf(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "")
    .map((child) => (child instanceof Node ? child : new Text(child)));
}
