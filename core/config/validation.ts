import { Ajv, type ErrorObject, type Options } from "ajv";
import { isMap } from "../model/merge.ts";
import { nearest } from "../model/nearest.ts";
import type { Violation } from "../os/setup/yaml.ts";

/** Gives the ways in which data breaks its schema. */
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
