import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import type { Configuration, Project } from "../../core/api/index.ts";
import { textOf } from "../shared/project-files.ts";

/**
 * The manifest keeps Go to the installed toolchain, since it fails outright on one that it cannot download. A release
 * that the project asks for, and that the user's own `go` has already fetched, may be used.
 */
export function configure({ root, env }: Project): Configuration {
  const text = textOf(path.join(root, "go.work")) || textOf(path.join(root, "go.mod"));
  const [, version] = /^toolchain\s+go(\S+)/m.exec(text) ?? /^go\s+(\S+)/m.exec(text) ?? [];
  const [goPath] = (env.GOPATH || path.join(env.HOME ?? homedir(), "go")).split(path.delimiter);
  const fetched = path.join(env.GOMODCACHE || path.join(goPath ?? "", "pkg", "mod"), "golang.org");
  const names = existsSync(fetched) ? readdirSync(fetched) : [];
  const isFetched = names.some((name) => name.startsWith(`toolchain@v0.0.1-go${version}.`));
  return isFetched ? { servers: { gopls: { env: { GOTOOLCHAIN: env.GOTOOLCHAIN || "auto" } } } } : {};
}
