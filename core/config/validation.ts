import { Ajv, type ErrorObject, type Options } from "ajv";
import { distance } from "fastest-levenshtein";
import { isMap } from "../model/merge.ts";
import type { Violation } from "../os/setup/yaml.ts";

/** One way in which data breaks its schema. */
export type Validator = (data: unknown) => Violation[];

/** Compiles on first use, so that start-up pays only for the schemas that it needs. */
export function validator(schema: object, options: Options = {}): Validator {
  const compile = () =>
    new Ajv({
      allErrors: true,
      verbose: true,
      strict: false,
      meta: false,
      validateSchema: false,
      code: { optimize: false },
      logger: false,
      formats: { regex: isRegex },
      ...options,
    }).compile(schema);
  let validate: ReturnType<typeof compile> | undefined;
  return (data) => {
    validate ??= compile();
    return validate(data) ? [] : (validate.errors ?? []).map(explain);
  };
}

/** The candidates that could be a misspelling of the word, closest first. */
export function nearest(word: string, candidates: Iterable<string>, most = 1): string[] {
  const lower = word.toLowerCase();
  return [...new Set(candidates)]
    .filter((name) => name !== word)
    .map((name) => ({
      name,
      score: name.length >= 3 && name.toLowerCase().includes(lower) ? 1 : distance(lower, name.toLowerCase()),
    }))
    .filter(({ score }) => score <= Math.max(2, word.length / 2))
    .sort((a, b) => a.score - b.score || a.name.localeCompare(b.name))
    .slice(0, most)
    .map(({ name }) => name);
}

function explain({ instancePath, keyword, params, message = "is not valid", parentSchema }: ErrorObject): Violation {
  const path = instancePath
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  if (keyword === "additionalProperties") {
    const key = String(params.additionalProperty);
    const known = Object.keys(isMap(parentSchema?.properties) ? parentSchema.properties : {});
    const [near] = nearest(key, known);
    return {
      path: [...path, key],
      message: `is unknown; ${near ? `did you mean ${near}?` : `use ${known.join(", ") || "none"}`}`,
    };
  }
  if (keyword === "required") return { path: [...path, String(params.missingProperty)], message: "is missing" };
  if (keyword === "enum") return { path, message: `must be one of ${(params.allowedValues as unknown[]).join(", ")}` };
  if (keyword === "const") return { path, message: `must be ${params.allowedValue}` };
  if (keyword === "format") return { path, message: `is not a valid ${params.format}` };
  return { path, message };
}

function isRegex(pattern: string): boolean {
  try {
    return new RegExp(pattern) instanceof RegExp;
  } catch {
    return false;
  }
}
