import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { lacking, PAGE } from "../languages-table.ts";
import { INSTALLED, Sandbox } from "../support/sandbox.ts";

const section = /^## Verified(.*?)^## /ms.exec(readFileSync(PAGE, "utf8"))[1];
const claims = [...section.matchAll(/^\| `(\S+)` +\| (\S+).*\| (.+?) +\|$/gm)].map(([, route, server, lacks]) => ({
  route,
  server,
  lacks,
}));
const routes = [...new Set(claims.map(({ route }) => route))];

let box;
beforeAll(() => {
  box = new Sandbox({}, INSTALLED);
});
afterAll(() => box.close());

test("the docs call at least 15 routes verified", () => expect(routes.length).toBeGreaterThanOrEqual(15));

test.each(routes)("%s passes as the docs say", async (id) => {
  const { status, stdout, stderr } = await box.hsp(["doctor", "--verify", id, "--json"]);
  const passed = JSON.parse(stdout || "[]").filter(({ state }) => state === "passed");
  expect(
    passed.map((result) => ({ route: id, server: result.server, lacks: lacking(result) })),
    stdout + stderr,
  ).toEqual(claims.filter(({ route }) => route === id));
  expect(status).toBe(0);
});
