import { expect, test } from "vitest";
import { tool } from "../dropin/support.ts";
import { toySandbox } from "../support/toy.ts";

test("a trial whose diagnostics never come leaves none of its text in the server", async () => {
  const box = toySandbox(() => ({
    toy: { script: { diagnostics: "never" }, diagnostics: "push", reopenOn: ["*.toy"], timeouts: { diagnostics: 1 } },
  }));
  box.configure(
    "tools/trial.js",
    tool(`async (_, ctx) => {
      const [declaring, using] = ["a.toy", "b.toy"].map((name) => ctx.root + "/" + name);
      await ctx.diagnose([declaring], { [declaring]: "def other" });
      const found = await ctx.servers.locate("textDocument/definition", ctx.at({ path: using, line: 0, character: 0 }));
      return found.map((place) => ctx.where(place)).join();
    }`),
  );
  const { call } = await box.connect();
  expect(await call("trial")).toMatch(/^a\.toy:L1$/m);
});
