import { defineConfig } from "vitest/config";

const shared = { testTimeout: 180_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    // Language servers wait on each other's processes for much of their time, so even two cores keep two files busy.
    maxWorkers: process.env.CI ? 2 : "100%",
    projects: [
      { test: { ...shared, name: "bundled", include: ["test/**/*.test.ts"], exclude: ["test/servers/**"] } },
      { test: { ...shared, name: "servers", include: ["test/servers/**/*.test.ts"] } },
    ],
  },
});
