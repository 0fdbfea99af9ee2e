// Writes the view's query into the address, beside Streamlit's own keys for an embedded app.

export default function ({ data }) {
  const embedding = [...new URLSearchParams(location.search)].filter(([key]) => key.startsWith("embed"));
  const query = [String(new URLSearchParams(embedding)), data.query].filter(Boolean).join("&");
  history.replaceState(history.state, "", location.pathname + (query && `?${query}`));
}
