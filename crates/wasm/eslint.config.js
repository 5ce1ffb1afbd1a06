// `npm run lint` applies this from the repository's root, to reach the report's script too.

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["crates/wasm/build", "crates/wasm/dist"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["crates/wasm/**/*.js"], languageOptions: { globals: globals.nodeBuiltin } },
  {
    files: ["crates/cli/templates/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  // Parts of it run in the page.
  { files: ["crates/wasm/test/report.test.js"], languageOptions: { globals: globals.browser } },
  { files: ["crates/wasm/test/**/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["crates/wasm/js/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
  },
);
