/** Rewrites the tables of docs/languages.md from `hsp doctor --verify`. Run it with `npm run docs:languages`. */
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import setup from "./support/global-setup.ts";
import { ALL_SERVERS, REPOSITORY, Sandbox } from "./support/sandbox.ts";

export const PAGE = path.join(REPOSITORY, "docs", "languages.md");

const METHODS = {
  definition: "definition",
  references: "references",
  hover: "hover",
  documentSymbol: "outline",
  "workspace/symbol": "symbols",
  typeDefinition: "type",
  implementation: "implementation",
  prepareCallHierarchy: "calls",
  prepareTypeHierarchy: "types",
  rename: "rename",
  codeAction: "fixes",
  "workspace/willRenameFiles": "moves",
};

/** The methods that a verified server lacks, as the page lists them. */
export function lacking({ steps }) {
  const names = steps.flatMap(({ name, state }) => (state === "not offered" ? (METHODS[name] ?? []) : []));
  return names.join(", ") || "nothing";
}

/** What a pass has shown. For a programming language it counts only with a sample that can show all of it. */
export function shownBy({ route, steps }) {
  const { kind, sample } = parse(readFileSync(path.join(REPOSITORY, "routes", `${route}.yaml`), "utf8"));
  if (kind === "data" && !sample.added) return "outline";
  const spelling = Object.values(sample.files).filter((text) => text.includes(sample.symbol));
  const stateOf = (name) => steps.find((step) => step.name === name).state;
  if (spelling.length < 2 || !sample.added || !["works", "partly"].includes(stateOf("diagnostics")))
    throw new Error(`The sample of ${route} must show references across files, an added file and an error.`);
  return stateOf("rename reaches every use") === "works" ? "references, rename" : "references";
}

function tables(routes, results) {
  const row = (...cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  const files = (route) =>
    route.files
      .filter((glob) => !glob.startsWith("#!"))
      .map((glob) => `\`${glob}\``)
      .join(" ");
  const passed = results.filter(({ state }) => state === "passed");
  const verified = passed.map((result) => {
    const { route, server, version, steps } = result;
    const detail = (name) => steps.find((step) => step.name === name);
    return row(
      `\`${route}\``,
      [server, version ?? []].flat().join(" "),
      shownBy(result),
      detail("diagnostics").state,
      lacking(result),
    );
  });
  const all = routes.map((route) =>
    row(
      `\`${route.id}\``,
      files(route),
      route.servers
        .map(({ name }) =>
          passed.some((one) => one.route === route.id && one.server === name) ? name : `${name} (not verified)`,
        )
        .join(", "),
    ),
  );
  return [
    `## Verified\n\n${new Set(passed.map(({ route }) => route)).size} routes pass on Linux x64. No other platform was run.\n`,
    "| Route | Server | Verified by | Diagnostics | Lacks |\n|---|---|---|---|---|",
    ...verified,
    `\n## All ${routes.length} routes\n`,
    "| Route | Files | Servers, in order |\n|---|---|---|",
    ...all,
  ].join("\n");
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const teardown = setup();
  const box = new Sandbox({}, ALL_SERVERS);
  const [routes, verified] = [await box.hsp(["routes", "--json"]), await box.hsp(["doctor", "--verify", "--json"])];
  await box.close();
  teardown();
  const faults = JSON.parse(verified.stdout || "[]").flatMap(({ route, server, steps }) =>
    steps.flatMap(({ name, state, detail }) => (state === "fails" ? `${route}, ${server}, ${name}: ${detail}\n` : [])),
  );
  if (verified.status !== 0) throw new Error(`Verification failed:\n${faults.join("")}${verified.stderr}`);
  const text = tables(JSON.parse(routes.stdout), JSON.parse(verified.stdout));
  const between = /(?<=<!-- generated -->\n).*(?=<!-- end -->)/s;
  writeFileSync(
    PAGE,
    readFileSync(PAGE, "utf8").replace(between, () => `${text}\n`),
  );
}
