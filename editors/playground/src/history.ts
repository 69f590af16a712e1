// Undo and redo, for one mode.
import { element, onClick } from "./dom.ts";
import { inTurn } from "./gestures.ts";
import { changes } from "./work.ts";

export class History<T> {
  private past: T[] = [];
  private future: T[] = [];

  /** `swap` puts a state in place, and returns the one that was there. */
  constructor(
    private readonly mode: string,
    private readonly swap: (state: T) => T,
  ) {
    onClick(`${mode}-undo`, () => inTurn(() => this.step(this.past, this.future)));
    onClick(`${mode}-redo`, () => inTurn(() => this.step(this.future, this.past)));
    changes.addEventListener("opened", () => this.clear());
  }

  /** A state that is being left. */
  record(state: T): void {
    this.past.push(state);
    this.future = [];
    this.showButtons();
  }

  clear(): void {
    [this.past, this.future] = [[], []];
    this.showButtons();
  }

  private step(from: T[], to: T[]): void {
    const state = from.pop();
    if (state !== undefined) to.push(this.swap(state));
    this.showButtons();
  }

  /** A button that was truly disabled would lose the focus. */
  private showButtons(): void {
    element(`${this.mode}-undo`).ariaDisabled = String(this.past.length === 0);
    element(`${this.mode}-redo`).ariaDisabled = String(this.future.length === 0);
  }
}
