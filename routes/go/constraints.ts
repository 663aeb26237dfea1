import path from "node:path";
import { textOf } from "../shared/project-files.ts";
import { subsetsOf } from "../shared/subsets.ts";

const UNIX = "linux darwin freebsd netbsd openbsd dragonfly solaris illumos aix android ios hurd".split(" ");
const SYSTEMS = [...UNIX, "windows", "plan9", "js", "wasip1", "zos", "nacl"];
const PROCESSORS = `amd64 arm64 386 arm wasm riscv64 loong64 ppc64 ppc64le s390x mips mipsle mips64 mips64le amd64p32
  sparc64 ppc riscv s390 sparc`.split(/\s+/);
const MAX_TAGS = 8;

/** One way to build: a platform, the tags that are passed, and whether cgo is on. */
export interface GoBuild {
  system: string;
  processor: string;
  tags: string[];
  cgo: boolean;
}

/** The build that a file needs, as JSON, if that takes more than another platform, which gopls chooses by itself. */
export function variantOf(file: string): string | undefined {
  const build = buildWith(constraintOf(file));
  // gopls also loads a program that is tagged `ignore` by itself.
  return build && (build.tags.length > 0 || !build.cgo) && !build.tags.includes("ignore")
    ? JSON.stringify(build)
    : undefined;
}

/** Whether no build has both files. */
export function areExclusive(one: string, other: string): boolean {
  return !buildWith([constraintOf(one), constraintOf(other)].flat());
}

/** The expressions that must all hold for a file to be built: its `//go:build` line, and what its name ends in. */
export function constraintOf(file: string): string[] {
  const [header = ""] = textOf(file).split(/^package\s/m, 1);
  const [, expression] = /^\/\/go:build\s+(.+)/m.exec(header) ?? [];
  return [...(expression ? [expression] : []), ...platformInName(file)];
}

export function platformInName(file: string): string[] {
  const [, ...parts] = (path.basename(file).split(".")[0] ?? "").replace(/_test$/, "").split("_");
  const processor = PROCESSORS.includes(parts.at(-1) ?? "") ? parts.splice(-1) : [];
  return [...parts.slice(-1).filter((part) => SYSTEMS.includes(part)), ...processor];
}

/** The build with the fewest tags in which the expressions hold. */
function buildWith(expressions: string[]): GoBuild | undefined {
  const tokens = expressions.map((expression) => expression.match(/[\w.]+|&&|\|\||[!()]/g) ?? []);
  const words = [...new Set(tokens.flat())].filter((token) => /^\w/.test(token));
  const isFixed = (word: string) => [...SYSTEMS, ...PROCESSORS, "unix", "gc"].includes(word) || /^go1\./.test(word);
  const choices = subsetsOf(words.filter((word) => !isFixed(word)).slice(0, MAX_TAGS));
  for (const choice of choices)
    for (const system of SYSTEMS)
      for (const processor of ["js", "wasip1"].includes(system) ? ["wasm"] : PROCESSORS) {
        const build = { system, processor, tags: choice.filter((tag) => tag !== "cgo"), cgo: !choice.includes("cgo") };
        if (tokens.every((own) => holds([...own], build))) return build;
      }
  return undefined;
}

function holds(tokens: string[], { system, processor, tags, cgo }: GoBuild): boolean {
  const set = [system, processor, "gc", ...tags, ...(cgo ? ["cgo"] : []), ...(UNIX.includes(system) ? ["unix"] : [])];
  const joined = (operator: string, operand: () => boolean): boolean[] => {
    const values = [operand()];
    while (tokens[0] === operator && tokens.shift()) values.push(operand());
    return values;
  };
  const either = (): boolean => joined("||", () => joined("&&", single).every(Boolean)).some(Boolean);
  const single = (): boolean => {
    const token = tokens.shift() ?? "";
    if (token === "!") return !single();
    if (token !== "(") return set.includes(token) || token.startsWith("go1.");
    const value = either();
    tokens.shift();
    return value;
  };
  return either();
}

/** What gopls needs to make that build. The first system and processor stand for the user's own, where those would do. */
export function settingsFor({ system, processor, tags, cgo }: GoBuild, flags = ""): Record<string, unknown> {
  const usual = /-tags=(\S+)/.exec(flags)?.[1]?.split(",") ?? [];
  const platform = system === SYSTEMS[0] && processor === PROCESSORS[0] ? {} : { GOOS: system, GOARCH: processor };
  return {
    buildFlags: [`-tags=${[...usual, ...tags].join(",")}`],
    env: { ...platform, ...(cgo ? {} : { CGO_ENABLED: "0" }) },
  };
}
