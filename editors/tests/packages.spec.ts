// What is shipped: the page's size, the TextMate grammar and the VS Code extension.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { expect, test } from "@playwright/test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

import { ROOT } from "../playground/build/examples.ts";

const read = (path: string): Buffer => readFileSync(resolve(ROOT, path));

test("the whole download is under 2.5 MB", () => {
  const files = readdirSync(resolve(ROOT, "target/playground"), {
    recursive: true,
    withFileTypes: true,
  });
  const sizes = files
    .filter((it) => it.isFile())
    .map((it) => gzipSync(read(`${it.parentPath}/${it.name}`)).length);
  expect(sizes.length).toBeGreaterThan(3);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(2.5e6);
});

test("VS Code's own engine colours a model", async () => {
  await oniguruma.loadWASM(
    read(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")),
  );
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: () =>
      Promise.resolve(
        textmate.parseRawGrammar(read("grammar/cpsolve.tmLanguage.json").toString(), "it.json"),
      ),
  });
  const grammar = await registry.loadGrammar("source.cpsolve");
  const scopes = (line: string): string[] =>
    (grammar?.tokenizeLine(line, null).tokens ?? [])
      .filter((token) => line.slice(token.startIndex, token.endIndex).trim())
      .map((token) => token.scopes.at(-1)?.split(".")[0] ?? "");
  expect(scopes('show "#{{ {f(x2)}" # in').join(" ")).toBe(
    "keyword string string constant meta entity meta variable meta meta string comment",
  );
  expect(scopes("draw text").concat(scopes("draw in format"))).toEqual([
    "keyword",
    "variable",
    "variable",
    "keyword",
    "variable",
  ]);
  const reserved =
    /^reserved[^}]*/m.exec(read("grammar/cp.pest").toString())?.[0].match(/(?<=")\w+/g) ?? [];
  expect(reserved).toHaveLength(26);
  for (const word of reserved) expect(scopes(word)[0], word).toMatch(/keyword|constant/);
});

test("the extension's package has the files that its manifest names", () => {
  const manifest = read("editors/vscode/package.json").toString();
  const named = [...manifest.matchAll(/"(?:main|configuration|path)": "(.*?)"/g)].map(
    (it) => it[1],
  );
  expect(named).toHaveLength(3);
  for (const name of named)
    expect(read("target/cpsolve.vsix").includes(`extension/${name}`), name).toBe(true);
});
