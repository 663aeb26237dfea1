/** The part of JSON Schema that HSP itself reads. A tool may use any other keyword too. */
export interface ValueSchema {
  type?: string;
  description?: string;
  enum?: readonly unknown[];
  default?: unknown;
  items?: ValueSchema;
  properties?: Record<string, ValueSchema>;
  required?: readonly string[];
  [keyword: string]: unknown;
}

export interface InputSchema extends ValueSchema {
  type: "object";
}

interface Primitives {
  string: string;
  integer: number;
  number: number;
  boolean: boolean;
}

/** The type of the values that a schema lets in, once its defaults are filled. */
export type ValueOf<S> = S extends { enum: readonly (infer Choice)[] }
  ? Choice
  : S extends { type: infer Name extends keyof Primitives }
    ? Primitives[Name]
    : S extends { type: "array"; items: infer Item }
      ? ValueOf<Item>[]
      : S extends { properties: infer P }
        ? { [K in keyof P as K extends Present<S, P> ? K : never]: ValueOf<P[K]> } & { [K in keyof P]?: ValueOf<P[K]> }
        : unknown;

type Present<S, P> =
  | (S extends { required: readonly (infer Key)[] } ? Key : never)
  | { [K in keyof P]: P[K] extends { default: unknown } ? K : never }[keyof P];
