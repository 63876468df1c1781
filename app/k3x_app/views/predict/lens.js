// The logit lens: the model's best guess if it had to answer after each layer.

import {
  at,
  clamp,
  el,
  fill,
  frame,
  inkOn,
  percent,
  range,
  scaleLegend,
  sequential,
  sharedTokens,
  tokenName,
  watchWhenSeen,
} from "../../figures/lib/index.js";

const [COLUMN, LABELS] = [92, 76];

/** @type {import("../../figures/lib/index.js").Draw} */
export default function draw(ctx) {
  const { names, depths } = ctx.header;
  const { ids, chances, final } = ctx.arrays;
  const tokens = sharedTokens(ctx, ctx.header.tokens);
  const scale = sequential("attnres", 1);
  const last = depths.length - 1;
  /** @type {(index: number, depth: number, rank?: number) => [string, number]} */
  const guess = (index, depth, rank = 0) => [
    names[at(ids, index, depth)[rank]],
    at(chances, index, depth)[rank],
  ];

  const figure = frame(ctx, {
    title: "The guess, layer by layer",
    provenance: "measured",
    role: "attnres",
    lead: "The logit lens stops the model early and asks for its answer. Read a column downwards: the last row is the real prediction. Only that row was trained to answer, so early ones can be noise.",
    alt: "A table of the best next token after each layer, for the tokens around the selected one.",
    legend: [scaleLegend(scale, "Probability of the guess", percent)],
    shape: `[${depths.length} depths × ${tokens.count} tokens]`,
    csv: () => [
      ["position", "token", "depth", "guess", "probability", "probability_of_final_guess"],
      ...tokens.labels.flatMap((label, i) =>
        range(depths.length).map((d) => [
          tokens.start + i,
          label,
          depths[d],
          ...guess(i, d),
          at(final, i)[d],
        ]),
      ),
    ],
  });

  const count = clamp(Math.floor((ctx.width - LABELS) / COLUMN), 1, tokens.count);
  let first = tokens.count - count;
  /** @param {number} index @param {number} depth */
  const describe = (index, depth) => [
    ["After ", tokenName(tokens, index), `, at ${depths[depth]}`],
    ...range(ids.shape[2]).map((rank) => {
      const [name, chance] = guess(index, depth, rank);
      return [el("code", {}, name), ` ${percent(chance, 1)}`];
    }),
    [
      "The final guess ",
      el("code", {}, guess(index, last)[0]),
      ` has ${percent(at(final, index)[depth], 1)} here`,
    ],
  ];
  const heads = range(count).map((column) =>
    el("button", { type: "button", onclick: () => tokens.select(first + column) }),
  );
  const cells = range(depths.length).map((depth) =>
    range(count).map((column) => {
      const cell = el("td", { onclick: () => tokens.select(first + column) });
      return ctx.tooltip.attach(cell, () => describe(first + column, depth));
    }),
  );
  const rows = cells.map((row, depth) =>
    el("tr", {}, el("th", { scope: "row" }, depths[depth]), ...row),
  );
  figure.body.append(
    el(
      "table",
      { style: `width: ${Math.min(ctx.width, LABELS + 1.5 * COLUMN * count)}px` },
      el(
        "thead",
        {},
        el(
          "tr",
          {},
          el("th", { scope: "col", style: `width: ${LABELS}px` }, "After"),
          ...heads.map((head) => el("th", { scope: "col" }, head)),
        ),
      ),
      el("tbody", {}, ...rows),
    ),
  );

  // A page at a time: columns hold still to be read, and scrubbing need not refill them all.
  tokens.watch((index) => {
    if (index < first) first = Math.max(0, index - count + 1);
    else if (index >= first + count) first = Math.min(index, tokens.count - count);
  });

  // Row by row, as most of them lie below a laptop's window.
  cells.forEach((row, depth) => {
    let filledFrom = -1;
    watchWhenSeen(ctx, tokens, rows[depth], (index) => {
      row.forEach((cell, column) => {
        cell.classList.toggle("selected", first + column === index);
        if (filledFrom === first) return;
        const [name, chance] = guess(first + column, depth);
        const background = scale.css(chance);
        fill(cell, name).style.cssText = `background: ${background}; color: ${inkOn(background)}`;
      });
      filledFrom = first;
    });
  });

  watchWhenSeen(ctx, tokens, figure.body, (index) => {
    heads.forEach((head, column) => {
      const label = tokens.labels[first + column];
      if (head.textContent !== label) fill(head, label);
      head.setAttribute("aria-pressed", String(first + column === index));
    });
    const best = range(depths.length).map((depth) => at(ids, index, depth)[0]);
    const settled = best.findLastIndex((id) => id !== best[last]) + 1;
    figure.setNotice(
      "After ",
      tokenName(tokens, index),
      " the final guess, ",
      el("code", {}, guess(index, last)[0]),
      settled === last
        ? ", takes the lead only in the last layer."
        : `, leads from ${settled ? "" : "the "}${depths[settled]} on.`,
    );
  });
}
