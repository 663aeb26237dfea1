import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { pidsIn, untilGone } from "../support/processes.ts";
import { rows } from "../support/sandbox.ts";
import { toySandbox } from "../support/toy.ts";

const BOTH = ["a.toy:L1", "b.toy:L1"];

const refusing = (REFUSE) => ({
  REFUSE,
  NODE_OPTIONS: `--require ${JSON.stringify(path.join(import.meta.dirname, "refusing-system.cjs"))}`,
});

test("a command that may not connect answers by itself, and neither starts nor ends the shared broker", async () => {
  const box = toySandbox(() => ({ toy: {} }));
  const socket = box.env.HSP_BROKER_SOCKET;
  expect(rows((await box.hsp(["refs", "total"], { env: refusing("EACCES") })).stdout)).toEqual(BOTH);
  expect(existsSync(socket)).toBe(false);

  const { call } = await box.connect();
  await call("lsp_refs", { target: "total" });
  const shared = async () => [pidsIn(await call("lsp_session")), statSync(socket).ctimeMs];
  const before = await shared();
  const env = refusing("EPERM");
  expect(rows((await box.hsp(["refs", "total"], { env })).stdout)).toEqual(BOTH);
  for (const args of [["broker"], ["broker", "stop"]])
    expect(await box.hsp(args, { env })).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/may not connect to the broker on \S+ \(EPERM\)/),
    });
  expect(await shared()).toEqual(before);
});

test("where processes cannot be listed, status works and a stubborn server still ends with its child", async () => {
  const box = toySandbox(() => ({ toy: { script: { stubborn: true } } }), { env: { HSP_BROKER: "off" } });
  const { call, stderr } = await box.connect({ env: refusing("processes") });
  await call("lsp_refs", { target: "total" });
  expect(await call("lsp_session")).toContain("server toy — ready");
  await call("lsp_session", { action: "stop" });
  await untilGone([box.logged("start")[0].pid, Number(box.logged("child")[0].rest)]);
  expect(stderr()).toBe("");
});
