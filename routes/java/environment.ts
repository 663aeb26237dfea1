import { hash } from "node:crypto";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import which from "which";
import { type Configuration, isInside, type Project, relativeTo, toUri } from "../../core/api/index.ts";
import { textOf } from "../shared/project-files.ts";
import { sourceRoots } from "./source-roots.ts";

export const SOURCE_FOLDERS = "source folders";
const GRADLE_FILES = ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"];

/**
 * jdtls imports a project's own build if that can run offline. An import that fails leaves it with no project at all, so
 * where one is sure to, it gets the source folders alone.
 */
export async function configure(project: Project): Promise<Configuration> {
  const has = (name: string) => existsSync(path.join(project.root, name));
  if (GRADLE_FILES.some(has)) {
    const gradle = gradleOf(project);
    if (gradle) return { environment: "Gradle", servers: { jdtls: withSettings({ import: { gradle } }) } };
    return sourcesOnly(
      project,
      "this project's Gradle is not installed. Run `./gradlew classes` once, or install Gradle",
    );
  }
  if (has("pom.xml")) {
    const missing = missingForMaven(project);
    return missing
      ? sourcesOnly(project, `Maven has not fetched ${missing}. Run \`mvn test-compile\` once`)
      : { environment: "Maven" };
  }
  return has(".classpath") && has(".project") ? { environment: "Eclipse" } : sourcesOnly(project);
}

async function sourcesOnly({ root, cache, files }: Project, cause?: string): Promise<Configuration> {
  const roots = sourceRoots(await files()).filter((folder) => isInside(root, folder));
  const sourcePaths = roots.map((folder) => relativeTo(root, folder));
  const { settings, initializationOptions } = withSettings({
    import: { maven: { enabled: false }, gradle: { enabled: false } },
    project: { sourcePaths },
  });
  // It makes such a project only for a file that lies outside a build's source folders. The file need not exist.
  const triggerFiles = [toUri(path.join(root, "Trigger.java"))];
  // What it stores about one set of folders must not meet another.
  const args = ["-data", path.join(cache, `sources-${hash("sha256", sourcePaths.join("\n")).slice(0, 8)}`)];
  const gap = `jdtls has the sources without their dependencies, so errors about libraries are false: ${cause}`;
  return {
    environment: SOURCE_FOLDERS,
    servers: { jdtls: { args, settings, initializationOptions: { ...initializationOptions, triggerFiles } } },
    caveats: cause ? { jdtls: { "textDocument/diagnostic": gap } } : {},
  };
}

function withSettings(java: object) {
  return { settings: { java }, initializationOptions: { settings: { java } } };
}

/** The settings that name a Gradle which is already here: the wrapper's, or else the installed one. */
function gradleOf({ root, env }: Project): object | undefined {
  const wrapper = textOf(path.join(root, "gradle", "wrapper", "gradle-wrapper.properties"));
  const [, release] = /^distributionUrl\b.*\/([^/]+)\.zip\s*$/m.exec(wrapper) ?? [];
  const home = env.GRADLE_USER_HOME || path.join(env.HOME ?? homedir(), ".gradle");
  if (release) return holds(path.join(home, "wrapper", "dists", release), ".zip.ok") ? {} : undefined;
  const program = which.sync("gradle", { path: env.PATH, nothrow: true });
  const installed = env.GRADLE_HOME || (program && path.resolve(realpathSync(program), "../.."));
  return installed && existsSync(path.join(installed, "lib", "plugins")) ? { home: installed } : undefined;
}

/** What an import needs that the local repository lacks. A missing dependency only gives errors where it is used. */
function missingForMaven({ root, env }: Project): string | undefined {
  const home = env.HOME ?? homedir();
  const xmlOf = (file: string) => textOf(file).replace(/<!--.*?-->/gs, "");
  const tag = (xml: string, name: string) => RegExp(`<${name}>(.*?)</${name}>`, "s").exec(xml)?.[1]?.trim() ?? "";
  const configured = tag(xmlOf(path.join(home, ".m2", "settings.xml")), "localRepository");
  const repository = configured.replace(/\$\{user\.home\}/, () => home) || path.join(home, ".m2", "repository");
  if (repository.includes("${") || textOf(path.join(root, ".mvn", "maven.config")).includes("maven.repo.local"))
    return undefined;
  const folderOf = (group: string, ...rest: string[]) => path.join(repository, ...group.split("."), ...rest);
  const parent = tag(xmlOf(path.join(root, "pom.xml")), "parent");
  const [group, artifact, version] = [tag(parent, "groupId"), tag(parent, "artifactId"), tag(parent, "version")];
  const isRemote = version && !tag(parent, "relativePath") && !existsSync(path.join(root, "..", "pom.xml"));
  if (isRemote && !holds(folderOf(group, artifact, version), ".pom"))
    return `the parent POM ${group}:${artifact}:${version}`;
  return holds(folderOf("org.apache.maven.plugins", "maven-compiler-plugin"), ".jar")
    ? undefined
    : "its compiler plugin";
}

/** Whether such a file is in the folder or one level below. A download that fails leaves its folders behind. */
function holds(folder: string, ending: string): boolean {
  const entries = (one: string) => (existsSync(one) ? readdirSync(one, { withFileTypes: true }) : []);
  const below = entries(folder).flatMap((one) => (one.isDirectory() ? entries(path.join(folder, one.name)) : one));
  return below.some(({ name }) => name.endsWith(ending));
}
