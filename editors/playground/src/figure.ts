// Pictures, and the fields that lie over one to be typed in or switched.
import { type Control, switchControl, textControl } from "./controls.ts";
import { element, imageSource, make } from "./dom.ts";
import type { Field } from "./protocol.ts";

/** A picture with more fields than this is only shown. */
export const MOST_FIELDS = 5000;
const MOVES: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export type OnEntry = (field: Field, text: string, index: number) => void;

export class Figure {
  readonly dom: HTMLElement;
  svg = "";
  private readonly image = make("img", { alt: "The puzzle" });
  private controls: Control[] = [];
  private fields: Field[] = [];

  constructor(private readonly onEntry?: OnEntry) {
    this.dom = make("figure", { onkeydown: (event) => this.move(event) }, this.image);
  }

  draw(svg: string): void {
    const [, width = "1", height = "1"] = /viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg) ?? [];
    this.dom.style.setProperty("--width", width);
    this.dom.style.setProperty("--height", height);
    [this.svg, this.image.src] = [svg, imageSource(svg)];
  }

  /** For those who cannot see it. */
  describe(words: string): void {
    this.image.alt = words;
  }

  /** The controls are kept if the fields are the same ones, so that the focus and the typing are. */
  lay(fields: Field[]): void {
    const shape = (all: Field[]): string =>
      JSON.stringify(all.map((it) => [it.name, it.area, it.keys]));
    if (fields.length > MOST_FIELDS) fields = [];
    if (shape(fields) !== shape(this.fields)) {
      this.controls = fields.map((field, index) => this.control(field, index));
      this.dom.replaceChildren(this.image, ...this.controls);
    }
    this.fields = fields;
    fields.forEach((field, index) => {
      const control = this.controls[index];
      if (!control) return;
      if (field.keys === "switch" || control !== document.activeElement) control.value = field.text;
      control.classList.toggle("undrawn", field.is_undrawn === true);
      control.ariaInvalid = String(field.is_wrong === true);
      if (field.keys === "switch") control.ariaPressed = field.text || "mixed";
    });
  }

  markWrong(names: string[]): void {
    for (const control of this.controls)
      if (names.includes(control.name)) control.ariaInvalid = "true";
  }

  private control(field: Field, index: number): Control {
    const caption = (): void => {
      element("caption").textContent = `${field.name}: ${control.value || "blank"}`;
    };
    const enter = (text: string): void => {
      control.value = text;
      caption();
      this.onEntry?.(field, text, index);
    };
    const control = field.keys === "switch" ? switchControl(enter) : textControl(field, enter);
    Object.assign(control, { name: field.name, ariaLabel: field.name, tabIndex: index ? -1 : 0 });
    control.onfocus = () => {
      for (const other of this.controls) other.tabIndex = other === control ? 0 : -1;
      caption();
    };
    control.className = field.spot.some((it) => it % 2) ? "edge" : "cell";
    const [left, top, width, height] = field.area.map((share) => `${100 * share}%`);
    Object.assign(control.style, { left, top, width, height });
    return control;
  }

  /** An arrow key goes to the nearest field that way. Up and down visit both kinds of edge. */
  private move(event: KeyboardEvent): void {
    const [move, from] = [
      MOVES[event.key],
      this.fields[this.controls.indexOf(event.target as Control)],
    ];
    if (!move || !from) return;
    event.preventDefault();
    const changesRow = move[0] !== 0 && this.controls.some((it) => it.className.includes("edge"));
    const distances = this.fields.map(({ spot }) => {
      const [down, right] = [spot[0] - from.spot[0], spot[1] - from.spot[1]];
      const [along, aside] = [down * move[0] + right * move[1], move[0] ? right : down];
      if (along <= 0) return Infinity;
      // The lean keeps a run of steps in one column.
      if (changesRow) return 1e4 * along + Math.abs(aside + (from.spot[1] % 2 ? 0.25 : -0.25));
      return along + (aside && 1e4 + 3 * Math.abs(aside));
    });
    const least = Math.min(...distances);
    if (least < Infinity) this.controls[distances.indexOf(least)]?.focus();
  }
}
