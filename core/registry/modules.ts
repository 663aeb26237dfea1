import type { Validator } from "../config/validation.ts";
import { messageOf, type Problem } from "../model/errors.ts";

/** Whether a dropped-in module's export fits its schema. Built-in ones are checked by a test, since compiling a schema would slow every start. */
export function conforms(
  file: string,
  loaded: unknown,
  validate: Validator,
  report: (problem: Problem) => void,
): boolean {
  const violations = validate(loaded);
  if (violations.length === 0 && typeof (loaded as { run: unknown }).run !== "function")
    violations.push({ path: ["run"], message: "must be a function" });
  for (const { path, message } of violations) report({ file, key: path.join(".") || "default export", message });
  return violations.length === 0;
}

/** A compiler names the line in its message, and a throw in its stack. */
export function failureOf(file: string, error: unknown): Problem {
  const [, place = ""] = ((error instanceof Error && error.stack) || "").split(file);
  const line = Number(/^[^:\s]*:(\d+)/.exec(place)?.[1]) || undefined;
  const message = messageOf(error).replace(/^Transform failed.*\n.*?ERROR: /, "");
  return { file, line, message: message.split("\n")[0] ?? "" };
}
