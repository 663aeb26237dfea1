import { expect, test } from "vitest";
import { configure } from "../../routes/java/environment.ts";
import { sandbox } from "../support/sandbox.ts";

const WRAPPER = {
  "gradle/wrapper/gradle-wrapper.properties": "distributionUrl=https\\://example.invalid/gradle-9.0-bin.zip\r\n",
};
const PLUGIN = "org/apache/maven/plugins/maven-compiler-plugin/3.13.0/plugin";

// The server takes a minute to show each of these, so only what it is given is tested.
test.each([
  ["a wrapper that has not run", { "build.gradle": "", ...WRAPPER }, "source folders"],
  [
    "a wrapper that has",
    { "build.gradle": "", ...WRAPPER, "../.gradle/wrapper/dists/gradle-9.0-bin/x/a.zip.ok": "" },
    "Gradle",
  ],
  ["no Gradle at all", { "build.gradle.kts": "" }, "source folders"],
  ["a download that failed", { "pom.xml": "", [`../.m2/repository/${PLUGIN}.jar.lastUpdated`]: "" }, "source folders"],
  [
    "a repository in another place",
    {
      "pom.xml": "",
      "../.m2/settings.xml": `<!-- <localRepository>/no</localRepository> --><localRepository>\${user.home}/jars</localRepository>`,
      [`../jars/${PLUGIN}.jar`]: "",
    },
    "Maven",
  ],
])("Java: a build with %s", async (_, files, environment) => {
  const sources = { "a b/src/shop/A.java": "\uFEFF/* package x; */\r\npackage shop;\r\n", "Run.java": "class Run {}" };
  const box = sandbox({ ...files, ...sources });
  const all = async () => Object.keys(sources).map((name) => box.path(name));
  const project = { root: box.root, cache: box.home, env: { HOME: box.home, PATH: box.env.PATH }, files: all };
  const configuration = await configure(project);
  expect(configuration.environment).toBe(environment);
  const isFromSources = environment === "source folders";
  expect(configuration.servers?.jdtls.settings.java.project?.sourcePaths).toEqual(
    isFromSources ? ["", "a b/src"] : undefined,
  );
  expect(configuration.caveats?.jdtls !== undefined).toBe(isFromSources);
});
