import { basename, dirname } from "node:path";
import { type Context, type ImportEdge, type ImportGraph, isInside, remember } from "../../core/api/index.ts";
import { declaredIn, originsOf } from "../shared/bindings.ts";
import { FileReach } from "./file-reach.ts";
import { type CodePiece, holdsLine, type Statement, statementsOf } from "./statements.ts";
import type { Suite } from "./suite.ts";

/** Past this many, a file counts as affected whole, which takes no parse. */
const MAX_PARSED_FILES = 1000;

/**
 * Follows a change to all the code that may run it. The unit is the top-level statement: one is affected if it spells
 * an affected name, and then so are the names that it binds. A class is one unit, so a call of a method needs no type
 * to be followed: whoever made the object spelled its class.
 */
export class ChangeReach {
  /** Whether the change may alter a type, so that code which only spells types is affected too. */
  withTypes = false;
  private readonly files = new Map<string, FileReach>();
  private readonly pending = new Set<string>();
  private readonly parsed = new Set<string>();
  /** The sizes that the files' importers have seen. */
  private readonly passedOn = new Map<string, number>();

  constructor(
    private readonly ctx: Context,
    private readonly graph: ImportGraph,
    private readonly suite: Suite,
  ) {}

  addWhole(file: string): void {
    this.enter(file).onLoad = true;
  }

  /** Adds what differs between two texts of a file. */
  async addChange(file: string, before: string | undefined, after: string | undefined): Promise<void> {
    const [old, fresh] = [
      await statementsOf(this.ctx, file, before ?? ""),
      await statementsOf(this.ctx, file, after ?? ""),
    ];
    if (!old || !fresh || after === undefined) return this.addWhole(file);
    const reach = this.enter(file);
    const only = <T extends CodePiece>(these: T[], others: T[]) => {
      const texts = new Set(others.map(({ text }) => text));
      return these.filter(({ text }) => !texts.has(text));
    };
    const changed = [...only(fresh, old), ...only(old, fresh)];
    const [oldEffects = [], effects = []] = [old, fresh].map((all) => all.flatMap((one) => one.effects));
    // The order of what runs on loading matters too.
    const inOrder = (all: CodePiece[]) => all.map(({ text }) => text).join("\0");
    reach.onLoad ||= inOrder(oldEffects) !== inOrder(effects) || changed.some((one) => one.names.length === 0);
    const kept = new Set(fresh.flatMap(({ names }) => names));
    for (const name of changed.flatMap(({ names }) => names)) {
      reach.names.add(name);
      if (!kept.has(name)) reach.lost.add(name);
    }
  }

  /** Adds the statements for which `wanted` holds, or the whole file if it has none to tell apart. */
  async addWhere(file: string, wanted: (code: CodePiece) => boolean): Promise<void> {
    const statements = await statementsOf(this.ctx, file);
    if (!statements) return this.addWhole(file);
    this.enter(file);
    for (const statement of statements.filter(wanted)) await this.affect(file, statement, wanted);
  }

  /** The files with affected code, nearest first. */
  async follow(): Promise<string[]> {
    for (const file of this.pending) {
      this.pending.delete(file);
      await this.update(file);
      const reach = this.files.get(file);
      if (!reach || reach.size === (this.passedOn.get(file) ?? 0)) continue;
      this.passedOn.set(file, reach.size);
      for (const { from } of this.graph.importersOf(file)) if (this.suite.imports(from)) this.pending.add(from);
      if (this.suite.isSetup(file)) this.applySetup(file, reach);
    }
    const isAffected = ({ onLoad, statements }: FileReach) => onLoad || statements.size > 0;
    return [...this.files].flatMap(([file, reach]) => (isAffected(reach) ? file : []));
  }

  private enter(file: string): FileReach {
    this.pending.add(file);
    return this.of(file);
  }

  private of(file: string): FileReach {
    return remember(this.files, file, () => new FileReach(this.ctx.impact.moduleNames(file)));
  }

  /** The tests below a set-up file load it, and see its names with no import. */
  private applySetup(file: string, { onLoad, names }: FileReach): void {
    for (const test of this.suite.code.filter((one) => one !== file && isInside(dirname(file), one))) {
      const reach = this.enter(test);
      reach.onLoad ||= onLoad;
      const text = this.ctx.files.readable(test)?.text ?? "";
      for (const name of names) if (text.includes(name)) reach.names.add(name);
    }
  }

  private async update(file: string): Promise<void> {
    const edges = this.graph
      .importsOf(file)
      .filter(({ to, kind }) => this.files.get(to)?.size && (kind !== "type" || this.withTypes));
    const reach = this.of(file);
    const unnamed = edges.filter((edge) => !this.bind(reach, edge));
    if (reach.onLoad || reach.size + unnamed.length === 0) return;
    const statements = this.parsed.add(file).size <= MAX_PARSED_FILES && (await statementsOf(this.ctx, file));
    if (!statements) {
      reach.onLoad = true;
      return;
    }
    for (const { line } of unnamed) {
      const holding = statements.filter((statement) => holdsLine(statement, line));
      // A path in a comment can be a directive to a tool.
      reach.onLoad ||= holding.every((statement) => statement.has("import"));
      for (const statement of holding) await this.affect(file, statement, (effect) => holdsLine(effect, line));
    }
    const open = statements.filter((one) => !one.has("import") && (this.withTypes || !one.has("type")));
    for (let size = -1; size < reach.size && !reach.onLoad; ) {
      size = reach.size;
      for (const statement of open)
        if (statement.has("lookup") || reach.isSpelledIn(statement))
          await this.affect(file, statement, (effect) => statement.has("lookup") || reach.isSpelledIn(effect));
    }
    if (![...reach.statements].some((statement) => statement.has("fallback"))) return;
    const starred = this.graph.importsOf(file).filter(({ names }) => names?.some(({ local }) => local === "*"));
    const taken = starred.flatMap(({ to }) =>
      [this.ctx.impact.moduleNames(to), [...declaredIn(this.ctx, to).keys()]].flat(),
    );
    reach.ordinary = new Set([...statements.flatMap(({ names }) => names), ...taken]);
  }

  /** Takes over what an import brings. False if it does not say what it binds. */
  private bind(reach: FileReach, { from, to, kind, names }: ImportEdge): boolean {
    const other = this.of(to);
    if (kind === "guess" || (other.onLoad && (kind === "load" || names))) reach.onLoad = true;
    if (!names) return kind === "load" || kind === "guess";
    for (const { name, local } of names) {
      reach.onLoad ||= other.lost.has(name);
      if (local === "*") for (const one of [...other.names, ...other.modules.keys()]) reach.take(other, one, one);
      else if (name === "*") reach.addModule(local, other);
      else reach.take(other, name, local);
    }
    // Importing a submodule makes it a member of its package.
    if (isInside(dirname(from), to) && this.ctx.impact.moduleNames(from).includes(basename(dirname(from))))
      for (const name of this.ctx.impact.moduleNames(to)) reach.addModule(name, other);
    return true;
  }

  private async affect(file: string, statement: Statement, acts: (effect: CodePiece) => boolean): Promise<void> {
    const reach = this.of(file);
    if (!reach.statements.has(statement)) {
      reach.statements.add(statement);
      for (const name of statement.names) reach.names.add(name);
      reach.onLoad ||= await this.isRegistered(file, statement, new Set());
    }
    reach.onLoad ||= statement.effects.some(acts);
  }

  /** Whether a class, or one that it inherits from, runs code for its subclasses. */
  private async isRegistered(file: string, statement: Statement, seen: Set<Statement>): Promise<boolean> {
    if (statement.has("registry")) return true;
    if (seen.size === seen.add(statement).size) return false;
    const spelled = new Set(statement.bases.flatMap(({ words }) => [...words]));
    const modules = this.graph
      .importsOf(file)
      .filter(({ names }) => names?.some(({ name, local }) => name === "*" && spelled.has(local)));
    const starts = [file, ...modules.map(({ to }) => to)].flatMap((path) =>
      [...spelled].map((name) => ({ path, name })),
    );
    for (const { path, name } of starts.flatMap((start) => originsOf(this.graph, start))) {
      const all = this.ctx.files.readable(path)?.text.includes(name)
        ? ((await statementsOf(this.ctx, path)) ?? [])
        : [];
      for (const other of all) {
        if (other.has("registry") && other.words.has(name)) return true;
        if (other.names.includes(name) && (await this.isRegistered(path, other, seen))) return true;
      }
    }
    return false;
  }
}
