// Gathers all that the extension holds in `target/vscode`.
import { copyFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { defineConfig } from "vite";

const here = import.meta.dirname;
const outDir = resolve(here, "../../target/vscode");
const copied = [
  "package.json",
  "language-configuration.json",
  "../../grammar/cpsolve.tmLanguage.json",
  "../../LICENSE",
];

export default defineConfig({
  ssr: { noExternal: true },
  build: {
    ssr: "extension.ts",
    outDir,
    emptyOutDir: true,
    minify: true,
    rolldownOptions: {
      external: ["vscode"],
      output: { format: "cjs", entryFileNames: "extension.cjs" },
    },
  },
  plugins: [
    {
      name: "copy",
      writeBundle() {
        for (const file of copied)
          copyFileSync(resolve(here, file), resolve(outDir, basename(file)));
      },
    },
  ],
});
