import js from "@eslint/js";

// `tsc` knows node's globals, and reports any other undefined name.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
