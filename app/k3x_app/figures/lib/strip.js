// The token strip: the prompt as the model sees it, which figures paint their values on.

import { inkOn } from "./colors.js";
import { playButton, slider } from "./controls.js";
import { el } from "./dom.js";
import { watchWhenSeen } from "./selection.js";
import { pointAt } from "./tooltip.js";
import { wholePrompt } from "./whole_prompt.js";

/** @typedef {import("./mount.js").Context} Context */
/** @typedef {import("./selection.js").Tokens} Tokens */

const PAGE = 16;
const LONG_LINE = 80;
let strips = 0;

/** Any token of the prompt in running text, with its position. @param {Tokens} tokens @param {number} position */
export const nameAt = (tokens, position) =>
  el(
    "span",
    { style: "white-space: nowrap" },
    el("code", {}, tokens.labelAt(position)),
    el("sub", { class: "position" }, position),
  );

/** The same, for one in the window. @param {Tokens} tokens @param {number} index */
export const tokenName = (tokens, index) => nameAt(tokens, tokens.start + index);

/** What the marks in a token's label stand for. @param {string} label */
function marksIn(label) {
  const part = label.match(/⟨(\d)\/(\d)⟩/);
  const marks = [
    label.includes("·") && "· is a space",
    label.includes("↵") && "↵ is a new line",
    label.includes("⇥") && "⇥ is a tab",
    part && `part ${part[1]} of a character split over ${part[2]} tokens`,
  ].filter(Boolean);
  return marks.length > 0 && el("span", { class: "note" }, marks.join("; "));
}

/** Lines flow like words, so that a prompt of many short ones stays compact. @param {HTMLElement[]} chips */
function intoLines(chips) {
  const lines = [el("span", { class: "line" })];
  for (const chip of chips) {
    const [line, label] = [lines[lines.length - 1], chip.textContent ?? ""];
    line.append(chip);
    // A line is painted as a whole, so a long one is cut after a sentence.
    const isLong = line.childElementCount >= LONG_LINE && /[.?!。]$/.test(label);
    if (isLong || label.includes("↵")) lines.push(el("span", { class: "line" }));
  }
  return lines;
}

/**
 * Colours the chips. Lines that are scrolled out of sight wait until they come near.
 * @param {Context} ctx
 * @param {HTMLElement} strip
 * @param {HTMLElement[]} chips
 * @returns {(colorOf: (index: number) => string | null) => void} Takes a scale's `css`, or `color`.
 */
function painter(ctx, strip, chips) {
  const painted = chips.map(() => "");
  /** @type {Set<Element | null>} */
  const hidden = new Set();
  /** @type {(index: number) => string | null} */
  let latest = () => null;
  function paint(colorOf = latest) {
    latest = colorOf;
    chips.forEach((chip, i) => {
      if (hidden.has(chip.parentElement)) return;
      const background = colorOf(i) ?? "";
      if (background === painted[i]) return;
      painted[i] = background;
      chip.style.cssText = background && `background:${background};color:${inkOn(background)}`;
    });
  }
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) hidden.delete(target);
        else hidden.add(target);
      }
      paint();
    },
    { root: strip, rootMargin: "24px" },
  );
  for (const line of strip.children) observer.observe(line);
  ctx.signal.addEventListener("abort", () => observer.disconnect());
  return paint;
}

/**
 * Click or use the arrow keys to select a token. A long prompt also gets its `whole` bar.
 * @param {Context} ctx
 * @param {Tokens} tokens
 * @param {object} [options]
 * @param {string} [options.label]
 * @param {(index: number) => import("./tooltip.js").Lines} [options.describe] Tooltip lines.
 * @param {boolean} [options.causal] Fade the tokens after the selected one.
 * @param {number} [options.maxHeight]
 * @param {number} [options.width] The figure's, unless given.
 */
export function tokenStrip(ctx, tokens, options = {}) {
  const {
    label = "Tokens",
    describe = () => [],
    causal = false,
    maxHeight = tokens.all ? 56 : 104,
  } = options;
  const id = `strip${strips++}`;
  const chips = tokens.labels.map((text, i) =>
    el("span", { class: "token", role: "option", id: `${id}-${i}`, "data-index": i }, text),
  );
  const node = el(
    "div",
    { class: "strip", role: "listbox", tabindex: 0, "aria-label": label },
    ...intoLines(chips),
  );
  node.style.maxHeight = `${maxHeight}px`;

  /** @param {number} index */
  const lines = (index) => [
    tokenName(tokens, index),
    ...describe(index),
    marksIn(tokens.labels[index]),
  ];
  /** @param {Event} event */
  const indexOf = (event) => Number(/** @type {HTMLElement} */ (event.target).dataset.index);
  node.addEventListener("pointermove", (event) => {
    if (indexOf(event) >= 0) ctx.tooltip.show(lines(indexOf(event)), event);
    else ctx.tooltip.hide();
  });
  node.addEventListener("pointerleave", ctx.tooltip.hide);
  node.addEventListener("click", (event) => {
    if (!(indexOf(event) >= 0)) return;
    tokens.select(indexOf(event));
    // With a mouse, a locked tooltip would only cover the tokens that were just painted.
    const show = matchMedia("(hover: none)").matches ? ctx.tooltip.lock : ctx.tooltip.show;
    show(lines(tokens.index), event);
  });
  node.addEventListener("keydown", (event) => {
    const far = tokens.count;
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };
    const step = { ...steps, PageUp: -PAGE, PageDown: PAGE, Home: -far, End: far }[event.key];
    if (!step) return;
    event.preventDefault();
    tokens.select(tokens.index + step);
    ctx.tooltip.show(lines(tokens.index), pointAt(chips[tokens.index]));
  });

  let revealing = 0;
  function reveal() {
    const top = chips[tokens.index].offsetTop;
    if (top < node.scrollTop || top + 24 > node.scrollTop + node.clientHeight) {
      node.scrollTop = top - node.clientHeight + 52;
    }
  }
  /** @type {HTMLElement | undefined} */
  let selected;
  tokens.watch((index) => {
    selected?.removeAttribute("aria-selected");
    selected = chips[index];
    selected.setAttribute("aria-selected", "true");
    node.setAttribute("aria-activedescendant", selected.id);
  });
  /** @type {HTMLElement | undefined} */
  let outlined;
  // The outline is a class of its own, since moving it has a strip painted even off screen.
  watchWhenSeen(ctx, tokens, node, (index) => {
    outlined?.classList.remove("outlined");
    outlined = chips[index];
    outlined.classList.add("outlined");
    if (causal) for (const [i, chip] of chips.entries()) chip.classList.toggle("later", i > index);
    // Reading the layout waits until every figure has made its changes.
    cancelAnimationFrame(revealing);
    revealing = requestAnimationFrame(reveal);
  });

  const whole = tokens.all && wholePrompt(ctx, tokens, options.width ?? ctx.width);
  const paint = painter(ctx, node, chips);
  return { node: whole ? el("div", {}, whole.node, node) : node, chips, paint, whole };
}

/** Play and scrub through the tokens. @param {Context} ctx @param {Tokens} tokens */
export function tokenScrubber(ctx, tokens, { interval = 220 } = {}) {
  const last = tokens.count - 1;
  const play = playButton(ctx, {
    interval,
    onStart: () => tokens.index === last && tokens.select(0),
    step() {
      tokens.select(tokens.index + 1);
      return tokens.index < last;
    },
  });
  const position = slider(ctx, {
    label: "Token",
    min: tokens.start,
    max: tokens.start + last,
    value: tokens.start + tokens.index,
    wide: true,
    format: String,
    onInput(value) {
      play.stop();
      tokens.select(value - tokens.start);
    },
  });
  tokens.watch((index) => position.set(tokens.start + index));
  return el("div", { class: "row" }, play.node, position.node);
}
