import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { TextEdit, WorkspaceEdit } from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Sample } from "../../api/manifest.ts";
import type { Route } from "../../api/route.ts";
import { locate } from "../../code/locations.ts";
import { outlineOf } from "../../code/outline.ts";
import { PlaceSet } from "../../code/place-set.ts";
import { REFERENCES, referencesOf, referencesQuery } from "../../code/references.ts";
import { ask } from "../../code/requests.ts";
import { hitsIn } from "../../code/text-matches.ts";
import { diagnose } from "../../impact/diagnostics.ts";
import { asFailure, HspError, messageOf } from "../../model/errors.ts";
import { counted, uniqueBy } from "../../model/lists.ts";
import { fromUri, isInside, toUri } from "../../model/paths.ts";
import { type Place, samePlace } from "../../model/place.ts";
import { about, at, type Query } from "../../model/query.ts";
import { now } from "../../model/waiting.ts";
import { describeCaveat } from "../../runtime/caveat-words.ts";
import { onWorkingCopy } from "../../session/chain-requests.ts";
import type { ToolCall } from "../../session/tool-call.ts";

const LATE_ERRORS_MS = 15_000;

export interface SampleStep {
  name: string;
  /** `offered`: it answered, and the sample gives it nothing to show. `partly`: right, but it cannot confirm that a file is clean. */
  state: "works" | "partly" | "offered" | "not offered" | "not tried" | "fails";
  detail: string;
}

type Result = [SampleStep["state"], string?];

/** Puts a route's sample project in a folder, and tries one server on it as an agent's calls would. */
export class SampleRun {
  private files: Record<string, string> = {};

  constructor(
    private readonly folder: string,
    private readonly route: Route,
    private readonly sample: Sample,
    private readonly newCall: () => ToolCall,
  ) {}

  async run(): Promise<SampleStep[]> {
    this.write({});
    const start = await this.step("starts", (call) => this.start(call));
    if (start.state === "fails") return [start];
    const steps = [
      start,
      await this.step("first answer complete", (call) =>
        this.sample.added ? this.references(call) : this.outline(call),
      ),
      await this.step("found by name", (call) => this.foundByName(call)),
      await this.step("fresh after a change", () => this.fresh()),
      await this.step("diagnostics", () => this.diagnostics()),
      await this.step("rename reaches every use", (call) => this.rename(call)),
    ];
    for (const [method, query] of this.methods(this.newCall()))
      steps.push(await this.step(method.replace("textDocument/", ""), (call) => this.tryMethod(call, method, query)));
    return steps;
  }

  private async step(name: string, attempt: (call: ToolCall) => Promise<Result>): Promise<SampleStep> {
    const result = await attempt(this.newCall()).catch(asFailure);
    this.write({});
    if (Array.isArray(result)) return { name, state: result[0], detail: result[1] ?? "" };
    const { kind, message } = result.error;
    return kind === "unsupported"
      ? { name, state: "not offered", detail: "" }
      : { name, state: "fails", detail: message };
  }

  /** Only the handshake, so that the first answer has to pass the route's own test of readiness. */
  private async start(call: ToolCall): Promise<Result> {
    const chain = await call.chainOf(this.uses(call).declaration.path);
    const [server] = chain.servers;
    if (!server) throw new HspError("its `when` does not hold in the sample; add the file that it names");
    const program = await onWorkingCopy(call, chain, server, async (spec) => {
      await call.broker("lsp/warm", { spec, since: call.since });
      return spec.command.find((word) => path.isAbsolute(word) && word !== process.execPath);
    });
    return ["works", program];
  }

  private async references(call: ToolCall): Promise<Result> {
    const { declaration, all } = this.uses(call);
    const own = await locate(call, REFERENCES, referencesQuery(declaration)).catch(required("references"));
    const { places, unresolved } = await referencesOf(call, await call.context.symbolAt(declaration));
    const count = (found: typeof places) => all.filter((use) => new PlaceSet(call, found).covers(use)).length;
    const stale = places.filter((place) => !all.some((use) => use.path === place.path && use.line === place.line));
    const faults = [
      ...call.caveats.map(describeCaveat),
      ...stale.map(({ path: file, line }) => `${call.display(file)}:L${line + 1} is no reference`),
    ];
    const found = `${count(places)} of ${counted(all.length, "reference")}`;
    if (count(places) < all.length || unresolved.length > 0 || faults.length > 0)
      throw new HspError([found, ...faults].join("; "));
    return ["works", count(own) < all.length ? `${found}; ${count(own)} before HSP opened the other files` : found];
  }

  private async outline(call: ToolCall): Promise<Result> {
    const { path: file, line } = this.uses(call).declaration;
    const outline = await outlineOf(call, file).catch(required("an outline"));
    const entry = outline.find(({ name }) => name.includes(this.sample.symbol));
    if (entry?.line !== line || call.caveats.length > 0)
      throw new HspError(
        [`the outline does not have ${this.sample.symbol} at L${line + 1}`, ...call.caveats.map(describeCaveat)].join(
          "; ",
        ),
      );
    return ["works", `${this.sample.symbol} is in the outline at L${line + 1}`];
  }

  private async foundByName(call: ToolCall): Promise<Result> {
    if (!this.sample.added) return ["not tried", "the sample has no `added` files"];
    const { declaration } = this.uses(call);
    const found = await call.context.symbol({ symbol: this.sample.symbol, file_path: declaration.path });
    if (samePlace(found.at, declaration)) return ["works"];
    throw new HspError(`the name leads to ${call.context.where(found.at)}, and not to its declaration`);
  }

  private async fresh(): Promise<Result> {
    const { added, files, symbol } = this.sample;
    // The line that first spells the symbol moves down, in each file that has one.
    const shifted = Object.entries(files).flatMap(([name, text]) => {
      const at = text.lastIndexOf("\n", text.indexOf(symbol)) + 1;
      return text.includes(symbol) ? [[name, `${text.slice(0, at)}\n\n${text.slice(at)}`]] : [];
    });
    const changes = { edited: Object.fromEntries(shifted), ...(added && { added }), restored: {} };
    for (const [change, texts] of Object.entries(changes)) {
      this.write(texts);
      await (added ? this.references(this.newCall()) : this.outline(this.newCall())).catch((error: unknown) => {
        throw new HspError(`once files were ${change}: ${messageOf(error)}`);
      });
    }
    return ["works", `after files were ${Object.keys(changes).join(", ")}`];
  }

  /** The server's edits, put into the texts, must give the sample with every spelling replaced. */
  private async rename(call: ToolCall): Promise<Result> {
    const { added, symbol } = this.sample;
    if (!added) return ["not tried", "the sample has no `added` files"];
    const { all } = this.uses(call);
    const newName = `${symbol}2`;
    const open = [...new Set(all.map((use) => use.path))];
    const edits: [string, TextEdit[]][] = [];
    for (const use of uniqueBy(all, (one) => one.path)) {
      const file = use.path;
      const editsOf = () => edits.flatMap(([uri, own]) => (fromUri(uri) === file ? own : []));
      // As lsp_rename does, it asks again in a file that the server left out.
      if (editsOf().length === 0) {
        const query = { ...at(use, { newName }), open };
        edits.push(...textEditsIn((await ask<WorkspaceEdit | null>(call, "textDocument/rename", query)).value));
      }
      const { text } = call.source(file);
      const unique = uniqueBy(editsOf(), (edit) => JSON.stringify(edit));
      const after = TextDocument.applyEdits(TextDocument.create(file, "", 0, text), unique);
      if (after !== text.replaceAll(symbol, newName))
        throw new HspError(`renaming to ${newName} makes ${call.display(file)} read: ${after.slice(0, 200)}`);
    }
    return ["works", `${counted(all.length, "place")} in ${counted(open.length, "file")}`];
  }

  private async diagnostics(): Promise<Result> {
    const { broken } = this.sample;
    if (!broken) return ["not tried", "the sample has no `broken` files"];
    const check = async (files: Record<string, string>) => {
      this.write(files);
      const call = this.newCall();
      const reports = await diagnose(
        call,
        Object.keys(broken).map((name) => path.join(this.folder, name)),
      );
      for (const { failure, basis, gaps } of reports) {
        if (failure) throw failure;
        if (basis !== "server") throw new HspError(gaps.join("; "), "unsupported");
      }
      const findings = reports.map((report) => report.findings.filter(({ severity = 1 }) => severity <= 2));
      const gaps = reports.flatMap((report) => report.gaps.map(describeCaveat));
      return { findings, gaps, limits: call.caveats.map(describeCaveat) };
    };
    const first = await check(broken);
    let bad = first;
    // An answer that calls itself unfinished is no wrong answer, so the server is asked again, as an agent would.
    for (const end = now() + LATE_ERRORS_MS; bad.gaps.length > 0 && bad.findings.flat().length === 0 && now() < end; ) {
      await setTimeout(200);
      bad = await check(broken);
    }
    if (bad.findings.some((own) => own.length === 0))
      throw new HspError(["a broken file got no error", ...bad.gaps].join("; "));
    const good = await check({});
    const [left] = good.gaps.length > 0 ? [] : good.findings.flat();
    if (left) throw new HspError(`the mended file still has: ${left.message}`);
    const [gap] = [...first.gaps, ...good.gaps, ...good.limits];
    return gap
      ? ["partly", `errors show, but some answers are not final: ${gap}`]
      : ["works", bad.findings[0]?.[0]?.message.slice(0, 80)];
  }

  private methods(call: ToolCall): [string, Query][] {
    const { declaration, all } = this.uses(call);
    const file = declaration.path;
    const use = all.at(-1) ?? declaration;
    const start = { line: use.line, character: use.character };
    const moved = path.join(path.dirname(file), `moved${path.extname(file)}`);
    return [
      ["textDocument/definition", at(use)],
      [REFERENCES, referencesQuery(declaration)],
      ["textDocument/hover", at(use)],
      ["textDocument/documentSymbol", about(file)],
      ["workspace/symbol", { file, params: { query: this.sample.symbol } }],
      ["textDocument/typeDefinition", at(use)],
      ["textDocument/implementation", at(declaration)],
      ["textDocument/prepareCallHierarchy", at(declaration)],
      ["textDocument/prepareTypeHierarchy", at(declaration)],
      ["textDocument/rename", at(declaration, { newName: `${this.sample.symbol}2` })],
      ["textDocument/codeAction", about(use.path, { range: { start, end: start }, context: { diagnostics: [] } })],
      ["workspace/willRenameFiles", { file, params: { files: [{ oldUri: toUri(file), newUri: toUri(moved) }] } }],
    ];
  }

  /** A refusal shows that the method is there, as when a server says that a function is not a type. */
  private async tryMethod(call: ToolCall, method: string, query: Query): Promise<Result> {
    const answer = await ask<unknown>(call, method, query).catch(asFailure);
    if (!("error" in answer)) return [holdsAnything(answer.value) ? "works" : "offered"];
    if (answer.error.kind !== "failed") throw answer.error;
    return ["offered", answer.error.message.slice(0, 120)];
  }

  /** Each place in the route's files that spells the symbol. The first declares it. */
  private uses(call: ToolCall): { declaration: Place; all: Place[] } {
    const all = Object.keys(this.files)
      .map((name) => path.join(this.folder, name))
      .filter((file) => this.route.languageOf(file))
      .flatMap((file) => hitsIn(call, file, this.sample.symbol));
    if (!all[0]) throw new HspError(`no ${this.route.language} file of the sample spells ${this.sample.symbol}`);
    return { declaration: all[0], all };
  }

  /** Makes the folder hold the sample with these files laid over it, touching only what differs. */
  private write(changes: Record<string, string>): void {
    const next = { ...this.sample.files, ...changes };
    for (const name of Object.keys({ ...this.files, ...next })) {
      const file = path.resolve(this.folder, name);
      const text = next[name];
      if (!isInside(this.folder, file))
        throw new HspError(`The sample's file ${name} lies outside its folder. Use a relative path.`);
      if (text === this.files[name]) continue;
      mkdirSync(path.dirname(file), { recursive: true });
      if (text === undefined) rmSync(file);
      else writeFileSync(file, text);
    }
    this.files = next;
  }
}

function textEditsIn(edit: WorkspaceEdit | null): [string, TextEdit[]][] {
  if (!edit?.documentChanges) return Object.entries(edit?.changes ?? {});
  return edit.documentChanges.flatMap((one) =>
    "edits" in one ? [[one.textDocument.uri, one.edits as TextEdit[]]] : [],
  );
}

function required(what: string): (error: unknown) => never {
  return (error) => {
    throw new HspError(`the sample needs ${what}: ${asFailure(error).error.message}`);
  };
}

function holdsAnything(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.values(value).some(holdsAnything) : Boolean(value);
}
