// One picture: axes, a surface, the rows, and a sentence on the place under the pointer.

// One step, in milliseconds: the labels turn over, and the new surface settles after them.
const RELABEL_MS = 280;
const REFIT = { duration: 440, easing: "cubic-bezier(0.1, 0.5, 0.3, 1)" };
const CROSS_FADE = { duration: 330 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// Two canvases, so that the browser can fade from the last painting to the next by itself.
class Layer {
  constructor(className) {
    this.canvases = [element("canvas"), element("canvas")];
    this.node = element("div", { className: `layer ${className}` }, ...this.canvases);
  }

  paint(draw, fade) {
    if (fade) this.canvases.reverse();
    const [front, back] = this.canvases;
    const [width, height] = [this.node.clientWidth, this.node.clientHeight];
    // Setting the size also clears the canvas and its state.
    Object.assign(front, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const context = front.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    draw(context);
    for (const [canvas, opacity] of [[front, 1], [back, 0]]) {
      canvas.className = opacity ? "front" : "";
      for (const animation of canvas.getAnimations()) animation.cancel();
      if (fade) canvas.animate({ opacity: [1 - opacity, opacity] }, { ...fade, fill: "backwards" });
    }
  }
}

class Panel {
  // `camera` is null, or the 3-D view's { turn, moved }, which the panels share.
  constructor(host, ground, camera) {
    Object.assign(this, { host, ground, camera, dots: new Dots(ground) });
    this.svg = svgNode("svg", { "aria-hidden": true });
    // The paintings outlast a panel, so that the next one can fade in over them.
    [this.surface, this.rows] = host.layers ??= [new Layer("surface"), new Layer("rows")];
    this.probe = element("i", { className: "probe", hidden: true });
    this.reading = element("output", { className: "reading", hidden: true });
    const layers = camera ? [this.rows, this.surface] : [this.surface, this.rows];
    host.replaceChildren(this.svg, ...layers.map(({ node }) => node), this.probe, this.reading);
    host.classList.toggle("flat", ground.flat);
    host.classList.toggle("turnable", Boolean(camera));
    host.onpointerdown = host.onpointermove = (event) => this.onPointer(event);
    host.onpointerleave = (event) => event.pointerType === "mouse" && this.point(null);
    host.onblur = () => this.point(null);
    host.onkeydown = (event) => this.onKey(event);
    this.resizer = new ResizeObserver(() => this.layOut());
    this.resizer.observe(host);
  }

  destroy() {
    this.resizer.disconnect();
    cancelAnimationFrame(this.turning);
  }

  layOut() {
    const { clientWidth: width, clientHeight: height } = this.host;
    if (!width || !height) return;
    const em = parseFloat(getComputedStyle(this.host).fontSize);
    const View = this.ground.flat ? CurveView : this.camera ? ReliefView : ContourView;
    this.view = new View(this.ground, width, height, em, this.camera?.turn);
    this.svg.replaceChildren(...this.view.axes());
    this.pointer = null;
    if (this.frame) this.show(this.frame, this.entrance);
    this.entrance = null;
  }

  // `frame` has the rows' `sides`, and packed `values` unless there is no surface yet.
  // `motion` is "step", "fade" or nothing.
  show(frame, motion) {
    const before = this.frame?.sides ?? frame.sides;
    this.frame = frame;
    this.values = frame.values && unpack(frame.values);
    this.host.dataset.sides = frame.sides;
    cancelAnimationFrame(this.turning);
    if (!this.view || !this.host.clientWidth) return;
    const { view, values, ground } = this;
    const unreadable = (this.unreadable = values && !frame.exact ? unreadablePlaces(ground, frame.sides, values) : null);
    view.ground = unreadable ? readableGround(ground, unreadable) : ground;
    const stepping = motion === "step" && !isStill();
    const fade = !motion || isStill() ? null : stepping ? REFIT : CROSS_FADE;
    const clipped = (draw) => (context) => {
      view.clip(context);
      draw(context);
    };
    const paint = (context) => {
      if (values) view.paint(context, values);
      this.hatched = Boolean(unreadable) && hatch(context, view, ground, unreadable);
    };
    this.surface.paint(clipped(paint), fade);
    const started = performance.now();
    const turnOver = () => {
      const share = stepping ? Math.min(1, (performance.now() - started) / RELABEL_MS) : 1;
      const draw = (context) => this.dots.paint(context, view, frame.sides, before, share);
      this.rows.paint(clipped(draw), stepping ? null : fade);
      if (share < 1) this.turning = requestAnimationFrame(turnOver);
    };
    turnOver();
    this.point(this.pointer);
    this.onPaint?.();
  }

  onPointer(event) {
    const { left, top } = this.host.getBoundingClientRect();
    if (this.camera && event.buttons && event.type === "pointermove") {
      this.camera.moved((3 * (event.clientX - left - this.dragged)) / this.host.clientWidth);
    } else {
      this.point([event.clientX - left, event.clientY - top]);
    }
    this.dragged = event.clientX - left;
  }

  onKey(event) {
    const move = ARROWS[event.key];
    if (!move) return;
    event.preventDefault();
    if (this.camera && event.shiftKey) return this.camera.moved(0.15 * move[0]);
    const { clientWidth: width, clientHeight: height } = this.host;
    const [x, y] = this.pointer ?? [width / 2, height / 2];
    this.point([clamp(x + (move[0] * width) / 25, 0, width), clamp(y - (move[1] * height) / 25, 0, height)]);
  }

  point(pointer) {
    this.pointer = pointer;
    const place = pointer && this.values && this.view?.locate(...pointer);
    this.probe.hidden = this.reading.hidden = !place;
    if (!place) return;
    const [x, y] = pointer;
    Object.assign(this.probe.style, { left: `${x}px`, top: `${y}px` });
    this.reading.classList.toggle("above", y > this.host.clientHeight / 2);
    this.reading.value = readPlace(this.ground, this.frame, this.values, this.unreadable, place);
  }
}
