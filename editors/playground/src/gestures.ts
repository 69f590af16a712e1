// Gestures go to the solver one at a time, each for the state that the last one left.
import { messageOf } from "./dom.ts";
import { Stopped } from "./engine.ts";
import type { Gesture, Spot, Stroke } from "./protocol.ts";
import { say } from "./result.ts";

export interface Action {
  /** Without one, the board is drawn as it stands. */
  gesture: Gesture | null;
  /** With the right button, or with Shift. */
  isSecondary: boolean;
  /** A stroke that is under way is drawn, and not kept. */
  isFinal: boolean;
}

/** Returns the keys that the next one goes on with. */
export type Act = (action: Action) => Promise<string>;

let lastTurn: Promise<unknown> = Promise.resolve();

/** Does a task once every gesture so far has been dealt with. */
export function inTurn(task: () => unknown): void {
  lastTurn = lastTurn.then(task).catch((error) => {
    const slow = "this model is too slow to change in its picture";
    say(error instanceof Stopped ? slow : (messageOf(error).split("\n")[0] ?? ""), "bad");
  });
}

interface StrokeInHand {
  gesture: Stroke;
  hasNews: boolean;
  ending?: "kept" | "dropped";
  wake?: () => void;
}

export class Gestures {
  private typed = "";
  private stroke?: StrokeInHand;

  constructor(private readonly act: Act) {}

  make(gesture: Gesture, isSecondary: boolean): void {
    this.stopTyping();
    inTurn(() => this.act({ gesture, isSecondary, isFinal: true }));
  }

  type(spot: Spot, key: string, isSecondary: boolean): void {
    inTurn(async () => {
      const gesture: Gesture = { is: "key", spot, before: this.typed, key };
      this.typed = "";
      this.typed = await this.act({ gesture, isSecondary, isFinal: true });
    });
  }

  stopTyping(): void {
    inTurn(() => (this.typed = ""));
  }

  /** It has the turn until it ends. Each drawing is of the whole stroke so far. */
  beginStroke(gesture: Stroke, isSecondary: boolean): void {
    this.endStroke(true);
    this.stopTyping();
    const stroke: StrokeInHand = (this.stroke = { gesture, hasNews: false });
    inTurn(async () => {
      let isDrawn = false;
      while (!stroke.ending) {
        if (!stroke.hasNews) {
          await new Promise<void>((resolve) => (stroke.wake = resolve));
          continue;
        }
        [stroke.hasNews, isDrawn] = [false, true];
        await this.act({ gesture, isSecondary, isFinal: false }).catch(() => "");
      }
      let isKept = false;
      try {
        if (stroke.ending === "kept") await this.act({ gesture, isSecondary, isFinal: true });
        isKept = stroke.ending === "kept";
      } finally {
        if (isDrawn && !isKept) await this.act({ gesture: null, isSecondary, isFinal: false });
      }
    });
  }

  extendStroke(point: Spot): void {
    if (!this.stroke) return;
    const { gesture } = this.stroke;
    (gesture.is === "drag" ? gesture.points : gesture.spots).push(point);
    this.stroke.hasNews = true;
    this.stroke.wake?.();
  }

  endStroke(isKept: boolean): void {
    if (!this.stroke) return;
    this.stroke.ending = isKept ? "kept" : "dropped";
    this.stroke.wake?.();
    this.stroke = undefined;
  }
}
