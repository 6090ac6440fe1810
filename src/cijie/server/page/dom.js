// Text from the user or the server enters the page only as textContent or an attribute's value.

export const byId = (id) => document.getElementById(id);

export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** Fill a select from [value, label] pairs, and choose the first of `wanted` that is there. */
export function setOptions(select, pairs, ...wanted) {
  const options = pairs.map(([value, label]) => new Option(label, value));
  const describe = (list) => JSON.stringify([...list].map(({ value, text }) => [value, text]));
  // Replacing them would close a list that the user has open.
  if (describe(options) !== describe(select.options)) select.replaceChildren(...options);
  const values = pairs.map(([value]) => value);
  select.value = wanted.find((value) => values.includes(value)) ?? values[0];
}
