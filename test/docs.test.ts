import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, sandbox } from "./support/sandbox.ts";

const PAGES = [
  "README.md",
  ...readdirSync(path.join(REPOSITORY, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const textOf = (page) => readFileSync(path.join(REPOSITORY, page), "utf8");

/** `npx vitest run test/docs -u` writes the page. */
test("the tool reference is what the tools' schemas say", async () => {
  const { tools } = await (await sandbox({}, { LSP_DEVTOOLS: "on" }).connect()).client.listTools();
  const sections = tools.map(({ name, description, inputSchema: { properties = {}, required = [] }, annotations }) => {
    const effect = annotations.readOnlyHint
      ? "Reads only."
      : annotations.destructiveHint
        ? "Writes files."
        : "Changes only HSP's own state.";
    const rows = Object.entries(properties).map(([key, schema]) => {
      const type = schema.enum?.map((choice) => `\`${choice}\``).join(", ") ?? schema.type;
      return `| \`${key}\` | ${type} | ${required.includes(key) ? "required" : (schema.default ?? "")} | ${schema.description?.replaceAll("|", "\\|") ?? ""} |`;
    });
    return [
      `## ${name}`,
      "",
      description,
      "",
      effect,
      "",
      "| Argument | Type | Default | |",
      "|---|---|---|---|",
      ...rows,
      "",
    ].join("\n");
  });
  const intro =
    "# Tool reference\n\nGenerated from the tools' schemas. [Tools](tools.md) explains targets and answers.\n";
  await expect([intro, ...sections].join("\n")).toMatchFileSnapshot("../docs/tool-reference.md");
});

test("every link in the docs leads somewhere, and the README lists every page", () => {
  const links = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) =>
      path.posix.join(path.posix.dirname(page), target),
    ),
  );
  expect(links.filter((target) => !existsSync(path.join(REPOSITORY, target)))).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !textOf("README.md").includes(`(${page})`))).toEqual([]);
});

test("every variable that HSP reads is documented", () => {
  const sources = ["bin", "core", "hooks", "tools"].flatMap((folder) =>
    readdirSync(path.join(REPOSITORY, folder), { recursive: true })
      .filter((name) => /\.(ts|c?js)$/.test(name))
      .map((name) => textOf(`${folder}/${name}`)),
  );
  const variables = new Set(sources.join().match(/\b(?:HSP|LSP)_[A-Z_]*[A-Z]\b/g));
  expect(variables.size).toBeGreaterThan(20);
  expect([...variables].filter((name) => !textOf("docs/configuration.md").includes(name))).toEqual([]);
});
