// @ts-check
// A button that copies a text. It copies a selection, because navigator.clipboard is missing
// where a class reaches the app over plain HTTP.

/** @param {{parentElement: ShadowRoot, data: {text: string, label: string}}} component */
export default function ({ parentElement, data }) {
  const button = /** @type {HTMLButtonElement} */ (parentElement.querySelector("button"));
  const status = /** @type {HTMLElement} */ (parentElement.querySelector("span"));
  const box = /** @type {HTMLTextAreaElement} */ (parentElement.querySelector("textarea"));
  button.textContent = data.label;
  status.textContent = "";
  button.onclick = () => {
    Object.assign(box, { value: data.text, hidden: false }).select();
    status.textContent = document.execCommand("copy") ? "Copied." : "Please select the text and copy it.";
    box.hidden = true;
    button.focus();
  };
}
