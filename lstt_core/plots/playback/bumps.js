// @ts-check
// The model taken apart: each Gaussian bump at its centre, with its width, weight and sign.

/**
 * Centres and radii are shares of each axis. Those of `count` with a blank cell are left out.
 * @typedef {{centres: number[][], weights: number[], radii: number[], constant: number, sigma: number, count: number}} Bumps
 */

const BUMP_STEPS = 120;

/** @param {number} weight */
const signed = (weight) => `${weight < 0 ? "−" : "+"}${formatNumber(Math.abs(weight))}`;

/** The bumps' numbers, from the heaviest down. @param {Bumps} bumps */
const byWeight = ({ weights }) => weights.map((_, k) => k).sort((a, b) => Math.abs(weights[b]) - Math.abs(weights[a]));

/** The sum, with its two heaviest bumps written out. @param {Bumps} bumps */
function bumpFormula(bumps) {
  const terms = byWeight(bumps).slice(0, 2).map((k, place) => `${signed(bumps.weights[k]).replace(/^./, "$&\u00a0")}\u00a0K${"₁₂"[place]}(x)`);
  const rest = bumps.count - terms.length;
  return `r(x) = ${formatNumber(bumps.constant)} ${terms.join(" ")}${rest ? ` +\u00a0${rest}\u00a0more` : ""}`;
}

/** @param {Bumps} bumps @param {boolean} flat @param {boolean} reverse */
function bumpWords({ sigma }, flat, reverse) {
  const [raising, lowering] = reverse ? ["Blue", "orange"] : ["Orange", "blue"];
  return (
    `The estimate is a constant plus many bumps, each with a weight. The bump with the centre c is ` +
    `K(x)\u00a0=\u00a0exp(−‖x\u00a0−\u00a0c‖²\u00a0/\u00a02σ²), and here σ\u00a0=\u00a0${formatNumber(sigma)}. ` +
    `${flat ? "Each thin curve is a bump times its weight." : "Each ring has the radius σ, and a larger dot has a larger weight."} ` +
    `${raising} bumps raise the ratio, and ${lowering} ones lower it. Point at a dot to see its bump alone.`
  );
}

class BumpsPanel {
  /** @param {HTMLElement} host @param {any} ground  a Ground */
  constructor(host, ground) {
    this.host = host;
    this.ground = ground;
    /** @type {Bumps | null} */
    this.bumps = null;
    /** @type {number | null} */
    this.alone = null;
    /** @type {number[][]} */
    this.spots = [];
    this.svg = svgNode("svg", { "aria-hidden": true });
    this.layer = new Layer("");
    this.reading = element("output", { className: "reading", hidden: true });
    host.replaceChildren(this.svg, this.layer.node, this.reading);
    host.onpointerdown = host.onpointermove = (event) => this.onPointer(event);
    host.onpointerleave = (event) => event.pointerType === "mouse" && this.single(null);
    host.onblur = () => this.single(null);
    host.onkeydown = (event) => this.onKey(event);
    this.resizer = new ResizeObserver(() => this.draw());
    this.resizer.observe(host);
  }

  destroy() {
    this.resizer.disconnect();
  }

  /** @param {Bumps} bumps */
  show(bumps) {
    this.bumps = bumps;
    this.draw();
  }

  /** @param {number | null} bump */
  single(bump) {
    if (bump === this.alone) return;
    this.alone = bump;
    this.draw();
  }

  /** @param {PointerEvent} event */
  onPointer({ clientX, clientY }) {
    const { left, top } = this.host.getBoundingClientRect();
    const distances = this.spots.map(([x, y]) => Math.hypot(left + x - clientX, top + y - clientY));
    const least = Math.min(...distances);
    this.single(least < this.host.clientWidth / 10 ? distances.indexOf(least) : null);
  }

  /** The arrows go through the bumps by their weight. @param {KeyboardEvent} event */
  onKey(event) {
    const arrow = /** @type {Record<string, number[]>} */ (ARROWS)[event.key];
    if (!arrow || !this.bumps) return;
    event.preventDefault();
    const order = byWeight(this.bumps);
    this.single(this.alone === null ? order[0] : order[clamp(order.indexOf(this.alone) + arrow[0] - arrow[1], 0, order.length - 1)]);
  }

  draw() {
    const { host, ground, bumps, alone } = this;
    const { clientWidth: width, clientHeight: height } = host;
    if (!bumps || !width || !height) return;
    const em = parseFloat(getComputedStyle(host).fontSize);
    const heaviest = Math.max(1e-300, ...bumps.weights.map(Math.abs));
    const [low, high] = [Math.min(0, ...bumps.weights) - 0.08 * heaviest, Math.max(0, ...bumps.weights) + 0.08 * heaviest];
    /** @type {any} */
    const view = ground.flat
      ? new FramedView(ground, width, height, em, axisTicks([low, high], 5), "weight")
      : new ContourView(ground, width, height, em);
    /** @param {number} weight */
    const rise = (weight) => (weight - low) / (high - low);
    this.svg.replaceChildren(...view.axes());
    this.spots = bumps.centres.map(([u, v], k) => view.toScreen(u, v ?? rise(bumps.weights[k])));
    const paint = (/** @type {CanvasRenderingContext2D} */ context) => {
      view.clip(context);
      const order = byWeight(bumps).reverse();
      const colorOf = (/** @type {number} */ k) => ground.colors[Number(bumps.weights[k] < 0 !== ground.scale.reverse)];
      for (const k of alone === null ? order : [alone]) {
        const path = ground.flat ? this.curve(view, bumps, k, rise) : this.ring(view, bumps, k);
        context.globalAlpha = k === alone ? 1 : 0.07 + 0.5 * (bumps.weights[k] / heaviest) ** 2;
        if (k === alone) this.fill(context, view, bumps, k, path, colorOf(k));
        stroke(context, path, colorOf(k), k === alone ? 2 : 1);
      }
      for (const k of order) {
        context.globalAlpha = alone === null || k === alone ? 1 : 0.18;
        const radius = em * (0.12 + 0.33 * Math.sqrt(Math.abs(bumps.weights[k]) / heaviest));
        this.dot(context, this.spots[k], ground.flat ? 0.7 * radius : radius, colorOf(k), bumps.weights[k] > 0);
      }
    };
    this.layer.paint(paint, null);
    this.reading.hidden = alone === null;
    if (alone === null) return;
    const weight = bumps.weights[alone];
    this.reading.classList.toggle("above", this.spots[alone][1] > height / 2);
    this.reading.value = `This bump has the weight ${signed(weight)}. It ${weight < 0 ? "lowers" : "raises"} the ratio near its centre.`;
  }

  /** @param {any} view @param {Bumps} bumps @param {number} k */
  ring({ box }, { radii }, k) {
    const path = new Path2D();
    path.ellipse(this.spots[k][0], this.spots[k][1], radii[0] * box.width, radii[1] * box.height, 0, 0, 2 * Math.PI);
    return path;
  }

  /** It starts and ends at 0, outside the frame. @param {any} view @param {Bumps} bumps @param {number} k @param {(weight: number) => number} rise */
  curve(view, { centres, weights, radii }, k, rise) {
    const path = new Path2D();
    for (let step = -1; step <= BUMP_STEPS + 1; step++) {
      const away = (8 * step) / BUMP_STEPS - 4;
      const [x, y] = view.toScreen(centres[k][0] + away * radii[0], rise(Math.abs(away) > 4 ? 0 : weights[k] * Math.exp(-0.5 * away ** 2)));
      path.lineTo(x, y);
    }
    return path;
  }

  /**
   * One bump in its colour, which in two columns fades as the bump does.
   * @param {CanvasRenderingContext2D} context @param {any} view @param {Bumps} bumps @param {number} k @param {Path2D} path @param {string} color
   */
  fill(context, { box }, { radii }, k, path, color) {
    const tint = (/** @type {number} */ share) => color + Math.round(140 * share).toString(16).padStart(2, "0");
    context.save();
    if (this.ground.flat) {
      context.fillStyle = tint(0.5);
      context.fill(path);
    } else {
      context.transform(radii[0] * box.width, 0, 0, radii[1] * box.height, this.spots[k][0], this.spots[k][1]);
      const glow = (context.fillStyle = context.createRadialGradient(0, 0, 0, 0, 0, 4));
      for (let stop = 0; stop <= 16; stop++) glow.addColorStop(stop / 16, tint(Math.exp(-0.5 * (stop / 4) ** 2)));
      context.fillRect(-4, -4, 8, 8);
    }
    context.restore();
  }

  /** A dot with its sign on it. @param {CanvasRenderingContext2D} context @param {number[]} spot @param {number} r @param {string} color @param {boolean} plus */
  dot(context, spot, r, color, plus) {
    const [path, arm] = [new Path2D(), 0.6 * r];
    path.arc(spot[0], spot[1], r, 0, 2 * Math.PI);
    context.fillStyle = color;
    context.fill(path);
    const sign = new Path2D(`M${spot[0] - arm} ${spot[1]}h${2 * arm}${plus ? `m${-arm} ${-arm}v${2 * arm}` : ""}`);
    if (r > 2.5) stroke(context, sign, "#fff", 0.28 * r);
  }
}
