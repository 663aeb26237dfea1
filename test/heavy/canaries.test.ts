import { expect, test } from "vitest";
import { traps } from "../dropin/support.ts";
import { HEAVY, sandbox } from "../support/sandbox.ts";

test("Java, Kotlin, R and Dart run nothing of a project's before trust, and R's profile runs after it", async () => {
  const box = sandbox({}, HEAVY);
  const { program, mark, sprung } = traps(box);
  const sources = { "A.java": "class A {}\n", "a.kt": "class B\n", "a.R": "a <- 1\n", "a.dart": "class C {}\n" };
  box.write({
    ...sources,
    "build.gradle": `new File(${JSON.stringify(mark)}).append("gradle-build\\n")\n`,
    gradlew: program("gradle-wrapper"),
    "kls-classpath": program("kotlin-classpath"),
    ".Rprofile": `cat("r-profile\\n", file = ${JSON.stringify(mark)}, append = TRUE)\n`,
  });
  const { attempt } = await box.commit().connect();
  for (const file_path of Object.keys(sources))
    expect((await attempt("lsp_diagnostics", { file_path })).text).toContain("until the user runs `hsp trust`");
  expect(sprung()).toEqual([]);
  box.allowBuilds();
  await attempt("lsp_outline", { file_path: "a.R" });
  expect(sprung()).toEqual(["r-profile"]);
});
