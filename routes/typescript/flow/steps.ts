import type { Node } from "web-tree-sitter";
import { remember } from "../../../core/api/index.ts";
import { childrenOf, isField, stringOf } from "../links/nodes.ts";
import type { LexicalScopes } from "../links/scopes.ts";

/** Stands for a variable or an expression of one file, and holds the objects that it may have as its value. */
export type Slot = number;

/** Slots that every file has. Nothing ever gets into the first. */
export const [EMPTY, UNTRACKED, PRIMITIVE, MODULE, OWN_EXPORTS] = [0, 1, 2, 3, 4] as const;

/** A member's name and where it is spelled. A computed key has neither. */
export interface Key {
  name?: string;
  offset?: number;
}

export interface FunctionSlots {
  parameters: Slot[];
  self: Slot;
  result: Slot;
  /** What calls pass after the parameters. */
  rest: Slot;
  /** It uses `arguments`. */
  collects: boolean;
}

export interface CallStep {
  is: "call";
  callee: Slot;
  receiver: Slot;
  args: Slot[];
  /** Its last argument stands for a spread and all after it, and may fill any further parameter. */
  spreads: boolean;
  isNew: boolean;
  /** Its arguments as keys, which some built-in functions take them for. */
  keys: Key[];
  to: Slot;
}

/** One thing that a file does with objects. The order of steps means nothing. */
export type FlowStep =
  | { is: "object"; to: Slot }
  | { is: "regex"; to: Slot }
  | { is: "array"; elements: Slot; to: Slot }
  /** A class with no constructor `forwards` its arguments to its base. */
  | { is: "function"; to: Slot; instance: Slot; slots: FunctionSlots; forwards?: Slot }
  | { is: "global"; name: string; to: Slot }
  | { is: "import"; specifier: string | undefined; to: Slot; asDefault?: boolean }
  | { is: "copy" | "iterate"; from: Slot; to: Slot }
  | { is: "read"; object: Slot; key: Key; to: Slot }
  | { is: "write"; object: Slot; key: Key; from: Slot }
  | { is: "inherit"; child: Slot; parent: Slot }
  /** The object goes where it is not followed, or has its keys listed. */
  | { is: "escape" | "enumerate"; from: Slot }
  | CallStep;

/** Collects the steps of one file. */
export class StepList {
  readonly steps: FlowStep[] = [];
  private count = OWN_EXPORTS + 1;
  private readonly variables = new Map<string, Slot>();
  private readonly literals = new Map<string, Slot>();

  constructor(private readonly scopes: LexicalScopes) {}

  slot(): Slot {
    return this.count++;
  }

  add(step: FlowStep): void {
    this.steps.push(step);
  }

  /** Adds a step that fills a new slot, and returns that. */
  into(step: (to: Slot) => FlowStep): Slot {
    const to = this.slot();
    this.add(step(to));
    return to;
  }

  copy(from: Slot, to: Slot): void {
    if (from !== EMPTY) this.add({ is: "copy", from, to });
  }

  either(...slots: Slot[]): Slot {
    const to = this.slot();
    for (const from of slots) this.copy(from, to);
    return to;
  }

  read(object: Slot, key: Key): Slot {
    return this.into((to) => ({ is: "read", object, key, to }));
  }

  /** One object stands for all the literals of a `kind`, of which a file of tests can have thousands. */
  shared(kind: string, step: (to: Slot) => FlowStep): Slot {
    return remember(this.literals, kind, () => this.into(step));
  }

  elementsOf(from: Slot): Slot {
    return this.into((to) => ({ is: "iterate", from, to }));
  }

  /** Returns what stands for a value that is not followed. */
  escape(...slots: Slot[]): Slot {
    for (const from of slots) if (from > PRIMITIVE) this.add({ is: "escape", from });
    return UNTRACKED;
  }

  /** Nothing for a global. */
  variable(name: Node): Slot | undefined {
    const binding = this.scopes.bindingOf(name);
    if (!binding) return undefined;
    // A function expression's name and its parameters have the same extent.
    const isOwnName = binding.scope.id === binding.holder.id && isField(binding.name, "name");
    return remember(this.variables, `${binding.scope.id} ${isOwnName} ${name.text}`, () => this.slot());
  }

  /** The variables at the top of the file. */
  get topLevel(): Slot[] {
    return [...this.variables].flatMap(([key, slot]) => (key.startsWith(`${this.scopes.root.id} `) ? slot : []));
  }
}

/** The key that a name, a string or a number spells. Nothing for an expression that computes one. */
export function literalKey(node: Node | undefined): Key | undefined {
  if (node?.type === "computed_property_name") return literalKey(childrenOf(node)[0]);
  const text = stringOf(node);
  if (node && text !== undefined) return { name: text, offset: node.startIndex + 1 };
  return node && /property_identifier|^number$/.test(node.type)
    ? { name: node.text, offset: node.startIndex }
    : undefined;
}
