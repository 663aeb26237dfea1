import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { perform } from "../../core/edit/steps.ts";
import { ServerProcess } from "../../core/lsp/process.ts";
import { claimSocket, dial } from "../../core/os/socket.ts";
import { REPOSITORY, sandbox } from "../support/sandbox.ts";

// These run HSP's branches for Windows on this system. A Unix socket stands in for a pipe.
vi.mock("../../core/os/platform.ts", async (original) => ({ ...(await original()), IS_WINDOWS: true }));
afterEach(() => void vi.restoreAllMocks().unstubAllEnvs());

function refuse(method, code, times) {
  const spy = vi.spyOn(fs, method);
  for (let count = 0; count < times; count++)
    spy.mockImplementationOnce(() => {
      throw Object.assign(new Error(code), { code });
    });
  return spy;
}

test("a file that another program has open for a moment is still written, moved and deleted", () => {
  const box = sandbox({ "a.txt": "old" });
  refuse("renameSync", "EPERM", 2);
  perform({ kind: "write", path: box.path("a.txt"), before: btoa("old"), after: btoa("new") });
  refuse("renameSync", "EBUSY", 2);
  perform({ kind: "move", from: box.path("a.txt"), to: box.path("b.txt") });
  expect(box.read("b.txt")).toBe("new");
  refuse("unlinkSync", "EACCES", 1);
  perform({ kind: "write", path: box.path("b.txt"), before: btoa("new"), after: null });
  expect(fs.readdirSync(box.root)).toEqual([]);
});

test.each([
  ["EBUSY", 8],
  ["ENOSPC", 1],
])("a rename that keeps failing with %s is given up after %i tries", (code, tries) => {
  const box = sandbox({ "a.txt": "old" });
  vi.spyOn(Atomics, "wait").mockReturnValue("timed-out");
  const rename = refuse("renameSync", code, 20);
  expect(() => perform({ kind: "move", from: box.path("a.txt"), to: box.path("b.txt") })).toThrow(code);
  expect(rename).toHaveBeenCalledTimes(tries);
});

test("a client talks only to a pipe whose listener knows the user's key", async () => {
  const box = sandbox();
  vi.stubEnv("HOME", box.home);
  const pipe = path.join(box.home, "pipe");
  const broker = createServer();
  await claimSocket(broker, pipe, (client) => client.on("data", (data) => client.end(`got ${data}`)));
  const stream = await dial(pipe);
  stream.write("hello");
  expect(String(await once(stream, "data"))).toBe("got hello");
  stream.destroy();
  await once(broker.close(), "close");

  const other = createServer((client) => client.on("error", () => {}).once("data", (data) => client.write(data)));
  onTestFinished(() => void other.close());
  await once(other.listen(pipe), "listening");
  await expect(dial(pipe)).rejects.toThrow("did not prove to be a broker of yours");
});

test("a server that needs no working folder does not hold on to the project's", async () => {
  const { root } = sandbox();
  const command = [process.execPath, "-e", "console.error(process.cwd())"];
  const folderOf = async (quirks) =>
    (await new ServerProcess({ command, root, env: {}, ...quirks }).exited).description.split("stderr: ")[1];
  expect(await folderOf({})).toBe(root);
  expect(await folderOf({ anyWorkingFolder: true })).toBe(path.dirname(process.execPath));
});

test("bin/hsp runs, and no file is a link, which Git for Windows would check out as text", () => {
  const run = (program, args, env) => execFileSync(program, args, { cwd: REPOSITORY, encoding: "utf8", env });
  expect(run("git", ["ls-files", "--stage"])).not.toMatch(/^120000/m);
  expect(run(path.join(REPOSITORY, "bin", "hsp"), ["--version"], sandbox().env)).toMatch(/^\d+\.\d+\.\d+\n$/);
});
