import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { homedir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";
import { Grants } from "../../core/config/trust.ts";

export const REPOSITORY = path.resolve(import.meta.dirname, "../..");
export const HSP = path.join(REPOSITORY, "bin", "hsp.cjs");
/** Where test/install-servers.sh puts things. */
export const TOOLS = process.env.HSP_TEST_TOOLS ?? path.join(homedir(), ".cache", "hsp-test");
/** The environment in which the installed servers are found too. Without it a sandbox has only Node and git. */
export const INSTALLED = {
  PATH: [path.join(TOOLS, "bin"), process.env.PATH].join(path.delimiter),
  ...(process.env.DOTNET_ROOT && { DOTNET_ROOT: process.env.DOTNET_ROOT }),
};
const withFolder = (env, name) => ({ ...env, PATH: [path.join(TOOLS, name), env.PATH].join(path.delimiter) });
/** Likewise, with the servers for Markdown and TOML. */
export const WITH_DATA = withFolder(INSTALLED, "data-bin");
/** Likewise, with what `test/install-servers.sh --heavy` adds. */
export const HEAVY = withFolder(INSTALLED, "heavy-bin");
export const ALL_SERVERS = withFolder(WITH_DATA, "heavy-bin");

/** A sandbox that is closed when the running test ends. */
export function sandbox(files = {}, env = {}) {
  const box = new Sandbox(files, env);
  onTestFinished(() => box.close());
  return box;
}

/** A scratch project with a state folder, a config folder and a broker of its own. */
export class Sandbox {
  clients = [];

  constructor(files = {}, env = {}) {
    const scratch = process.env.HSP_TEST_SCRATCH;
    this.home = mkdtempSync(path.join(scratch, "box-"));
    this.root = path.join(this.home, "project");
    this.env = {
      HOME: homedir(),
      PATH: path.join(scratch, "bin"),
      XDG_CACHE_HOME: path.join(scratch, "cache"),
      XDG_STATE_HOME: path.join(this.home, "state"),
      XDG_CONFIG_HOME: path.join(this.home, "config"),
      HSP_BROKER_SOCKET: path.join(this.home, "broker.sock"),
      HSP_BROKER_IDLE_TTL_SECONDS: "120",
      // A loaded machine must not cut an answer short.
      HSP_READ_BUDGET_MS: "170000",
      ...(process.env.HSP_SCAN && { HSP_SCAN: process.env.HSP_SCAN }),
      ...env,
    };
    mkdirSync(this.root);
    this.write(files);
  }

  path(name) {
    return path.resolve(this.root, name);
  }

  /** Writes files by name, and deletes those whose content is null. */
  write(files) {
    for (const [name, content] of Object.entries(typeof files === "string" ? archive(files) : files)) {
      if (content === null) rmSync(this.path(name), { recursive: true });
      else {
        mkdirSync(path.dirname(this.path(name)), { recursive: true });
        writeFileSync(this.path(name), content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
      }
    }
    return this;
  }

  /** Puts a file's new content in place in one step, or deletes the file if that is null. */
  replace(name, content) {
    if (content === null) return this.write({ [name]: null });
    mkdirSync(path.dirname(this.path(name)), { recursive: true });
    renameSync(this.write({ "../saving": content }).path("../saving"), this.path(name));
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  /** Writes a file in the user's layer, such as `routes/toy.yaml`. An object is written as JSON, which is YAML too. */
  configure(name, content) {
    return this.write({
      [path.join(this.home, "config", "hsp", name)]: typeof content === "string" ? content : JSON.stringify(content),
    });
  }

  /** Lets builds run in all of the sandbox, as `hsp trust --folder` does. Servers such as rust-analyzer wait for that. */
  allowBuilds() {
    const grant = { version: 1, path: this.home, files: {}, programs: {} };
    new Grants(path.join(this.env.XDG_STATE_HOME, "hsp")).grant(grant, "folder");
    return this;
  }

  /** Copies in one of the real projects that test/install-servers.sh fetches. */
  copyCorpus(name) {
    cpSync(path.join(TOOLS, "corpus", name), this.root, { recursive: true });
    return this;
  }

  git(...args) {
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"];
    return execFileSync("git", [...identity, ...args], {
      cwd: this.root,
      encoding: "utf8",
      stdio: "pipe",
      env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" },
    });
  }

  commit() {
    this.git("init", "-q");
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", "commit");
    return this;
  }

  /** Starts `hsp mcp` behind a real MCP client. */
  async connect({ env = {}, cwd = ".", roots, command = [process.execPath, HSP, "mcp"] } = {}) {
    const client = new Client(
      { name: "test", version: "0" },
      { capabilities: roots ? { roots: { listChanged: true } } : {} },
    );
    if (roots)
      client.setRequestHandler(ListRootsRequestSchema, () => ({
        roots: roots.map((root) => ({ uri: pathToFileURL(this.path(root)).href })),
      }));
    const transport = new StdioClientTransport({
      command: command[0],
      args: command.slice(1),
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      stderr: "pipe",
    });
    let stderr = "";
    transport.stderr.on("data", (chunk) => (stderr += chunk));
    this.clients.push(client);
    await client.connect(transport);
    const attempt = async (name, args = {}, options = {}) => {
      const { content, isError } = await client.callTool({ name, arguments: args }, undefined, {
        timeout: 170_000,
        ...options,
      });
      return { text: content[0].text, isError };
    };
    const expecting = (failure) => async (name, args, options) => {
      const { text, isError } = await attempt(name, args, options);
      if (isError !== failure)
        throw new Error(`${name} ${JSON.stringify(args)} should have ${failure ? "failed" : "answered"}:\n${text}`);
      return text;
    };
    return { client, pid: transport.pid, stderr: () => stderr, attempt, call: expecting(false), fail: expecting(true) };
  }

  /** Runs a shell command of HSP's. */
  hsp(args, { env = {}, cwd = ".", input } = {}) {
    // The doctor reads the hosts' settings, and must not meet those of whoever runs the tests.
    const home = args[0] === "doctor" && !args.includes("--verify") && this.env.HOME === homedir();
    return new Promise((resolve) => {
      const child = execFile(
        process.execPath,
        [HSP, ...args],
        { cwd: this.path(cwd), env: { ...this.env, ...(home && { HOME: path.join(this.home, "home") }), ...env } },
        (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
      if (input !== undefined) child.stdin.on("error", () => {}).end(input);
    });
  }

  async close() {
    await Promise.all(this.clients.map((client) => client.close()));
    if (this.env.HSP_BROKER_SOCKET) await stopBroker(this.env.HSP_BROKER_SOCKET);
    else await this.hsp(["broker", "stop"], { cwd: this.home });
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** What `hsp broker stop` does, without a process for each of hundreds of tests. */
function stopBroker(socket) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 0, method: "broker/stop", params: { id: 0, params: {} } });
  return new Promise((resolve) => {
    const stream = connect(socket, () => stream.write(`Content-Length: ${body.length}\r\n\r\n${body}`));
    stream.on("error", resolve).on("close", resolve).resume();
  });
}

/** Files from one indented string, each after a line `--- name`. */
export function archive(text) {
  const [, ...parts] = dedent(text).split(/^--- (.+)\n?/m);
  return Object.fromEntries(
    parts.flatMap((part, index) => (index % 2 === 0 ? [[part, `${parts[index + 1].trimEnd()}\n`]] : [])),
  );
}

export function dedent(text) {
  const indent = /\n( *)\S/.exec(text)?.[1].length ?? 0;
  return text
    .split("\n")
    .map((line) => line.slice(Math.min(indent, /^ */.exec(line)[0].length)))
    .join("\n")
    .trim();
}

/** The `path:L1` of each row with a handle, whether the path is in the row or above it. */
export function rows(answer) {
  let file = "";
  return answer.split("\n").flatMap((line) => {
    const [, own, number] = /^ *(?:\[\d+\]|\(d\d+\)) (?:(\S+):)?L(\d+)/.exec(line) ?? [];
    if (!number && !line.startsWith(" ")) file = line;
    return number ? `${own ?? file}:L${number}` : [];
  });
}
