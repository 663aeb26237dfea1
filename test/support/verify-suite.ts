import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { lacking, PAGE, shownBy } from "../languages-table.ts";
import { HEAVY, Sandbox, WITH_DATA } from "./sandbox.ts";

const section = /^## Verified(.*?)^## /ms.exec(readFileSync(PAGE, "utf8"))[1];
const claims = [...section.matchAll(/^\| `(\S+)` +\| (\S+)[^|]*\| (.+?) +\|.*\| (.+?) +\|$/gm)].map(
  ([, route, server, shown, lacks]) => ({
    route,
    server,
    shown,
    lacks,
  }),
);
const routes = [...new Set(claims.map(({ route }) => route))];

/** Routes whose servers are slow to start. The main languages among them have suites of their own in CI. */
const SLOW = ["c", "csharp", "dart", "go", "java", "kotlin", "python", "r", "rust", "typescript"];

/** Holds docs/languages.md to what `hsp doctor --verify` finds, for the slow routes or for all the others. */
export function verifySuite({ slow }) {
  let box;
  beforeAll(() => {
    box = new Sandbox({}, slow ? HEAVY : WITH_DATA);
  });
  afterAll(() => box.close());

  test("the docs call at least 30 routes verified", () => expect(routes.length).toBeGreaterThanOrEqual(30));

  test.each(routes.filter((id) => SLOW.includes(id) === slow))("%s passes as the docs say", async (id) => {
    const { status, stdout, stderr } = await box.hsp(["doctor", "--verify", id, "--json"]);
    const passed = JSON.parse(stdout || "[]").filter(({ state }) => state === "passed");
    expect(
      passed.map((result) => ({ route: id, server: result.server, shown: shownBy(result), lacks: lacking(result) })),
      stdout + stderr,
    ).toEqual(claims.filter(({ route }) => route === id));
    expect(status).toBe(0);
  });
}
