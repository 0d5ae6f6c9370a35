import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023, globals: { ...globals.browser, ...globals.nodeBuiltin } },
    rules: {
      curly: "error",
      eqeqeq: "error",
      "max-len": ["error", 110],
      "max-statements-per-line": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      semi: "error",
    },
  },
];
