// Writes the view's query into the address, beside Streamlit's own keys for an embedded app.
// A screen that counts its steps gets an entry of the history for each, and hears of Back.

export default function ({ data, setTriggerValue }) {
  const embedding = [...new URLSearchParams(location.search)].filter(([key]) => key.startsWith("embed"));
  const query = [String(new URLSearchParams(embedding)), data.query].filter(Boolean).join("&");
  const path = location.pathname;
  const counts = data.step !== undefined;
  // An entry that is not yet ours has just been made, by a link or by a change of screen.
  const isNew = counts && history.state?.lstt && (window.lsttStep ?? data.step) !== data.step;
  const state = counts ? { ...history.state, lstt: { extra: data.extra } } : history.state;
  history[isNew ? "pushState" : "replaceState"](state, "", path + (query && `?${query}`));
  window.lsttStep = data.step;
  window.onpopstate = (event) => {
    if (counts && location.pathname === path && event.state?.lstt) {
      setTriggerValue("returned", { query: location.search, ...event.state.lstt });
    }
  };
}
