/* Lints the scripts, and holds scripts and styles to the oldest browser that is supported: Safari 15.4. */
import { createRequire } from "node:module";
import css from "@eslint/css";
import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import esx from "eslint-plugin-es-x";
import globals from "globals";

const TOO_NEW = "Safari 15.4 lacks this.";
const es2022 = esx.configs["flat/restrict-to-es2022"];
const laterSyntax = { ...es2022.rules, ...esx.configs["flat/no-new-in-esnext"].rules };

// The members of browser interfaces that came to iPhones later or never, as [interface, member].
const { api } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const isLate = ({ __compat }) => __compat && ![__compat.support.safari_ios].flat()
  .some(({ version_added }) => parseFloat(String(version_added).replace("≤", "")) <= 15.4);
const lateMembers = Object.entries(api).flatMap(([owner, members]) =>
  Object.keys(members).filter((name) => isLate(members[name])).map((name) => [owner, name]));
const lateStatics = lateMembers.filter(([, name]) => name.endsWith("_static"))
  .map(([object, name]) => ({ object, property: name.replace("_static", ""), message: TOO_NEW }));
const lateMethods = lateMembers.filter(([owner]) => /^(Document|(HTML(Form|Input|Dialog)?)?Element)$/.test(owner))
  .map(([, name]) => name).join("|");

const language = {
  files: ["static/**/*.js"],
  plugins: es2022.plugins,
  // Judges a method by its name, since there are no types to go by.
  settings: { "es-x": { aggressive: true } },
  rules: {
    // Iterator helpers share their names with the methods of arrays.
    ...Object.fromEntries(Object.entries(laterSyntax).filter(([name]) => !name.includes("iterator-prototype"))),
    "es-x/no-class-static-block": "error",
    "es-x/no-regexp-lookbehind-assertions": "error",
    "es-x/no-array-prototype-findlast-findlastindex": "off",
  },
};

const scripts = {
  files: ["static/js/**/*.js"],
  languageOptions: { globals: { ...globals.browser, htmx: "readonly" } },
  plugins: { compat },
  // Used only where it exists.
  settings: { polyfills: ["navigator.wakeLock"] },
  rules: {
    "compat/compat": "error",
    // The plugin above misses static methods, and those of elements.
    "no-restricted-properties": ["error", ...lateStatics],
    "no-restricted-syntax": [
      "error",
      { selector: `CallExpression > .callee[property.name=/^(${lateMethods})$/]`, message: TOO_NEW },
    ],
  },
};

const NEW_UNITS = "cq[a-z]+|r?lh|r?cap|rch|rex|ric";
const styles = {
  files: ["static/css/*.css"],
  plugins: { css },
  language: "css/css",
  rules: {
    // What every browser had in 2021, and by name what else Safari 15.4 has. Anything newer needs @supports.
    "css/use-baseline": ["error", {
      available: 2021,
      allowAtRules: ["page"],
      allowProperties: [
        "accent-color", "appearance", "color-scheme", "contain", "outline", "print-color-adjust", "scale", "zoom",
        "scroll-snap-type",
        // Safari has the first with a prefix only, and does well without the second.
        "user-select", "scrollbar-width",
      ],
      allowPropertyValues: {
        "align-content": ["start", "end"],
        "align-self": ["start", "end"],
        "font-family": ["ui-monospace"],
        "overflow-wrap": ["anywhere"],
      },
      allowSelectors: ["backdrop", "focus-visible", "has", "marker"],
      allowUnits: ["dvh", "svh"],
    }],
    // The rule above looks neither into functions and custom properties, nor at ranges in media queries.
    "no-restricted-syntax": [
      "error",
      ...[`Function Dimension[unit=/^(${NEW_UNITS})$/]`, `Raw[value=/\\d(${NEW_UNITS})\\b/]`, "FeatureRange"]
        .map((selector) => ({ selector, message: TOO_NEW })),
    ],
  },
};

export default [
  { ignores: [".*/", "build/", "dist/"] },
  { files: ["**/*.js"], ignores: ["static/vendor/**"], ...js.configs.recommended },
  { files: ["**/*.js"], ignores: ["static/**"], languageOptions: { globals: globals.node } },
  language,
  scripts,
  { files: ["static/js/worker.js", "static/js/pocket/service-worker.js"], languageOptions: { globals: globals.serviceworker } },
  // The pocket edition needs a newer browser, and its shell tells an older one so.
  { files: ["static/js/pocket/*.js"], settings: { polyfills: ["DecompressionStream"] } },
  styles,
];
