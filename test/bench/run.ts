/** Runs every *.bench.ts beside this file, or those whose names are given, and prints one table. Exits 1 if a target is missed. */
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import setup from "../support/global-setup.ts";

const wanted = process.argv.slice(2);
const topics = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".bench.ts") && (wanted.length === 0 || wanted.includes(file.split(".")[0])))
  .sort();
const round = (value) => (value < 10 ? Number(value.toPrecision(2)) : Math.round(value)).toLocaleString("en");

/** One row. `limit` is the most that `value` may be, `rule` says how it was worked out, and `beside` holds other figures by name. */
function figure(name, { value, unit = "ms", limit, rule, beside = {} }) {
  const met = limit === undefined || value <= limit;
  if (!met) process.exitCode = 1;
  const others = Object.entries(beside)
    .filter(([, other]) => other !== undefined)
    .map(([label, other]) => `${label} ${typeof other === "number" ? round(other) : other}`);
  const target = limit === undefined ? "" : `${round(limit)}${rule ? ` (${rule})` : ""}`;
  console.log(
    `| ${name} | ${round(value)} ${unit} | ${others.join("; ")} | ${target} | ${limit === undefined ? "" : met ? "met" : "**missed**"} |`,
  );
}

const teardown = setup();
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, ${process.platform}, Node ${process.version}\n`);
console.log("| Figure | HSP | Beside it | Target | |\n|---|---|---|---|---|");
try {
  for (const topic of topics) await (await import(`./${topic}`)).default(figure);
} finally {
  teardown();
}
