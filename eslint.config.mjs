import { existsSync } from "node:fs";

import js from "@eslint/js";

// Neither eslint nor tsc checks these. tsc reads them, so that other files can use their names.
const UNCHECKED = [
  "lstt_core/plots/playback/{cv_map,dots,histogram,panel,player,readout,relief,stage,surface,svg,views}.js",
  "lstt_core/render/templates/report.js",
  "pages/ui/common/cv_map.js",
  "pages/ui/data/{address,drawing,paste,upload_guard}.js",
  "pages/ui/player/player.js",
  "pages/ui/workbench/export.js",
];

const typed = {
  create: (context) => ({
    Program(node) {
      if (context.sourceCode.text.startsWith("// @ts-check\n")) return;
      context.report({ node, message: "Begin the file with // @ts-check, or tsc will skip it." });
    },
  }),
};

export default [
  { ignores: UNCHECKED },
  js.configs.recommended,
  {
    plugins: { lstt: { rules: { typed } } },
    rules: {
      "lstt/typed": "error",
      eqeqeq: ["error", "smart"],
      "prefer-const": ["error", { destructuring: "all" }],
      // Scripts are joined into one, so a name may be another file's. tsc finds unknown names.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local", argsIgnorePattern: "^_" }],
    },
    languageOptions: { sourceType: "script" },
  },
  // A component, which has its markup beside it, is the one script of its join with an `export`.
  {
    files: [(path) => path.includes("pages") && existsSync(path.replace(/js$/, "html"))],
    languageOptions: { sourceType: "module" },
  },
];
