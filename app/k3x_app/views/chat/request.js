// What the model receives for one reply, token by token, and what the next request would cost.

import { el, fill } from "../../figures/lib/index.js";
import { choice, counted, keyed, pngUrl, scroller } from "./parts.js";

/** @typedef {import("./types.js").View} View */
/** @typedef {import("./types.js").Request} Request */

const TILE = 28; // pixels a token, on the page as in the picture
/** @type {Record<string, string>} */
const KINDS = { tools: "tool list", prefix: "reply opens", tool: "tool result" };
/** @type {Record<string, string>} */
const WHY = {
  same: "The cache serves what matches an earlier request, up to KDA’s last checkpoint in it.",
  thinking: "An earlier request matches only up to the first thinking that differs.",
  effort: "The effort is stated near the start, so requests at other efforts match no further.",
};

/** @type {(label: string, id: number, request: Request, classes: string, about: string) => HTMLElement} */
function token(label, id, request, classes, about) {
  const special = request.special.includes(id);
  const attributes = {
    class: `token ${classes}${special ? " special" : ""}`,
    title: `${label}\nid ${id}, ${about}`,
  };
  return el("span", attributes, special ? label.replace(/^<\|?|\|?>$/g, "") : label);
}

/** @param {Request} request @param {number} at */
function promptToken(request, at) {
  const [kind, how] = at < request.cached ? ["cached", "from the cache"] : ["read", "computed"];
  const about = `position ${at}, ${how}`;
  const picture = request.pictures.find(
    ({ start, grid }) => at >= start && at < start + grid[0] * grid[1],
  );
  if (!picture) return token(request.labels[at], request.ids[at], request, kind, about);
  const [index, columns] = [at - picture.start, picture.grid[1]];
  const tile = el("span", {
    class: `tile ${kind}`,
    title: `One of the picture’s vectors, ${about}`,
  });
  tile.classList.toggle("row-end", index % columns === columns - 1);
  tile.style.backgroundImage = `url(${pngUrl(picture.png)})`;
  tile.style.backgroundPosition = `${-TILE * (index % columns)}px ${-TILE * Math.floor(index / columns)}px`;
  return tile;
}

/** @type {(kind: string, count: number, tokens: HTMLElement[]) => HTMLElement} */
const row = (kind, count, tokens) =>
  el(
    "div",
    { class: "message", "data-kind": kind },
    el("span", { class: "kind" }, KINDS[kind] ?? kind, el("small", {}, count)),
    el("span", { class: "tokens" }, ...tokens),
  );

/** @param {Request} request */
function prompt(request) {
  const rows = request.spans.map(({ kind, start, end }, i) => {
    const first = i ? start : 0; // the start token goes with the first message
    const tokens = Array.from({ length: end - first }, (_, n) => promptToken(request, first + n));
    return row(kind, tokens.length, tokens);
  });
  return el("div", {}, ...rows);
}

/** @param {View} view @param {Request} request */
function reply({ written }, request) {
  const tokens = written.map(({ label, id, channel, draft }) => {
    const about = draft ? `drafted and ${draft}` : "written by the model itself";
    return token(label, id, request, `written ${channel ?? ""} ${draft ?? ""}`, about);
  });
  return row("it writes", written.filter((each) => each.draft !== "rejected").length, tokens);
}

/** @type {(kind: string, text: string) => HTMLElement} */
const key = (kind, text) => el("span", { class: `token ${kind}` }, text);

/** @param {View} view @param {Request} request */
function summary({ written, entries, shown }, { cached, ids }) {
  const parts = [
    key("cached", `${cached} from the cache`),
    key("read", `${ids.length - cached} computed`),
  ];
  const writing = typeof shown === "number" ? entries[shown]?.writing : null;
  if (!writing) return [...parts, el("span", { class: "note" }, WHY[String(shown)])];
  /** @param {string} draft */
  const drafts = (draft) => written.filter((each) => each.draft === draft).length;
  const [count, passes] = [written.length - drafts("rejected"), writing.passes];
  parts.push(key("written", `${count} written in ${counted(passes, "pass", "passes")}`));
  if (!writing.settings.drafts) return parts;
  const accepted = key("written accepted", `${drafts("accepted")} accepted`);
  return [...parts, accepted, key("written rejected", `${drafts("rejected")} rejected`)];
}

/** @param {import("./types.js").Send} send */
export function requestPane(send) {
  const pane = scroller("The request’s tokens", "request");
  const [title, counts] = [el("span", { class: "title" }), el("p", { class: "counts" })];
  const forecasts = el("div", { class: "forecasts" });
  const [showTokens, showForecasts] = [keyed(pane.content), keyed(forecasts)];
  const thinking = choice(
    "Old thinking",
    "Whether earlier replies are sent back with their thinking, as K3 expects.",
    [
      [true, "keep"],
      [false, "drop"],
    ],
    (keep) => send("set", { keep_thinking: keep }),
  );
  const drafts = choice(
    "Drafting",
    "A small draft layer guesses up to 4 tokens, and one pass of the model checks them all.",
    [
      [0, "off"],
      [4, "on"],
    ],
    (count) => send("set", { drafts: count }),
  );
  const next = el(
    "div",
    {},
    el(
      "p",
      { class: "note" },
      "How much of this conversation would the cache serve for your next message?",
    ),
    forecasts,
  );

  /** @param {import("./types.js").Forecast} forecast @param {number} longest @param {boolean} pressed */
  function bar({ name, label, cached, tokens }, longest, pressed) {
    const part = (/** @type {string} */ kind, /** @type {number} */ count) =>
      el("span", { class: kind, style: `width: ${(100 * count) / longest}%` });
    return el(
      "button",
      { type: "button", "aria-pressed": pressed, onclick: () => send("show", pressed ? -1 : name) },
      el("span", {}, label),
      el("span", { class: "track" }, part("cached", cached), part("read", tokens - cached)),
      el("span", {}, `${cached} of ${tokens}`),
    );
  }

  let lastShown = /** @type {View["shown"]} */ (null);
  const badge = el("span", { class: "badge measured" }, "Scaled model, chat variant");
  const controls = el("div", { class: "row" }, thinking.node, drafts.node);
  return {
    node: el(
      "section",
      { class: "half" },
      el("header", {}, title, badge),
      counts,
      pane.node,
      next,
      controls,
    ),
    settle: pane.settle,
    /** @param {View} view */
    update(view) {
      const { request, shown, settings, busy, entries } = view;
      const number = entries.filter((entry, at) => entry.writing && at <= Number(shown)).length;
      const which =
        typeof shown === "string"
          ? "would receive next"
          : `receives${number ? ` for reply ${number}` : ""}`;
      title.textContent = `What the model ${which}`;
      fill(counts, ...(request ? summary(view, request) : ["Send a message to see its tokens."]));
      /** @type {Parameters<typeof showTokens>[0]} */
      const items = request ? [[JSON.stringify(request), () => prompt(request)]] : [];
      if (request && view.written.length)
        items.push([JSON.stringify(view.written), () => reply(view, request)]);
      showTokens(items);
      pane.settle(shown !== lastShown);
      lastShown = shown;
      thinking.show([settings.keep_thinking], busy);
      drafts.show([settings.drafts], busy);
      next.inert = busy;
      if (busy) return;
      next.hidden = !view.forecasts.length;
      const longest = Math.max(...view.forecasts.map((each) => each.tokens));
      showForecasts(
        view.forecasts.map((each) => [
          JSON.stringify([each, longest, shown]),
          () => bar(each, longest, each.name === shown),
        ]),
      );
    },
  };
}
