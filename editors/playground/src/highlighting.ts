// Colours a model by the patterns of the TextMate grammar, so that every editor agrees.
import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { tags } from "@lezer/highlight";

import grammar from "../../../grammar/cpsolve.tmLanguage.json";

const rules = grammar.repository;
const pattern = (rule: { match: string }): RegExp => new RegExp(`^(?:${rule.match})`, "u");
const ESCAPE = pattern(rules.escape);
const TOKENS: [RegExp, string | null][] = [
  [pattern(rules.comment), "comment"],
  [pattern(rules.keyword), "keyword"],
  [pattern(rules["word-operator"]), "keyword"],
  [pattern(rules.constant), "number"],
  [pattern(rules.number), "number"],
  [pattern(rules.function), "variableName.function"],
  [pattern(rules.name), null],
];

/** `open` has the quotes and the braces that are open within a string. */
function token(stream: StringStream, { open }: { open: string[] }): string | null {
  if (stream.sol()) open.length = 0;
  const quote = open.at(-1)?.replace("{", "");
  if (quote && stream.match(ESCAPE)) return "string";
  const found = quote ? undefined : TOKENS.find(([rule]) => stream.match(rule));
  if (found) return found[1];
  const letter = stream.next() ?? "";
  const isQuote = letter === '"' || (quote !== '"' && "“”„".includes(letter));
  if (quote ? isQuote : letter === "}") open.pop();
  else if (isQuote || (letter === "{" && open.length > 0)) open.push(letter);
  return quote || isQuote || (letter === "}" && open.length > 0) ? "string" : null;
}

export const modelLanguage = StreamLanguage.define({
  startState: () => ({ open: [] as string[] }),
  token,
  languageData: { commentTokens: { line: "#" } },
});

/** Enough for grids, tables, JSON and `.dzn` alike. */
export const dataLanguage = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^(?:#\s+\p{L}{2}|%).*/u)) return "comment";
    if (stream.match(/^"[^"]*"/)) return "string";
    if (stream.match(/^-?\d+/)) return "number";
    return stream.match(/^\p{L}\w*/u) || stream.next() !== "." ? null : "comment";
  },
});

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, color: "var(--faint)" },
    { tag: tags.keyword, color: "var(--keyword)", fontWeight: "600" },
    { tag: tags.number, color: "var(--number)" },
    { tag: tags.string, color: "var(--string)" },
    { tag: tags.function(tags.variableName), color: "var(--accent)" },
  ]),
);
