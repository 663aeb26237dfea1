import { expect } from "vitest";
import { rows } from "../support/sandbox.ts";

/** One agent previews again and again while another reads, and every read must describe the text on disk. */
export async function expectTrialsUnseen({ box, call }, previews, { symbol, file }, rounds = 3) {
  const reader = await box.connect();
  const read = async () => {
    const answers = await Promise.all([
      reader.call("lsp_refs", symbol),
      reader.call("lsp_diagnostics", { file_path: file }),
    ]);
    return answers.map((answer) => answer.replace(/\[\d+\]|\(d\d+\)/g, ""));
  };
  expect(rows(await reader.call("lsp_refs", symbol)).length).toBeGreaterThan(1);
  const truth = await read();
  let busy = true;
  const previewing = (async () => {
    for (let round = 0; round < rounds; round++) for (const [tool, args] of previews) await call(tool, args);
  })().finally(() => (busy = false));
  while (busy) expect(await read()).toEqual(truth);
  await previewing;
  expect(await read()).toEqual(truth);
  await reader.client.close();
}
