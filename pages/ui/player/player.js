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
function recall({ key, address }) {
  const saved = JSON.parse(sessionStorage.getItem(`lstt-player-${key}`)) ?? {};
  return saved.address === address ? saved : { speed: saved.speed, tab: saved.tab };
}

function remember({ key, address }, player) {
  sessionStorage.setItem(`lstt-player-${key}`, JSON.stringify({ address, ...player.snapshot() }));
}

export default function ({ parentElement, data }) {
  const root = parentElement.querySelector(".player");
  const signature = JSON.stringify(data.config) + data.address;
  let entry = mounted.get(root);
  clearTimeout(entry?.leaving);
  if (entry?.signature !== signature) {
    entry?.close();
    const loadChunk = (start, stop, signal) => ask(data.address, { start, stop }, signal);
    const player = new Player(root, data.config, loadChunk, recall(data));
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
    entry.player.dress(data.setting, data.look, (query, signal) => ask(data.pictures, query, signal));
  }
  root.dataset.run = data.address;
  // Streamlit may clean up just before it calls again with new data; then the player lives on.
  return () => {
    entry.leaving = setTimeout(entry.close);
  };
}
