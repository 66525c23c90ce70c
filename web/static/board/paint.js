// Colours, and the style sheet and gradients that all boards on a page share.

import { html, svg } from "./dom.js";
import { ORIGIN, disc, group, outline, rect, stroke } from "./shapes.js";

/** @typedef {{light: string, main: string, dark: string, ink: string, gloss: string}} Colour */

/** @type {(name: string, light: string, main: string, dark: string, ink?: string) => [string, Colour]} */
const colour = (name, light, main, dark, ink = "#fff") => [
  name,
  { light, main, dark, ink, gloss: `url(#board-${name})` },
];

const GREY = colour("grey", "#d5d9de", "#7b838d", "#444a52");
const COLOURS = new Map([
  colour("black", "#6d7076", "#232427", "#08080a"),
  colour("white", "#ffffff", "#f3f1ea", "#b9b6ab", "#222"),
  colour("red", "#f7a79c", "#cf3328", "#841710"),
  colour("blue", "#a3c8f5", "#2468c4", "#123c78"),
  colour("green", "#a5dfae", "#238a45", "#11522a"),
  colour("yellow", "#fff0ae", "#f2bd1d", "#9c7000", "#3a2b00"),
  colour("orange", "#ffd0a0", "#f29418", "#96530a", "#2e1900"),
  colour("purple", "#d8b8f2", "#8445be", "#4b2172"),
  GREY,
]);

/** @param {string | undefined} word The English name of a side. */
export const colourNamed = (word) => COLOURS.get(word ?? "") ?? GREY[1];

export const WOOD = "url(#board-wood)";
export const IVORY = "url(#board-ivory)";
/** A filter that dulls a piece but leaves it solid, so that the board's lines do not cross its face. */
export const DIM = "url(#board-dim)";
const DIMMING = ".6 0 0 0 .27  0 .6 0 0 .26  0 0 .6 0 .24  0 0 0 1 0";
export const INK = "#4a3115";
export const SHADOW = "#0000004d";

/** @type {(colours: string[]) => SVGElement[]} */
const stops = (colours) => colours.map((c, i) => svg("stop", { offset: i / (colours.length - 1), "stop-color": c }));

/** @type {(name: string, colours: string[]) => SVGElement} */
const shine = (name, colours) =>
  svg("radialGradient", { id: `board-${name}`, cx: 0.36, cy: 0.3, r: 0.8 }, ...stops(colours));

/** @type {Element[]} */
let shared = [];

/** Adds what boards share to the document, unless it is there. */
export function installPaint() {
  if (shared.length === 0) {
    const definitions = svg(
      "defs",
      {},
      ...[...COLOURS].map(([name, { light, main, dark }]) => shine(name, [light, main, dark])),
      shine("ivory", ["#fffaea", "#f7e7c0", "#e6c98f"]),
      svg("linearGradient", { id: "board-wood", y2: 0.4 }, ...stops(["#e9c587", "#e2b872", "#e8c283", "#ddb068"])),
      svg(
        "filter",
        { id: "board-dim", "color-interpolation-filters": "sRGB" },
        svg("feColorMatrix", { values: DIMMING }),
      ),
      svg("filter", { id: "board-haze" }, svg("feGaussianBlur", { stdDeviation: 7 })),
    );
    shared = [
      html("link", { rel: "stylesheet", href: new URL("board.css", import.meta.url).href }),
      svg("svg", { class: "board-paint", width: 0, height: 0, "aria-hidden": "true" }, definitions),
    ];
  }
  const [sheet, gradients] = shared;
  if (sheet && !sheet.isConnected) document.head.append(sheet);
  if (gradients && !gradients.isConnected) document.body.append(gradients);
}

/**
 * A slab of wood.
 * @param {import("./shapes.js").Box} box
 */
export function wood(box) {
  const grain = [];
  for (let i = 1, x = box.x + 20; x < box.x + box.width - 30; i++, x += 14 + ((i * i * 7) % 41)) {
    grain.push(`M${x} ${box.y}q${((i * 13) % 31) - 15} ${box.height / 2} ${(i % 5) * 3} ${box.height}`);
  }
  return group(rect(box, WOOD, { rx: 12 }), stroke(grain, "#8a5a1c", 3, { opacity: 0.06 }));
}

/**
 * A go stone or a marble.
 * @param {Colour} paint
 * @param {number} [radius]
 */
export const stone = (paint, radius = 47) =>
  group(disc({ x: 2, y: 4 }, radius, SHADOW), disc(ORIGIN, radius, paint.gloss, outline("#00000040", 1.5)));
