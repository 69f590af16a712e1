// node wasm.cjs FILE: runs the `main` of a Rust program built for wasm32-unknown-unknown.
const bytes = require("node:fs").readFileSync(process.argv[2]);
const { main } = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
process.exitCode = /** @type {(argc: number, argv: number) => number} */ (main)(0, 0);
