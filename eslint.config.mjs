import js from "@eslint/js";
import globals from "globals";

export default [
  // Go's own script, which a build copies beside the wasm file.
  { ignores: ["**/wasm_exec.js"] },
  js.configs.recommended,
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
  { ignores: ["bench/**"], languageOptions: { globals: globals.browser } },
  { files: ["bench/**"], languageOptions: { globals: globals.node } },
];
