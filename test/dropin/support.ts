import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect } from "vitest";
import { REPOSITORY } from "../support/sandbox.ts";

/** The files that a docs page shows: each code block whose first line is a comment with its path. */
export function filesInDocs(page) {
  const text = readFileSync(path.join(REPOSITORY, "docs", page), "utf8");
  return Object.fromEntries(
    [...text.matchAll(/^```\w+\n(?:#|\/\/) (\S+\.\w+)\n(.*?)^```/gms)].map(([, name, body]) => [name, body]),
  );
}

export function tool(run, more = "") {
  return `export default { apiVersion: 1, description: "A tool.", effect: "read", input: { type: "object" }, ${more} run: ${run} };`;
}

export async function trust(box, options) {
  const { status, stdout, stderr } = await box.hsp(["trust", "--yes"], options);
  expect({ status, stderr }).toMatchObject({ status: 0 });
  return stdout;
}

export async function toolNames({ client }) {
  return (await client.listTools()).tools.map(({ name }) => name);
}

export function nextListChange({ client }) {
  return new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve));
}

/** Code that leaves a mark outside the project when it runs. */
export function traps(box) {
  const file = path.join(box.home, "ran");
  const [quoted, shell] = [JSON.stringify(file), `'${file}'`];
  return {
    mark: file,
    script: (name) => `process.getBuiltinModule("node:fs").appendFileSync(${quoted}, "${name}\\n");`,
    program: (name) => `#!/bin/sh\necho ${name} >> ${shell}\nexit 1\n`,
    sprung: () => (existsSync(file) ? [...new Set(readFileSync(file, "utf8").trim().split("\n"))].sort() : []),
  };
}
