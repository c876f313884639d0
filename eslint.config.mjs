import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

export default [
  // Go's own script, which a build copies beside the wasm file.
  { ignores: ["**/wasm_exec.js", "**/dist", "bindings/ts/types"] },
  js.configs.recommended,
  ...ts.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Players' text stays text: use textContent." })),
      ],
    },
  },
  { ignores: ["bench/**", "bindings/checks/**"], languageOptions: { globals: globals.browser } },
  { files: ["bench/**", "bindings/checks/**"], languageOptions: { globals: globals.node } },
];
