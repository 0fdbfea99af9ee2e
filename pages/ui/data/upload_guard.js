// Asks before the page is left with an upload, tells the server once it is left, and reports an
// upload that an earlier visit held.

const KEY = "lstt-upload-visit";

export default function ({ data, setTriggerValue }) {
  window.onbeforeunload = data.holding ? (event) => event.preventDefault() : null;
  window.onpagehide = (event) => event.persisted || navigator.sendBeacon(`_lstt/left/${data.visit}`);
  // A visitor who opens another link in this tab has not lost anything that they still want.
  const continued = window.lsttGuarded || performance.getEntriesByType("navigation")[0]?.type === "reload";
  window.lsttGuarded = true;
  try {
    const earlier = sessionStorage.getItem(KEY);
    if (data.holding && data.chosen) sessionStorage.setItem(KEY, data.visit);
    else sessionStorage.removeItem(KEY);
    if (continued && earlier && earlier !== data.visit) setTriggerValue("lost", true);
  } catch {
    // Storage is blocked. The address still tells the two main screens of the loss.
  }
}
