// What the page asks of the solver, and what it replies. The other end is `src/playground` in Rust.

export interface File {
  name: string;
  text: string;
}

export interface Project {
  model: string;
  files: File[];
  /** As the command's `-D` takes them, with `;` between. */
  parameters: string;
}

export interface Example {
  name: string;
  title: string;
  group: string;
  project: Project;
  svg: string;
}

/** The name by which the solver calls the model's file. */
export const MODEL = "model.cp";

export interface Position {
  line: number;
  character: number;
}

export interface Place {
  path: string;
  range: { start: Position; end: Position };
}

export interface Problem {
  place: Place;
  message: string;
  is_warning: boolean;
}

export interface Meaning {
  name: string;
  role: "variable" | "constant" | "enum" | "function" | "layer" | "keyword";
  code: string;
  about: string;
}

export interface Signature {
  label: string;
  parameters: [number, number][];
  active: number | null;
}

export interface Solution {
  svg: string;
  /** Whether the model has a `draw`. If not, the text says all that the picture does. */
  is_drawn: boolean;
  text: string;
}

/** An answer comes with the warnings about the model and its data, as the command prints them. */
interface Answer {
  warnings: string[];
}

export interface Step extends Answer {
  status: string;
  is_over: boolean;
  solution: Solution | null;
  may_have_more: boolean;
}

/** A row and a column in half cells: both are even for a cell, and one is odd for an edge. */
export type Spot = [number, number];
/** Rows and columns. */
export type Size = [number, number];

/** A cell, an edge or a corner of a picture. */
export interface Field {
  name: string;
  spot: Spot;
  /** What it holds, in words. */
  state: string;
  is_broken: boolean;
}

export interface Keypad {
  keys: string[];
  /** Whether a key goes on with the one before. */
  is_spelt: boolean;
}

export interface BoardView {
  svg: string;
  /** Where the spots 0, 0 and 1, 1 are, as shares of the picture's width and height. */
  scale: [[number, number], [number, number]];
  fields: Field[];
  keypad: Keypad;
  is_dragged: boolean;
  advice: string;
}

/** By a pointer, or by keyboard from field to field. */
export type Stroke = { is: "drag"; points: Spot[] } | { is: "press"; spots: Spot[] };
export type Gesture =
  Stroke | { is: "key"; spot: Spot; before: string; key: string } | { is: "erase"; spot: Spot };

export interface Move {
  gesture?: Gesture | null;
  is_pencil?: boolean;
  is_handed_in?: boolean;
}

export interface GameView extends Answer {
  board: BoardView;
  entries: Entries;
  /** The keys that the next one goes on with. */
  typed: string;
  status: string;
  tone: "plain" | "good" | "bad";
  /** Why a hint is so, and where it is. */
  reason: string;
  focus: Spot | null;
}

export interface SettingView extends Answer {
  board: BoardView;
  tools: string[];
  tool: string | null;
  size: Size;
  /** The data, if it has changed. */
  file: File | null;
  drops_text: boolean;
  typed: string;
}

/** By the names of variables: a value, or pencil marks as in `{1 3 7}`. */
export type Entries = Record<string, string>;
export type Goal = "solve" | "count" | "unique";

interface About {
  project: Project;
}
type At = About & { at: Position };

/** For each request, its other fields and its reply. */
interface Exchanges {
  decode: [{ bytes: number[] }, string];
  problems: [About, Problem[]];
  completions: [At, Meaning[]];
  signatures: [At, Signature[]];
  hover: [At, [Place, Meaning] | null];
  definition: [At, Place | null];
  start: [About & { goal: Goal }, Step];
  next: [object, Step];
  step: [{ milliseconds: number }, Step];
  explain: [About, Answer & { status: string; text: string }];
  grade: [About, Answer & { status: string }];
  puzzle: [About, (Answer & { svg: string }) | null];
  set: [About & { tool: string | null; gesture: Gesture | null }, SettingView];
  evidence: [About & { has_solution: boolean }, { svg: string; conflict: string[] }];
  blank: [About & { size: Size }, File];
  generate: [About & { level: string; size: Size; seed: number }, File];
  paste: [About & { text: string }, About & { title: string | null; has_rules_in_words: boolean }];
  copy: [About & { form: "digits" | "link" }, string];
  play: [About & { entries: Entries; move?: Move }, GameView];
  hint: [About & { entries: Entries }, GameView];
}

export type Ask = keyof Exchanges;
export type Request<A extends Ask = Ask> = { [B in A]: { ask: B } & Exchanges[B][0] }[A];
export type Reply<A extends Ask> = Exchanges[A][1];

/** From a worker. A search sends some `progress` before its reply. */
export type Message =
  { progress: Step } | { reply: unknown } | { error: string; is_fatal: boolean };
