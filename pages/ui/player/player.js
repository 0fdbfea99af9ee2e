// Mounts the player in Streamlit, and connects it to the server's feeds.

const mounted = new WeakMap();
const ENDED = "The app was restarted, or lost touch with this page. Reload it to go on.";

async function ask(address, query, signal) {
  const response = await fetch(`${address}?${new URLSearchParams(query)}`, { signal });
  if (response.ok) return response.json();
  const ended = response.status === 404;
  // A run also ends when a change of the settings replaces it. Its player is then closed in time.
  if (ended) await pause(RETRY_MS);
  const explained = ended ? ENDED : response.status === 422 ? await response.text() : undefined;
  throw Object.assign(new Error(response.statusText), { explained, ended });
}

// A page switch unmounts the player, so its place is kept in the tab's storage.
function recall({ key, address, view }) {
  const saved = JSON.parse(sessionStorage.getItem(`lstt-player-${key}`)) ?? {};
  return { ...(saved.address === address ? saved : { speed: saved.speed, tab: saved.tab }), ...view };
}

function remember({ key, address }, player) {
  sessionStorage.setItem(`lstt-player-${key}`, JSON.stringify({ address, ...player.snapshot() }));
}

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".player");
  const signature = JSON.stringify(data.config) + data.address + data.ticket;
  let entry = mounted.get(root);
  clearTimeout(entry?.leaving);
  // Streamlit may clean up just before it calls again with new data; then the player lives on.
  const leave = () => {
    entry.leaving = setTimeout(entry.close);
  };
  // The preview stays until the server has answered the last drag.
  if (entry?.player.gripped || entry?.ticket > data.ticket) return leave;
  if (entry?.signature !== signature) {
    const carried = entry?.ticket && entry.player.carried();
    entry?.close();
    const loadChunk = (start, stop, signal, beside) => ask(data.address, { start, stop, ...(beside && { beside }) }, signal);
    const player = new Player(root, data.config, loadChunk, carried || recall(data));
    if (data.view) player.onView = (view) => setStateValue("view", view);
    const close = () => {
      remember(data, player);
      player.destroy();
      mounted.delete(root);
    };
    mounted.set(root, (entry = { signature, player, close }));
  }
  const dress = JSON.stringify(data.look) + data.pictures;
  if (entry.dress !== dress) {
    entry.dress = dress;
    const send = (moves) => setStateValue("edit", { moves, ticket: (entry.ticket = Math.max(Date.now(), data.ticket + 1)) });
    entry.player.dress(data.setting, data.look, (query, signal) => ask(data.pictures, query, signal), data.editable && send);
  }
  root.dataset.run = data.address;
  return leave;
}
