import { cpSync, existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { HEAVY, rows, sandbox, TOOLS } from "../../support/sandbox.ts";

const SOURCES = `
  --- .gitignore
  target/
  build/
  .gradle/
  --- core/src/main/java/shop/Cart.java
  package shop;
  public class Cart { public int total() { return 1; } }
  --- core/src/test/java/shop/CartTest.java
  package shop;
  class CartTest { int due = new Cart().total(); }
  --- app/src/main/java/app/Main.java
  package app;
  class Main { int due = new shop.Cart().total(); }
`;
const MAIN = "app/src/main/java/app/Main.java";
const USES = [`${MAIN}:L2`, "core/src/main/java/shop/Cart.java:L2", "core/src/test/java/shop/CartTest.java:L2"];

const id = (name) => `<groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>`;
const pom = (name, rest) => `<project><modelVersion>4.0.0</modelVersion>${id(name)}${rest}</project>\n`;
const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const PARENT = `<parent>${id("all")}</parent>`;
const ABSENT_PARENT = `<parent>${id("absent")}<relativePath/></parent>`;
const MAVEN = {
  "pom.xml": pom(
    "all",
    `<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>
    <properties><maven.compiler.release>17</maven.compiler.release></properties>
    <build><plugins>${plugin("compiler", "3.10.1")}${plugin("resources", "3.3.0")}</plugins></build>`,
  ),
  "core/pom.xml": pom("core", PARENT),
  "app/pom.xml": pom("app", `${PARENT}<dependencies><dependency>${id("core")}</dependency></dependencies>`),
};

/** A project whose user has a home folder of their own, and so no downloads but those that the test puts there. */
function projectWith(build) {
  const box = sandbox(SOURCES, HEAVY).write(build).allowBuilds().commit();
  Object.assign(box.env, { HOME: box.home, JDK_JAVA_OPTIONS: `-Duser.home=${box.home}` });
  return box;
}

async function expectModulesLinked(box, call, environment) {
  await expect
    .poll(() => call("lsp_outline", { file_path: MAIN }), { timeout: 300_000 })
    .not.toContain("still loading");
  const answer = await call("lsp_refs", { target: "Cart.total" });
  expect(rows(answer), answer).toEqual(USES);
  expect(answer).not.toMatch(/incomplete|unresolved/);
  expect(await call("lsp_session")).toContain(`environment: ${environment}`);
  const preview = await call("lsp_rename", { target: "Cart", new_name: "Basket" });
  expect(preview).toMatch(/1 file moved, 3 edits in 3 files\nnew errors 0 /);
  expect(box.git("status", "--porcelain")).toBe("");
}

test("Maven's modules are imported offline, and a project whose parent POM cannot be had is marked", async () => {
  const box = projectWith({
    ...MAVEN,
    "tool/pom.xml": pom("tool", ABSENT_PARENT),
    "tool/src/main/java/tool/Tool.java": "package tool;\nclass Tool { int size() { return size(); } }\n",
  });
  cpSync("/usr/share/maven-repo", path.join(box.home, ".m2", "repository"), { recursive: true, dereference: true });
  const { call } = await box.connect();
  await expectModulesLinked(box, call, "Maven");
  expect(await call("lsp_diagnostics", { file_path: MAIN })).toContain("No diagnostics");
  const answer = await call("lsp_refs", { target: "Tool.size" });
  expect(answer).toMatch(/^incomplete: .*Tool.java is in no project that jdtls loaded/m);
  expect(answer).toContain("method size — tool/src/main/java/tool/Tool.java:L2");
  expect(answer).not.toMatch(/^No (symbol|references)/m);
});

test("a build that cannot be imported is read from its source folders, and its checks say what is missing", async () => {
  const twin = "package shop;\nclass Tax { static int rate; }\n";
  const box = projectWith({
    ...MAVEN,
    "pom.xml": pom("all", `${ABSENT_PARENT}<packaging>pom</packaging>`),
    "app/src/main/java/shop/Tax.java": twin,
    "core/src/main/java/shop/Tax.java": twin,
    "core/src/main/java/shop/Fee.java": "package shop;\nclass Fee { int due = Tax.rate; }\n",
  });
  const { call } = await box.connect();
  await expectModulesLinked(box, call, "source folders");
  expect(existsSync(box.path("core/target"))).toBe(false);
  const answer = await call("lsp_diagnostics", { file_path: MAIN });
  expect(answer).toMatch(/^incomplete: .*Maven has not fetched the parent POM shop:absent:1/m);
  // The server takes this module's class for the other's.
  const uses = await call("lsp_refs", { file_path: "app/src/main/java/shop/Tax.java", symbol: "rate" });
  expect(uses).toMatch(/^unresolved[\s\S]*Fee.java:L2/m);
});

test("Gradle's subprojects are imported with the installed Gradle", async () => {
  const box = projectWith({
    "settings.gradle": 'include "core", "app"\n',
    "core/build.gradle": 'plugins { id "java" }\n',
    "app/build.gradle": 'plugins { id "java" }\ndependencies { implementation project(":core") }\n',
    // Its daemon is no child of the server's, and would outlive the test.
    "gradle.properties": "org.gradle.daemon.idletimeout=5000\norg.gradle.jvmargs=-XX:TieredStopAtLevel=1 -Xmx512m\n",
  });
  const PATH = [path.join(TOOLS, "conda-gradle", "bin"), HEAVY.PATH].join(path.delimiter);
  const { call } = await box.connect({ env: { PATH } });
  await expectModulesLinked(box, call, "Gradle");
  expect(await call("lsp_diagnostics", { file_path: MAIN })).toContain("No diagnostics");
});
