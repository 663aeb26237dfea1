import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { BrokerClient } from "../../core/broker/client.ts";
import { Pool } from "../../core/broker/pool.ts";
import { pidsIn, untilGone } from "../support/processes.ts";
import { HSP, REPOSITORY, sandbox } from "../support/sandbox.ts";

/** No client can place a stop inside a request's first await, so these tests drive the pool itself. */
test.each([
  ["a stop", (pool) => pool.remove(pool.all[0], "asked"), 2],
  ["an eviction", (pool) => pool.evict(Number.POSITIVE_INFINITY), 1],
])("%s as a request begins costs no answer and leaves no server outside the pool", async (_, interrupt, started) => {
  const tracker = { sync: async () => {}, subscribe: () => () => {} };
  const pool = new Pool({ get: () => ({ tracker }) }, { write() {} });
  const command = [process.execPath, path.join(REPOSITORY, "test/support/scripted-server.mjs"), "{}"];
  const spec = { key: "toy", name: "toy", command, root: sandbox().root, env: {}, languages: {} };
  const caller = { client: { name: "" }, signal: new AbortController().signal, describe() {} };
  const ask = () => pool.read(spec, 0, caller, async ({ server }) => server.channel.process.pid);
  const first = await ask();
  const [second] = await Promise.all([ask(), interrupt(pool)]);
  const pooled = await Promise.all(
    pool.all.map(async (supervisor) => pidsIn((await supervisor.status()).lines[0]).servers[0]),
  );
  await pool.close();
  expect([pooled, new Set([first, second]).size]).toEqual([[second], started]);
  await untilGone([first, second]);
});

test("a client that may not start the daemon neither starts one nor runs servers by itself", async () => {
  const box = sandbox();
  const [socket, logFile] = [box.env.HSP_BROKER_SOCKET, box.path("../log")];
  const client = new BrokerClient({ mode: "auto", socket, logFile, daemon: [process.execPath, HSP, "broker"] });
  onTestFinished(() => client.close());
  client.mayStartDaemon = false;
  await expect(client.read("pool/status", {})).rejects.toMatchObject({ kind: "cancelled" });
  expect(await client.isRunning()).toBe(false);
});
