// @ts-check
// The values of the lesson's own sliders. A slider and its picture are separate components, so they
// meet in the tab's storage, which also carries a choice from one card to the next.

/** @typedef {{key: string, label: string, values: number[], start: number}} Knob */

const Knobs = {
  /** The place in `values` that is nearest to what was last set. @param {Knob} knob */
  place({ key, values, start }) {
    const held = Number(sessionStorage.getItem(`lstt-knob-${key}`) ?? start);
    const gaps = values.map((value) => Math.abs(value - held) / (value + held || 1));
    return Math.max(gaps.indexOf(Math.min(...gaps)), 0);
  },

  /** @param {Knob} knob */
  value: (knob) => knob.values[Knobs.place(knob)],

  /** @param {Knob} knob @param {number} place */
  set({ key, values }, place) {
    sessionStorage.setItem(`lstt-knob-${key}`, String(values[place]));
    dispatchEvent(new Event("lstt-knob"));
  },

  /** Calls `show` at each change, until the function that it returns is called. @param {() => void} show */
  watch(show) {
    addEventListener("lstt-knob", show);
    return () => removeEventListener("lstt-knob", show);
  },
};
