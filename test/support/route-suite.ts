import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rows, sandbox } from "./sandbox.ts";

const DISK_CHANGES = Number(process.env.DISK_CHANGES ?? 30);

/** What every route must pass against its real server. */
export function routeSuite(server, language, env = {}) {
  const name = language.taxName ?? "addTax";
  describe(server, () => {
    // Both modes run the same code, so the bundled servers are enough to compare them.
    test.each(env.PATH ? ["on"] : ["on", "off"])("every reading tool, with HSP_BROKER=%s", async (mode) => {
      const box = sandbox(language.files, { ...env, HSP_BROKER: mode })
        .allowBuilds()
        .commit();
      const transcript = await readingTools(box, language);
      await expect(transcript).toMatchFileSnapshot(
        path.join(import.meta.dirname, "..", "transcripts", `${server}.txt`),
      );
      box.write({ [language.broken[0]]: null });
      expect(box.git("status", "--porcelain", "--", ".", `:!${language.broken[0]}`)).toBe("");
    });

    test("the first answer is complete on 300 files", async () => {
      const callers = new Callers(sandbox(language.files, env).allowBuilds(), language);
      for (let id = 0; id < 300; id++) callers.put(`d${id % 10}`, id, 0, 1);
      const { call } = await callers.box.connect();
      const answer = await call("lsp_refs", { target: name, max_refs: 1 });
      expect(answer.split("\n").slice(0, 2)).toEqual([
        `[${server} textDocument/references]`,
        expect.stringContaining("refs 301 in 301 files"),
      ]);
      expect(answer).not.toMatch(/incomplete|unresolved/);
    });

    test(`${DISK_CHANGES} changes on disk are each seen by the very next query`, async () => {
      const callers = new Callers(sandbox(language.files, env).allowBuilds(), language);
      for (let id = 0; id < 3; id++) callers.put("d0", id, 0, 1);
      callers.snapshot();
      const { call } = await callers.box.connect();
      await call("lsp_refs", { target: name });
      const round = fc.record({
        action: fc.constantFrom("create", "edit", "edit", "delete", "folder", "unfolder", "commit", "checkout"),
        pick: fc.nat(1000),
        padding: fc.nat(4),
        uses: fc.nat(2),
      });
      for (const [index, step] of fc.sample(round, { seed: 7, numRuns: DISK_CHANGES, unbiased: true }).entries()) {
        callers.apply(step, index + 3);
        const answer = await call("lsp_refs", { target: name, include_declaration: false });
        const context = `round ${index} (${step.action}):\n${answer}`;
        expect(rows(answer), context).toEqual(callers.expected(name));
        expect(answer, context).not.toMatch(/incomplete|unresolved/);
      }
    });

    test("diagnostics describe the text on disk, and reach files that were never opened", async () => {
      const box = sandbox(language.files, env).allowBuilds();
      const [file, broken] = language.broken;
      const callers = new Callers(box, language);
      const caller = callers.put("d0", 0, 0, 1);
      box.commit();
      const { call } = await box.connect();
      for (let round = 0; round < 3; round++) {
        box.write({ [file]: broken });
        expect(await call("lsp_diagnostics", { file_path: file })).toContain("1 error, 0 warnings in 1 of 1 file");
        box.write({ [file]: `${broken}\n` });
        await call("lsp_outline", { file_path: file });
        box.write({ [file]: broken.replace('"80"', "80") });
        expect(await call("lsp_diagnostics", { file_path: file })).toContain(`No diagnostics for ${file}.`);
      }
      expect(await call("lsp_diagnostics", { file_path: caller })).toContain(`No diagnostics for ${caller}.`);
      box.write({ [language.tax]: box.read(language.tax).replace(name, "Withdrawn") });
      const answer = await call("lsp_diagnostics", { severity: "error" });
      expect(new Set(rows(answer)), answer).toEqual(new Set(callers.expected(name)));
    });
  });
}

async function readingTools(box, { cart, pay, total, method, area, broken }) {
  const { attempt } = await box.connect();
  const lines = [];
  const show = async (tool, args) => {
    const { text, isError } = await attempt(tool, args);
    lines.push(`> ${tool} ${JSON.stringify(args)}${isError ? " (isError)" : ""}`, text, "");
    return text;
  };
  const line =
    box
      .read(pay)
      .split("\n")
      .findIndex((text) => text.includes("+")) + 1;
  const [handle] = /\[\d+\]/.exec(await show("lsp_grep", { query: total }));
  await show("lsp_refs", { target: handle });
  await show("lsp_refs", { target: total });
  await show("lsp_refs", { target: method });
  await show("lsp_symbols_at", { target: `${pay}:L${line}` });
  await show("lsp_symbols_at", { target: "charge" });
  await show("lsp_symbol", { target: handle, source: true });
  await show("lsp_goto", { file_path: pay, line, symbol: "cart", mode: "type" });
  await show("lsp_goto", { target: method });
  await show("lsp_goto", { target: method, mode: "declaration" });
  await show("lsp_goto", { target: area, mode: "implementation" });
  await show("lsp_goto", { target: "Shape", mode: "implementation" });
  await show("lsp_outline", { file_path: `${cart},${pay}` });
  await show("lsp_outline", { query: "squa" });
  await show("lsp_calls", { target: "charge" });
  await show("lsp_calls", { target: handle, direction: "in", max_depth: 2 });
  await show("lsp_types", { target: "Shape" });
  await show("lsp_types", { target: "Square" });
  await show("lsp_diagnostics", { file_path: pay });
  box.write({ [broken[0]]: broken[1] });
  await show("lsp_diagnostics", { file_path: `${pay},${broken[0]}` });
  return lines.join("\n").replace(/ \/\S+\/([^/\s]+):L\d+/g, " <library>/$1");
}

/** Files that call the function, and so the oracle for its references. */
class Callers {
  files = new Map();
  commits = [];

  constructor(box, language) {
    Object.assign(this, { box, language });
  }

  put(folder, id, padding, uses) {
    const file = this.language.callerPath(folder, id);
    const text = this.language.caller(folder, id, padding, uses);
    this.files.set(file, { folder, id, text });
    this.box.write({ [file]: text, ...this.manifest() });
    return file;
  }

  apply({ action, pick, padding, uses }, id) {
    const [file, existing] = [...this.files][pick % this.files.size] ?? [];
    if (action === "commit") this.snapshot();
    if (action === "checkout") {
      const { hash, files } = this.commits[pick % this.commits.length];
      this.box.git("add", "-A");
      this.box.git("checkout", "-q", "--force", hash);
      this.files = new Map(files);
    } else if (action === "folder" || !existing) this.put(`d${id}`, id, padding, uses + 1);
    else if (action === "create") this.put(existing.folder, id, padding, uses + 1);
    else if (action === "edit" || action === "commit") this.put(existing.folder, existing.id, padding, uses);
    else {
      const gone = action === "delete" ? file : path.dirname(file);
      for (const other of [...this.files.keys()])
        if (other === gone || other.startsWith(`${gone}/`)) this.files.delete(other);
      this.box.write({ [gone]: null, ...this.manifest() });
    }
  }

  snapshot() {
    this.commits.push({ hash: this.box.commit().git("rev-parse", "HEAD").trim(), files: new Map(this.files) });
  }

  expected(name) {
    return [...this.files.keys()].sort().flatMap((file) =>
      this.files
        .get(file)
        .text.split("\n")
        .flatMap((line, index) => (line.includes(name) ? `${file}:L${index + 1}` : [])),
    );
  }

  manifest() {
    return this.language.manifest?.([...this.files.keys()]);
  }
}
