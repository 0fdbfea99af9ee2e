// Mounts the player in Streamlit, and connects it to the server's feed.

const mounted = new WeakMap();

async function loadChunk(address, start, stop, signal) {
  const response = await fetch(`${address}?start=${start}&stop=${stop}`, { signal });
  if (response.ok) return response.json();
  const explained = response.status === 422 ? await response.text() : undefined;
  throw Object.assign(new Error(response.statusText), { explained });
}

// A page switch unmounts the player, so its place is kept in the tab's storage.
function recall({ key, address }) {
  const saved = JSON.parse(sessionStorage.getItem(`lstt-player-${key}`)) ?? {};
  return saved.address === address ? saved : { speed: saved.speed };
}

function remember({ key, address }, player) {
  sessionStorage.setItem(`lstt-player-${key}`, JSON.stringify({ address, ...player.snapshot() }));
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".player");
  const signature = JSON.stringify(data.config) + data.address;
  let entry = mounted.get(root);
  clearTimeout(entry?.leaving);
  if (entry?.signature !== signature) {
    entry?.close();
    const hooks = {
      load: (start, stop, signal) => loadChunk(data.address, start, stop, signal),
      pick: data.pickable && ((shuffle) => entry.send("pick", { address: data.address, shuffle })),
    };
    entry = { signature, send: setTriggerValue };
    entry.player = new Player(root, data.config, hooks, recall(data));
    const { player } = entry;
    entry.close = () => {
      remember(data, player);
      player.destroy();
      mounted.delete(root);
    };
    mounted.set(root, entry);
  }
  entry.send = setTriggerValue;
  if (!data.config.follow) entry.player.picked = data.picked;
  entry.player.update();
  root.dataset.run = data.address;
  // Streamlit may clean up just before it calls again with new data; then the player lives on.
  return () => {
    entry.leaving = setTimeout(entry.close);
  };
}
