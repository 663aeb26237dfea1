import { dirname } from "node:path";
import {
  type Context,
  fileMatcher,
  groupBy,
  type ImportGraph,
  remember,
  type TestConventions,
  upwards,
} from "../../core/api/index.ts";
import { isAmong, isTestCode } from "../shared/test-code.ts";

export type Runner = NonNullable<TestConventions["runners"]>[number];

/** The tests that one command runs from one folder. No `runner` if their route knows none. */
export interface TestGroup {
  folder: string;
  runner: Runner | undefined;
  tests: string[];
}

/** A checkout's tests, by its routes' conventions. */
export class Suite {
  readonly tests: string[];
  /** What is there only for testing. */
  readonly testCode: string[];
  /** That, and the source files with tests inside. */
  readonly code: string[];
  readonly groups: TestGroup[];
  private readonly byFolder: Map<string, string[]>;
  private readonly matchers = new Map<string, (file: string) => boolean>();
  private readonly conditions = new Map<string, boolean>();
  private imported: Set<string> | undefined;

  constructor(
    private readonly ctx: Context,
    private readonly graph: ImportGraph,
    readonly root: string,
    /** The checkout's files of all kinds. */
    files: string[],
  ) {
    this.byFolder = groupBy(files, (file) => dirname(file));
    this.testCode = graph.files.filter((file) => isTestCode(ctx, file));
    const own = new Set(this.testCode);
    this.tests = graph.files.filter(
      (file) => ((own.has(file) && this.isTest(file)) || this.hasInlineTests(file)) && !this.isSetup(file),
    );
    this.code = [...new Set([...this.tests, ...this.testCode])];
    const runs = this.tests.map((test) => ({ test, ...this.runnerOf(test) }));
    const grouped = groupBy(runs, ({ folder, runner }) => `${runner?.command} ${folder}`);
    this.groups = [...grouped.values()].flatMap((own) =>
      own[0] ? { folder: own[0].folder, runner: own[0].runner, tests: own.map(({ test }) => test) } : [],
    );
  }

  /** Whether a test is the file or imports it, at any remove. */
  imports(file: string): boolean {
    if (!this.imported) {
      this.imported = new Set([...this.code, ...this.graph.files.filter((one) => this.isSetup(one))]);
      for (const one of this.imported) for (const { to } of this.graph.importsOf(one)) this.imported.add(to);
    }
    return this.imported.has(file);
  }

  /** Whether a file applies to all the tests below its folder. */
  isSetup(file: string): boolean {
    return this.ctx.files.route(file)?.tests?.setup?.some((glob) => this.matches(glob, file)) ?? false;
  }

  /** The nearest folder around a file from which tests are run, or else the checkout. */
  projectOf(file: string): string {
    const folders = new Set(this.groups.map(({ folder }) => folder));
    return [...upwards(dirname(file), this.root)].find((folder) => folders.has(folder)) ?? this.root;
  }

  holds(file: string, pattern: string | undefined): boolean {
    return pattern !== undefined && new RegExp(pattern, "m").test(this.ctx.files.readable(file)?.text ?? "");
  }

  private isTest(file: string): boolean {
    const { files, contains } = this.ctx.files.route(file)?.tests ?? {};
    return isAmong(this.ctx, file, files) || this.holds(file, contains);
  }

  private hasInlineTests(file: string): boolean {
    const { contains, when } = this.ctx.files.route(file)?.tests?.inline ?? {};
    return this.holds(file, contains) && (!when || this.foldersAbove(file).some((folder) => this.meets(folder, when)));
  }

  private runnerOf(test: string): Omit<TestGroup, "tests"> {
    const runners =
      this.ctx.files.route(test)?.tests?.runners?.filter((one) => !one.for || this.holds(test, one.for)) ?? [];
    for (const folder of this.foldersAbove(test)) {
      const runner = runners.find(({ when }) => this.meets(folder, when));
      if (runner) return { folder, runner };
    }
    return { folder: this.root, runner: runners.find(({ when }) => !when) };
  }

  private meets(folder: string, when: Runner["when"]): boolean {
    if (!when) return false;
    const fits = (file: string) => this.matches(when.file, file) && (!when.contains || this.holds(file, when.contains));
    return remember(
      this.conditions,
      `${when.file} ${when.contains} ${folder}`,
      () => this.byFolder.get(folder)?.some(fits) ?? false,
    );
  }

  private matches(glob: string, file: string): boolean {
    return remember(this.matchers, glob, () => fileMatcher([glob]))(file);
  }

  private foldersAbove(file: string): string[] {
    return [...upwards(dirname(file), this.root)];
  }
}
