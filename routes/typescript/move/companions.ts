import { existsSync } from "node:fs";
import path from "node:path";
import type { Move } from "../../../core/api/index.ts";
import { isFolder } from "../../shared/folders.ts";
import { extensionOf, stemOf } from "./resolution.ts";

const TWINS: Record<string, string[]> = {
  ".js": [".d.ts"],
  ".jsx": [".d.ts"],
  ".mjs": [".d.mts"],
  ".cjs": [".d.cts"],
  ".d.ts": [".js", ".jsx"],
  ".d.mts": [".mjs"],
  ".d.cts": [".cjs"],
};

/** The files that are found by lying beside one: its declarations or their script, its snapshots and its manual mock. */
export function companions({ from, to }: Move): Move[] {
  if (isFolder(from)) return [];
  const inFolder = (name: string, suffix: string) => (file: string) =>
    path.join(path.dirname(file), name, path.basename(file) + suffix);
  const places = [
    (file: string) => `${file}.d.ts`,
    (file: string) => `${stemOf(file)}.d${extensionOf(file)}.ts`,
    (file: string) => `${file}.snapshot`,
    (file: string) => `${file}-snapshots`,
    inFolder("__snapshots__", ".snap"),
    inFolder("__mocks__", ""),
  ];
  // A script that becomes TypeScript declares its own types.
  const twins = (TWINS[extensionOf(from)] ?? []).flatMap((extension, index) => {
    const fresh = TWINS[extensionOf(to)]?.[index];
    return fresh ? { from: stemOf(from) + extension, to: stemOf(to) + fresh } : [];
  });
  const all = [...twins, ...places.map((placeOf) => ({ from: placeOf(from), to: placeOf(to) }))];
  return all.filter((move) => move.from !== move.to && existsSync(move.from));
}
