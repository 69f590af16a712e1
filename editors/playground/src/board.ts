// A picture with a field over each place, and a keypad. It knows nothing of what those mean.
import { element, make } from "./dom.ts";
import { Figure } from "./figure.ts";
import { type Act, Gestures } from "./gestures.ts";
import type { BoardView, Field, Keypad, Spot } from "./protocol.ts";
import { changes } from "./work.ts";

const MOVES: Record<string, Spot> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
const ZOOMS = [1, 1.5, 2, 3, 4];
/** A pointer that moves fewer pixels than this has tapped. */
const SLOP = 8;

const isEdge = ({ spot }: Field): boolean => (spot[0] + spot[1]) % 2 !== 0;

export class Board extends Figure {
  private readonly keypad = make("div", {
    className: "keypad",
    role: "group",
    ariaLabel: "Keypad",
  });
  private readonly gestures: Gestures;
  private view?: BoardView;
  private buttons: HTMLButtonElement[] = [];
  /** The field that the keys are for. */
  private current = 0;
  private zoomLevel = 0;

  constructor(act: Act) {
    super();
    this.gestures = new Gestures(act);
    this.dom.className = "board";
    this.dom.append(this.keypad);
    this.followPointer();
    this.followKeys();
    changes.addEventListener("opened", () => this.zoom(0));
  }

  /** The buttons are kept if the fields are the same ones, so that the focus is. */
  show(view: BoardView, svg = view.svg): void {
    const layout = (it?: BoardView): string =>
      JSON.stringify([it?.scale, it?.fields.map(({ name, spot }) => [name, spot])]);
    const old = this.view;
    this.view = view;
    this.draw(svg);
    if (layout(view) !== layout(old)) this.layFields(view);
    if (JSON.stringify(view.keypad) !== JSON.stringify(old?.keypad)) this.layKeypad(view.keypad);
    view.fields.forEach(({ state, is_broken }, at) => {
      const button = this.buttons[at];
      if (button?.ariaDescription !== state) button?.setAttribute("aria-description", state);
      if (button?.ariaInvalid !== String(is_broken))
        button?.setAttribute("aria-invalid", String(is_broken));
    });
    this.figure.classList.toggle("dragged", view.is_dragged);
    this.figure.classList.toggle("typed", view.keypad.keys.length > 0);
    this.keypad.hidden = view.fields.length === 0;
    this.caption();
  }

  /** In or out by one step, or with 0 back to the whole picture. */
  private zoom(by: number): void {
    this.zoomLevel = by && Math.max(0, Math.min(this.zoomLevel + by, ZOOMS.length - 1));
    this.dom.style.setProperty("--zoom", String(ZOOMS[this.zoomLevel]));
    const { offsetLeft = 0, offsetTop = 0 } = this.buttons[this.current] ?? {};
    const { clientWidth, clientHeight } = this.viewport;
    this.viewport.scrollTo(offsetLeft - clientWidth / 3, offsetTop - clientHeight / 3);
  }

  /** Makes a field the current one, and scrolls to it. */
  reveal(spot: Spot): void {
    const at = this.view?.fields.findIndex((field) => String(field.spot) === String(spot)) ?? -1;
    if (at >= 0) this.choose(at);
    this.buttons[at]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  private get spot(): Spot | undefined {
    return this.view?.fields[this.current]?.spot;
  }

  private caption(): void {
    if (!this.view || !this.dom.isConnected) return;
    const field = this.view.fields[this.current];
    const isChosen = field && this.dom.contains(document.activeElement);
    element("caption").textContent = isChosen ? `${field.name}: ${field.state}` : "";
    element("advice").textContent = this.view.advice;
  }

  private choose(at: number): void {
    if (at !== this.current) this.gestures.stopTyping();
    this.buttons[this.current]?.setAttribute("tabindex", "-1");
    this.buttons[at]?.setAttribute("tabindex", "0");
    this.current = at;
    this.caption();
  }

  private layFields({ fields, scale: [origin, unit] }: BoardView): void {
    const hadFocus = this.figure.contains(document.activeElement);
    const [across, down] = [unit[0] - origin[0], unit[1] - origin[1]];
    this.buttons = fields.map((field, at) => {
      const button = make("button", {
        ariaLabel: field.name,
        className: isEdge(field) ? "edge" : "cell",
        tabIndex: -1,
        onfocus: () => this.choose(at),
        // A pointer has been dealt with already. This is for Space, Enter and screen readers.
        onclick: ({ detail, shiftKey }) => {
          if (detail === 0) this.gestures.make({ is: "press", spots: [field.spot] }, shiftKey);
        },
      });
      Object.assign(button.style, {
        left: `${100 * (origin[0] + (field.spot[1] - 1) * across)}%`,
        top: `${100 * (origin[1] + (field.spot[0] - 1) * down)}%`,
        width: `${200 * across}%`,
        height: `${200 * down}%`,
      });
      return button;
    });
    this.figure.replaceChildren(this.image, ...this.buttons);
    this.choose(this.current < fields.length ? this.current : 0);
    if (hadFocus) this.buttons[this.current]?.focus();
  }

  private layKeypad({ keys, is_spelt }: Keypad): void {
    const key = (label: string, press: (spot: Spot) => void): HTMLElement => {
      const onclick = (): void => this.spot && press(this.spot);
      // The field keeps the focus.
      return make("button", { onclick, onmousedown: (event) => event.preventDefault() }, label);
    };
    const type = (text: string): HTMLElement =>
      key(text, (spot) => {
        if (!is_spelt) this.gestures.stopTyping();
        this.gestures.type(spot, text, false);
      });
    const erase = key("Erase", (spot) => this.gestures.make({ is: "erase", spot }, false));
    const zoom = (label: string, ariaLabel: string, by: number): HTMLElement =>
      Object.assign(
        key(label, () => this.zoom(by)),
        { ariaLabel, className: "zoom" },
      );
    this.keypad.replaceChildren(
      ...keys.map(type),
      erase,
      zoom("−", "Zoom out", -1),
      zoom("+", "Zoom in", 1),
    );
  }

  private pointAt({ clientX, clientY }: PointerEvent): Spot {
    const box = this.image.getBoundingClientRect();
    const [origin, unit] = this.view?.scale ?? [
      [0, 0],
      [1, 1],
    ];
    return [
      ((clientY - box.top) / box.height - origin[1]) / (unit[1] - origin[1]),
      ((clientX - box.left) / box.width - origin[0]) / (unit[0] - origin[0]),
    ];
  }

  private followPointer(): void {
    const { figure, gestures } = this;
    let start: PointerEvent | undefined;
    let hasMoved = false;
    const end = (isKept: boolean): void => {
      if (start) gestures.endStroke(isKept);
      start = undefined;
    };
    figure.onpointerdown = (event) => {
      // A second finger is there to scroll or to zoom.
      if (start || !event.isPrimary || event.button === 1) return end(false);
      [start, hasMoved] = [event, false];
      const at = this.buttons.indexOf(event.target as HTMLButtonElement);
      this.buttons[at < 0 ? this.current : at]?.focus({ preventScroll: true });
      figure.setPointerCapture(event.pointerId);
      gestures.beginStroke({ is: "drag", points: [this.pointAt(event)] }, event.button === 2);
    };
    figure.onpointermove = (event) => {
      if (start?.pointerId !== event.pointerId) return;
      hasMoved ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > SLOP;
      if (hasMoved) gestures.extendStroke(this.pointAt(event));
    };
    figure.onpointerup = () => end(true);
    figure.onlostpointercapture = figure.onpointercancel = () => end(false);
    // Otherwise a quick drag counts as a fling, and the browser swallows the next tap.
    const holdStill = (event: TouchEvent): void => {
      if (this.view?.is_dragged && start && event.cancelable) event.preventDefault();
    };
    figure.addEventListener("touchmove", holdStill, { passive: false });
    figure.onmousedown = (event) => event.preventDefault();
    figure.oncontextmenu = (event) => event.preventDefault();
  }

  private followKeys(): void {
    const { figure, gestures } = this;
    let isDragging = false;
    const endDrag = (): void => {
      if (isDragging) gestures.endStroke(true);
      isDragging = false;
    };
    figure.onkeydown = (event) => {
      const [move, spot] = [MOVES[event.key], this.spot];
      if (!spot || event.metaKey || event.ctrlKey !== event.altKey || event.key === "Shift") return;
      if (!move || !event.shiftKey) endDrag();
      if (move) {
        if (event.shiftKey && !isDragging)
          gestures.beginStroke({ is: "press", spots: [spot] }, false);
        isDragging = event.shiftKey;
        this.buttons[this.nearestTowards(spot, move)]?.focus();
        if (isDragging && this.spot) gestures.extendStroke(this.spot);
      } else if (event.key === "Delete" || event.key === "Backspace") {
        gestures.make({ is: "erase", spot }, false);
      } else if (/^\S$/u.test(event.key)) {
        // On some keyboards a digit needs Shift, and then it is no pencil mark.
        const shifted = /^\D$/u.test(event.key) && event.shiftKey && /^Digit(\d)$/.exec(event.code);
        gestures.type(spot, (shifted && shifted[1]) || event.key, Boolean(shifted));
      } else {
        return;
      }
      event.preventDefault();
    };
    figure.onkeyup = (event) => {
      if (event.key === "Shift") endDrag();
    };
    figure.addEventListener("focusout", ({ relatedTarget }) => {
      if (!figure.contains(relatedTarget as Node | null)) endDrag();
    });
  }

  /** The place of a field. Up and down visit both kinds of edge. */
  private nearestTowards(from: Spot, move: Spot): number {
    const fields = this.view?.fields ?? [];
    const changesRow = move[0] !== 0 && fields.some(isEdge);
    const distances = fields.map(({ spot }) => {
      const [down, right] = [spot[0] - from[0], spot[1] - from[1]];
      const [along, aside] = [down * move[0] + right * move[1], move[0] ? right : down];
      if (along <= 0) return Infinity;
      // The lean keeps a run of steps in one column.
      if (changesRow) return 1e4 * along + Math.abs(aside + (from[1] % 2 ? 0.25 : -0.25));
      return along + (aside && 1e4 + 3 * Math.abs(aside));
    });
    const least = Math.min(...distances);
    return least < Infinity ? distances.indexOf(least) : this.current;
  }
}
