import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const SLOWEST =
  /(java\/.*|edits|rust-analyzer|signature|components|verify|gaps|install|claude|csharp-ls|basedpyright|languages|typescript(-language-server)?)\.test/;

/** A slow file that starts last would leave the other cores idle. */
class SlowestFirst extends BaseSequencer {
  async sort(files) {
    const slow = (file) => Number(SLOWEST.test(file.moduleId));
    return (await super.sort(files)).sort((a, b) => slow(b) - slow(a));
  }
}

const shared = { testTimeout: 180_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    // Tests wait on other processes for part of their time.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowestFirst },
    projects: [
      { test: { ...shared, name: "bundled", include: ["test/**/*.test.ts"], exclude: ["test/{servers,heavy}/**"] } },
      { test: { ...shared, name: "servers", include: ["test/servers/**/*.test.ts"] } },
      { test: { ...shared, testTimeout: 400_000, name: "heavy", include: ["test/heavy/**/*.test.ts"] } },
    ],
  },
});
