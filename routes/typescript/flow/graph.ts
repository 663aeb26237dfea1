import { remember } from "../../../core/api/index.ts";

/** Where an object is no longer followed. The first two also stand for any value that comes from there. */
export type Beyond =
  /** A library, a built-in collection, or syntax that has no rule. */
  | "untracked"
  /** Whoever imports the workspace. */
  | "outside"
  /** It gets to a library as part of a regular expression, and may come back unread. */
  | "carried"
  /** A function that prints or compares objects, and hands none back. */
  | "inspector";

/** A function or an object of the runtime, by its path, as in `Object.keys`. */
export interface Builtin {
  builtin: string;
}

export type FlowValue = FlowObject | Builtin | Beyond;

const MAX_VALUES = 256;
/** Code that works on any keys, such as a deep merge, would store each object that it meets in each other. */
const MAX_COMPUTED = 48;

/** The values that something may hold. It only grows. */
export class Cell {
  readonly values = new Set<FlowValue>();
  private readonly listeners: ((value: FlowValue) => void)[] = [];
  private readonly targets = new Set<Cell>();

  constructor(
    /** What is to be done is put here, so that a long chain of cells needs no deep stack. */
    private readonly work: (() => void)[],
    /** Takes the objects that the cell has no room for. They are no longer followed, which keeps the work bounded. */
    private readonly overflow?: Cell,
    private readonly room = MAX_VALUES,
  ) {}

  add(value: FlowValue): void {
    if (this.values.has(value)) return;
    if (this.overflow && value instanceof FlowObject && this.values.size >= this.room) {
      this.overflow.add(value);
      this.add("untracked");
    } else {
      this.values.add(value);
      for (const listener of this.listeners) this.work.push(() => listener(value));
    }
  }

  /** Runs once for each value, present or to come. */
  each(listener: (value: FlowValue) => void): void {
    this.listeners.push(listener);
    for (const value of this.values) this.work.push(() => listener(value));
  }

  eachObject(listener: (object: FlowObject) => void): void {
    this.each((value) => value instanceof FlowObject && listener(value));
  }

  /** A new, empty cell of the same analysis. */
  withRoom(room: number): Cell {
    return new Cell(this.work, this.overflow, room);
  }

  flowsTo(target: Cell): void {
    if (this.targets.has(target)) return;
    this.targets.add(target);
    this.each((value) => target.add(value));
  }
}

export interface Callable {
  parameters: Cell[];
  self: Cell;
  result: Cell;
  rest: Cell;
  collects: boolean;
  instance: FlowObject;
  forwards: Cell | undefined;
}

/** All the objects that one literal, function or constructor makes. A prototype counts as one with its instances. */
export class FlowObject {
  /** What it inherits from, or has copied members from. */
  readonly parents: Cell;
  /** What is stored under computed keys or as elements, and what is stored under any key. */
  readonly computed: Cell;
  readonly all: Cell;
  /** The names that some code gives it. */
  readonly declared = new Set<string>();
  readonly escapes = new Set<Beyond>();
  /** Its keys are listed, or it is read by a computed one. */
  isEnumerated = false;
  hasComputedKeys = false;
  callable: Callable | undefined;
  private readonly members = new Map<string, Cell>();

  constructor(
    private readonly cell: () => Cell,
    readonly kind: "plain" | "instance" | "array" | "regex" = "plain",
  ) {
    [this.parents, this.computed, this.all] = [cell(), cell().withRoom(MAX_COMPUTED), cell()];
    this.computed.flowsTo(this.all);
  }

  member(name: string): Cell {
    return remember(this.members, name, () => {
      const cell = this.cell();
      cell.flowsTo(this.all);
      return cell;
    });
  }
}

export interface FlowCall {
  receiver: Cell;
  args: Cell[];
  spreads: boolean;
  isNew: boolean;
  /** For each argument: looks it up as a key in an object. */
  lookUps: ((object: Cell) => void)[];
  to: Cell;
}
