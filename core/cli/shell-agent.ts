import { hash } from "node:crypto";
import path from "node:path";
import type { Variables } from "../api/manifest.ts";
import { type Environment, readEnvironment } from "../config/environment.ts";
import { agentId, hostPid, sessionOf } from "../hosts/identity.ts";
import { senderOfCommand } from "../hosts/senders.ts";
import { causeOf } from "../model/errors.ts";
import { writeAtomically } from "../os/atomic-write.ts";
import { readJson, realPath, statOf } from "../os/disk.ts";
import { Roots } from "../os/project-roots.ts";
import { SharedHandles } from "../runtime/shared-handles.ts";
import { tidyFolder } from "../runtime/state-files.ts";
import { type Anchor, type HandleState, Handles } from "../session/handles.ts";
import type { Agent } from "../session/workspace.ts";
import { lockBlocking } from "./blocking-lock.ts";
import { print } from "./terminal.ts";

const MAX_SAVED_ANCHORS = 2000;
const FORGET_AFTER_MS = 14 * 24 * 3600 * 1000;

interface Saved {
  version: 1;
  handles: HandleState;
  lastRows: number[];
  added: string[];
  told?: string[];
}

/** Each command of an agent's runs in a new shell, so only the host's variables and its hooks can tie them together. */
export function shellAgentId(variables: Variables): string {
  const { state } = readEnvironment(variables).folders;
  const sender = senderOfCommand(state, sessionOf(variables), process.argv.slice(2));
  return agentId(variables, sender) ?? "shell";
}

export function shellRoot(environment: Environment): string {
  return realPath(environment.root ?? process.cwd());
}

/** Runs a command as an agent whose handles, last answer and added roots carry over from its earlier commands in this repository. */
export async function withShellAgent<T>(environment: Environment, command: (agent: Agent) => Promise<T>): Promise<T> {
  const id = shellAgentId(environment.variables);
  const root = shellRoot(environment);
  const repository = new Roots([root], [], () => []).boundaryOf(root);
  const file = path.join(
    environment.folders.state,
    "agents",
    `${hash("sha256", `${id}\0${repository}`).slice(0, 24)}.json`,
  );
  const { lastRows, added, told } = load(file);
  const handles = new SavedHandles(environment.folders.state, file);
  const agent: Agent = {
    id,
    pid: hostPid(environment.variables),
    roots: [root],
    added: [...added],
    handles,
    lastRows,
    told,
  };
  try {
    return await command(agent);
  } finally {
    // Commands with no id may be anyone's, so each gets the notes about the set-up.
    if (id === "shell") agent.told = told;
    if (agent.lastRows !== lastRows || agent.told !== told || String(agent.added) !== String(added))
      handles.save(agent);
  }
}

/** Takes the file's lock when it gives out its first handle, so that commands in parallel never give the same one. */
class SavedHandles extends SharedHandles {
  private release: (() => void) | undefined;
  private problem: unknown;

  constructor(
    stateFolder: string,
    private readonly file: string,
  ) {
    super(stateFolder, load(file).handles);
  }

  override add(kind: keyof HandleState, anchor: Anchor): number {
    this.lock();
    return super.add(kind, anchor);
  }

  save({ lastRows, added, told }: Agent): void {
    this.lock();
    try {
      if (this.problem) throw this.problem;
      for (const table of Object.values(this.state)) table.anchors = table.anchors.slice(-MAX_SAVED_ANCHORS);
      if (!statOf(this.file)) tidyFolder(path.dirname(this.file), FORGET_AFTER_MS);
      writeAtomically(
        this.file,
        JSON.stringify({ version: 1, handles: this.state, lastRows, added, told } satisfies Saved),
      );
    } catch (error) {
      print(
        process.stderr,
        `note: these handles will not work in later commands, since ${this.file} cannot be written (${causeOf(error)}). Set XDG_STATE_HOME.`,
      );
    } finally {
      this.release?.();
    }
  }

  private lock(): void {
    if (this.release || this.problem) return;
    try {
      const lock = lockBlocking(this.file);
      this.release = () => lock.release();
      Object.assign(this.state, load(this.file).handles);
    } catch (error) {
      this.problem = error;
    }
  }
}

/** Handles are a convenience, so a file that cannot be read means that there are none. */
function load(file: string): Saved {
  const saved = readJson<Saved>(file);
  return saved?.version === 1 ? saved : { version: 1, handles: new Handles().state, lastRows: [], added: [] };
}
