import { afterAll, beforeAll, expect, test } from "vitest";
import { agentIn, PATIENT } from "../support/hooks.ts";
import { Sandbox } from "../support/sandbox.ts";

const box = new Sandbox(
  `
  --- tsconfig.json
  {}
  --- shop/cart.ts
  /** The total of a cart. */
  export function total(items: number[]): number {
    return items.length;
  }
  export class Cart {
    size = 1;
  }
  --- shop/pay.ts
  import { total } from "./cart";
  export const due = total([1]);
  export const label = (total: string) => "total: " + total;
  export const size = 2;
  --- test/due.ts
  import { total as sum } from "../shop/cart";
  sum([]);
  --- scripts/sum.py
  def total(): ...
  def only_here(): ...
  --- build.log
  total 8
  `,
  PATIENT,
).commit();
const HINT = [
  "[hsp] function total — shop/cart.ts:L2 — export function total(items: number[]): number {",
  "2 of the 7 whole-word matches in shop are uses of it; it has 3 uses elsewhere or under another name.",
  "lsp_refs with target shop/cart.ts:L2:C17 lists the uses.",
].join("\n");

let [connection, agents] = [undefined, 0];
const newAgent = (options = { connection }) => agentIn(box, { session_id: `agent${++agents}`, ...options });
const run = (command, agent = newAgent()) => agent.hook("tool.after", { tool_name: "Bash", tool_input: { command } });
const GREP = { tool_name: "Grep", tool_input: { pattern: "\\btotal\\b", path: "shop" } };

beforeAll(async () => {
  connection = await box.connect();
});
afterAll(() => box.close());

test("it starts neither the broker nor a server, and speaks once the server is warm", async () => {
  const agent = newAgent();
  expect(await run("rg total shop", agent)).toBe("");
  expect((await box.hsp([])).stdout).toContain("not running");
  await connection.call("lsp_outline", { file_path: "shop/cart.ts" });
  expect(await run("rg only_here", agent)).toBe("");
  expect(await run("rg total shop", agent)).toBe(HINT);
  expect(await connection.call("lsp_session")).not.toMatch(/server basedpyright/);
  expect(await connection.call("lsp_refs", { target: "shop/cart.ts:L2:C17" })).toContain("refs 6");
});

test.each([
  "grep -rnw --include '*.ts' total shop/",
  "cd shop && git grep -n -A 3 -e total | head",
  "rg -t ts -C2 '\\btotal\\b' shop 2>/dev/null",
  "grep total shop/*.ts",
])("%s", async (command) => expect(await run(command)).toBe(HINT));

test.each([
  "rg 'total|due'",
  "rg -e total -e due",
  "grep -v total shop/pay.ts",
  "git log | grep total",
  "ls -l | rg total",
  "grep total build.log",
  "grep -r total /usr/share",
  "rg nowhere",
  "echo rg total",
])("%s gets none", async (command) => expect(await run(command)).toBe(""));

test("namesakes are listed, and not counted", async () => {
  expect(await run("rg size")).toBe(
    "[hsp] size has at least 2 declarations: Cart::size shop/cart.ts:L6, size shop/pay.ts:L4\nlsp_grep with query size groups the matches by the one that they mean.",
  );
});

test("an agent hears of a name once, also from searches that run at once", async () => {
  const agent = newAgent();
  const answers = await Promise.all([agent.hook("tool.after", GREP), run("rg total shop", agent)]);
  expect(answers.filter(Boolean)).toEqual([HINT]);
  expect(await run("rg total", agent)).toBe("");
});

test("a hook that runs as a command gives it too, unless it is turned off or has no time", async () => {
  const session_id = "commands";
  for (const env of [{ HSP_GREP_HINTS: "off" }, { HSP_HOOK_BUDGET_MS: "0" }])
    expect(await newAgent({ session_id, env }).hook("tool.after", GREP)).toBe("");
  // This one leaves the record by which calls that need nothing are skipped.
  await newAgent({ session_id }).hook("tool.after", { tool_name: "Glob" });
  expect(await newAgent({ session_id }).hook("tool.after", GREP)).toBe(HINT);
});
