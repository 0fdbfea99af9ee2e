// The drawing pad. Points go to Python once, at the end of each stroke.

const SPRAY_RADIUS = 0.07;
const SPRAY_MS = 35;
const KEY_STEP = 0.03;
const pads = new WeakMap();
// A pad goes when another source or talk mode is chosen, and this script with it.
const histories = (window.lsttPadHistories ??= new Map());

class Pad {
  constructor(root, data) {
    Object.assign(this, { root, data, side: 0, spray: true, cursor: [0.5, 0.5] });
    this.canvas = root.querySelector("canvas");
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    for (const button of root.querySelectorAll("[data-side]")) {
      button.firstChild.style.color = data.colors[button.dataset.side];
      button.onclick = () => this.set({ side: Number(button.dataset.side) });
    }
    root.querySelector(".spray").onclick = () => this.set({ spray: !this.spray });
    root.querySelector(".undo").onclick = () => this.commit(this.history.pop());
    root.querySelector(".clear").onclick = () => {
      this.begin();
      this.commit([[], []]);
    };
    this.listen(this.canvas);
  }

  listen(canvas) {
    const track = (event) => {
      const box = canvas.getBoundingClientRect();
      this.cursor = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    };
    canvas.onpointerdown = (event) => {
      if (event.button !== 0 || this.stroke) return;
      canvas.setPointerCapture(event.pointerId);
      track(event);
      this.begin();
      this.stroke = { last: this.cursor };
      this.dab();
      if (this.spray) this.stroke.timer = setInterval(() => this.add(SPRAY_RADIUS), SPRAY_MS);
    };
    canvas.onpointermove = (event) => {
      if (!this.stroke) return;
      track(event);
      const [x, y] = this.stroke.last;
      if (Math.hypot(this.cursor[0] - x, this.cursor[1] - y) < KEY_STEP) return;
      this.stroke.last = this.cursor;
      this.add(this.spray ? SPRAY_RADIUS : 0);
    };
    canvas.onpointerup = canvas.onpointercancel = () => {
      if (!this.stroke) return;
      clearInterval(this.stroke.timer);
      this.stroke = null;
      this.commit(this.points);
    };
    canvas.onkeydown = (event) => this.onKey(event);
    canvas.onfocus = canvas.onblur = () => this.draw();
  }

  onKey(event) {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }[event.key];
    if (move) {
      const cursor = this.cursor.map((at, i) => Math.min(1, Math.max(0, at + KEY_STEP * move[i])));
      this.set({ cursor });
    } else if (event.key === "Enter" || event.key === " ") {
      this.begin();
      this.dab();
      this.commit(this.points);
    } else return;
    event.preventDefault();
  }

  set(changes) {
    Object.assign(this, changes);
    this.draw();
  }

  begin() {
    this.history.push(this.points.map((side) => [...side]));
  }

  commit(points) {
    this.set({ points });
    this.send("points", { p: points[0], q: points[1] });
  }

  dab() {
    for (let i = 0; i < (this.spray ? 5 : 1); i++) this.add(this.spray ? SPRAY_RADIUS : 0);
  }

  // One point, normally scattered around the cursor.
  add(radius) {
    const { steps, limit } = this.data;
    const distance = radius * Math.sqrt(-Math.log(1 - Math.random()));
    const angle = 2 * Math.PI * Math.random();
    const point = [Math.cos(angle), Math.sin(angle)].map((along, i) =>
      Math.round(steps * (this.cursor[i] + distance * along)),
    );
    const inside = point.every((at) => at >= 0 && at <= steps);
    const rows = this.points[this.side];
    // At a random place, or the order of a stroke would look like rows that depend on each other.
    const place = Math.floor(Math.random() * (rows.length + 1));
    if (inside && rows.length < limit) rows.splice(place, 0, point);
    this.draw();
  }

  draw() {
    const { root, points, data } = this;
    for (const button of root.querySelectorAll("[data-side]")) {
      button.setAttribute("aria-pressed", Number(button.dataset.side) === this.side);
    }
    root.querySelector(".spray").setAttribute("aria-pressed", this.spray);
    const [m, n] = points.map((side) => side.length);
    root.querySelector(".undo").disabled = !this.history.length;
    root.querySelector(".clear").disabled = !(m + n);
    const full = points[this.side].length >= data.limit ? ` ${data.limit} a side is the most.` : "";
    const status = m + n ? `${m} of P and ${n} of Q.${full}` : "Click or drag to add points.";
    root.querySelector("p").textContent = status;
    this.paint();
  }

  paint() {
    const { canvas, data } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.points.forEach((points, side) => {
      pen.fillStyle = data.colors[side];
      for (const point of points) {
        const [x, y] = [(point[0] / data.steps) * width, (1 - point[1] / data.steps) * height];
        pen.beginPath();
        if (side === 0) pen.arc(x, y, 3.2, 0, 2 * Math.PI);
        else for (const [dx, dy] of [[0, -4.2], [4, 3], [-4, 3]]) pen.lineTo(x + dx, y + dy);
        pen.fill();
      }
    });
    if (!canvas.matches(":focus-visible")) return;
    pen.strokeStyle = data.colors[this.side];
    pen.strokeRect(this.cursor[0] * width - 7, (1 - this.cursor[1]) * height - 7, 14, 14);
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".pad");
  if (!pads.has(root)) pads.set(root, new Pad(root, data));
  const pad = pads.get(root);
  pad.send = setTriggerValue;
  if (pad.revision !== data.revision) {
    if (!histories.has(data.revision)) histories.set(data.revision, []);
    const history = histories.get(data.revision);
    pad.set({ revision: data.revision, points: structuredClone(data.points), history });
  }
}
