import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import which from "which";

/** Makes the run's scratch folder, a PATH that holds only Node and git, and the bundle that every test then shares. */
export default function setup() {
  // Socket paths are short, and macOS's own temporary folder is not.
  const scratch = realpathSync(mkdtempSync("/tmp/hsp-test-"));
  process.env.HSP_TEST_SCRATCH = scratch;
  mkdirSync(path.join(scratch, "bin"));
  symlinkSync(process.execPath, path.join(scratch, "bin", "node"));
  symlinkSync(which.sync("git"), path.join(scratch, "bin", "git"));
  execFileSync(process.execPath, ["bin/hsp.cjs", "--version"], {
    env: { XDG_CACHE_HOME: path.join(scratch, "cache") },
  });
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
