import { defineConfig, type Plugin } from "vite";

import { cover, examples, load, ROOT, WASM } from "./build/examples.ts";
import { buildWasm } from "./build/wasm.ts";

/** The module `virtual:examples`, with pictures that the page's own solver has drawn. */
const gallery: Plugin = {
  name: "gallery",
  resolveId: (id) => (id === "virtual:examples" ? "\0examples" : null),
  load(id) {
    if (id !== "\0examples") return null;
    const solver = load();
    const drawn = examples().map((it) => ({ ...it, svg: cover(solver, it.project) }));
    return `export default ${JSON.stringify(drawn)}`;
  },
};

export default defineConfig({
  base: "./",
  plugins: [{ name: "solver", buildStart: buildWasm }, gallery],
  resolve: { alias: [{ find: /^cpsolve\.wasm/, replacement: WASM }] },
  build: { outDir: `${ROOT}/target/playground`, emptyOutDir: true, chunkSizeWarningLimit: 1500 },
});
