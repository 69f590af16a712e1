// The two kinds of field in a picture. Each calls `enter` with its new text.
import { make } from "./dom.ts";
import type { Field } from "./protocol.ts";

/** After this many milliseconds, the next key starts the cell afresh. */
const PAUSE = 900;
const CYCLE = ["", "true", "false"];

export type Control = HTMLInputElement | HTMLButtonElement;

export function switchControl(enter: (text: string) => void): Control {
  const button = make("button");
  button.onclick = () => enter(CYCLE[(CYCLE.indexOf(button.value) + 1) % CYCLE.length] ?? "");
  button.oncontextmenu = (event) => {
    event.preventDefault();
    enter(button.value === "false" ? "" : "false");
  };
  return button;
}

/** It has no caret to show, so a key replaces the text unless it goes on with the last one. */
export function textControl({ keys }: Field, enter: (text: string) => void): Control {
  const inputMode = keys === "text" ? "text" : "numeric";
  const input = make("input", {
    inputMode,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  let [before, time] = ["", -Infinity];
  input.onblur = () => (time = -Infinity);
  input.onbeforeinput = (event) => {
    before = input.value;
    if (!event.inputType.startsWith("delete")) return;
    event.preventDefault();
    enter("");
  };
  input.oninput = (event) => {
    const { data, inputType } = event as InputEvent;
    const key = inputType === "insertText" && data?.length === 1 ? data : undefined;
    // A number may be waiting for its letter, as in `2e`.
    const isUnfinished = input.ariaInvalid === "true" && /^\d+\D$/.test(before + key);
    const goesOn = keys !== "digit" && (event.timeStamp < time + PAUSE || isUnfinished);
    time = event.timeStamp;
    enter(key === undefined ? (data ?? input.value) : (goesOn ? before + key : key).trim());
  };
  return input;
}
