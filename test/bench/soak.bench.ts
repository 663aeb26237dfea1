import { soak } from "../soak/soak.ts";
import { INSTALLED } from "../support/sandbox.ts";
import { inSandbox, middle, residentMegabytes } from "./measure.ts";

const CALLS = Number(process.env.SOAK_CALLS ?? 10_000);
const SEED = Number(process.env.SOAK_SEED ?? 1);

export default async function (figure) {
  const samples = [];
  const onRound = ({ client, broker }) =>
    broker && samples.push({ client: residentMegabytes(client), broker: residentMegabytes(broker) });
  for (const [title, disturbances] of [
    ["with kills", 1],
    ["without kills", 0],
  ]) {
    samples.length = 0;
    const { counts, faults } = await inSandbox(INSTALLED, (box) =>
      soak(box, { calls: CALLS, seed: SEED, disturbances, onRound }),
    );
    for (const fault of faults.slice(0, 5)) console.error(fault);
    figure(`soak ${title}: wrong answers, damaged files, processes left`, {
      value: faults.length,
      unit: "",
      limit: 0,
      beside: counts,
    });
  }
  // Only a broker that is never killed shows whether memory grows.
  const quarter = (index, key) =>
    middle(
      samples.slice((index * samples.length) / 4, ((index + 1) * samples.length) / 4).map((sample) => sample[key]),
    );
  for (const [key, limit] of [
    ["client", 130],
    ["broker", 100],
  ]) {
    const beside = { "second quarter": quarter(1, key), "third quarter": quarter(2, key) };
    figure(`memory of the ${key} in the soak's last quarter`, { value: quarter(3, key), unit: "MB", limit, beside });
  }
}
