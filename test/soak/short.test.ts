import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { soak } from "./soak.ts";

test("eight agents amid edits, branch switches, confirms, cancellations and kills get no silently wrong answer", async () => {
  const { counts, faults } = await soak(sandbox(), { calls: 400, seed: 1, disturbances: 1 });
  expect(faults).toEqual([]);
  expect(counts.checked).toBeGreaterThan(counts.calls / 2);
  for (const kind of ["confirms", "cancelled", "switches", "serversKilled", "brokersKilled"])
    expect(counts[kind], kind).toBeGreaterThan(0);
});
