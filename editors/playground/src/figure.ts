// A picture from the solver.
import { imageSource, make } from "./dom.ts";

export class Figure {
  protected readonly image = make("img", { alt: "The puzzle", draggable: false });
  protected readonly figure = make("figure", {}, this.image);
  /** It scrolls, if the picture is too large to be read whole. */
  protected readonly viewport = make("div", { className: "viewport" }, this.figure);
  readonly dom = make("div", {}, this.viewport);
  svg = "";

  draw(svg: string): void {
    const [, width = "1", height = "1"] = /viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg) ?? [];
    this.dom.style.setProperty("--width", width);
    this.dom.style.setProperty("--height", height);
    if (svg !== this.svg) [this.svg, this.image.src] = [svg, imageSource(svg)];
  }

  /** For a picture that is only these words, which must stay large enough to read. */
  describe(words: string, isText: boolean): void {
    this.image.alt = words;
    this.dom.classList.toggle("text", isText);
  }
}
