import { describe, expect, test } from "vitest";
import { TSCONFIG } from "../edits/support.ts";
import { runnableProject } from "./support.ts";

describe("a move accounts for the paths in any kind of file", () => {
  const project = runnableProject(TSCONFIG);

  test("but a text that leads out of the checkout is never rewritten unasked", async () => {
    const text = 'export const cases = ["../../b", "../../b.json"];\n';
    const box = project.use({ "test/join.ts": text });
    box.write({ "../b.json": "" });
    const { rows } = await project.doubts("lsp_move", { from_path: "test/join.ts", to_path: "test/unit/join.ts" });
    expect(rows).toEqual(["test/join.ts:L1"]);
    await project.call("lsp_confirm", { skip: "unresolved" });
    expect(box.read("test/unit/join.ts")).toBe(text);
  });

  test("to the moved file, each counted from the folder that it was", async () => {
    const box = project.use({
      "assets/my logo.png": "\0",
      "assets/base.css": "b {}\n",
      "web/site.css": '@import "../assets/base.css";\r\na { background: url("../assets/my logo.png?v=2") }\r\n',
      "web/index.html": '<link href="../assets/base.css"><a href="https://example.org/assets/base.css">\n',
      "ci/build.yml": "run: cat assets/base.css # not other/base.css\n",
      Makefile: "all: assets/base.css\n",
      "other/base.css": "",
      "other/own.css": '@import "base.css";\n',
      "README.md": "See [the base](assets/base.css), or open assets/base.css.\n",
      "CHANGELOG.md": "Added assets/base.css.\n",
    });
    const preview = await project.apply("lsp_move", {
      moves: "assets/base.css=>styles/core.css,assets/my logo.png=>img/",
    });
    expect(
      ["web/site.css", "web/index.html", "ci/build.yml", "Makefile", "other/own.css", "README.md"].map((file) =>
        box.read(file),
      ),
    ).toEqual([
      '@import "../styles/core.css";\r\na { background: url("../img/my logo.png?v=2") }\r\n',
      '<link href="../styles/core.css"><a href="https://example.org/assets/base.css">\n',
      "run: cat styles/core.css # not other/base.css\n",
      "all: styles/core.css\n",
      '@import "base.css";\n',
      "See [the base](styles/core.css), or open assets/base.css.\n",
    ]);
    expect(preview).toMatch(/^leftover mentions 2:/m);
    await project.apply("lsp_move", { from_path: "styles", to_path: "css", mentions: true });
    expect(box.read("Makefile") + box.read("CHANGELOG.md")).toBe("all: css/core.css\nAdded assets/base.css.\n");
  });

  test("from the moved file, and not within a moved folder", async () => {
    const box = project.use({
      "docs/guide/start.md": "[up](../../README.md) [next](./next.md) [gone](./gone.md)\n",
      "docs/guide/next.md": "",
      "README.md": "",
    });
    await project.apply("lsp_move", { from_path: "docs/guide", to_path: "guide" });
    expect(box.read("guide/start.md")).toBe("[up](../README.md) [next](./next.md) [gone](./gone.md)\n");
  });

  test("as doubts where the base, or the meaning, is not sure", async () => {
    const box = project.use({
      "data/rates.csv": "1\n",
      "load.py": 'import os\nprint(open(os.path.join("data", "rates.csv")).read())\n',
      "run.sh": 'cat "$HERE/data/rates.csv"\n',
      "pack.json": '{ "include": ["data/*.csv", "**/*.csv"] }\n',
    });
    const { rows, settle } = await project.doubts("lsp_move", {
      from_path: "data/rates.csv",
      to_path: "data/old/rates.csv",
    });
    expect(rows.sort()).toEqual(["load.py:L2", "pack.json:L1", "run.sh:L1"]);
    expect(await project.fail("lsp_confirm", { include: "unresolved" })).toMatch(/HSP has no edit for u\d/);
    await settle({ include: "unresolved", skip: "pack.json" });
    expect(box.read("load.py") + box.read("run.sh")).toMatch(
      /"data", "old\/rates\.csv".*\ncat "\$HERE\/data\/old\/rates\.csv"/,
    );
  });
});
