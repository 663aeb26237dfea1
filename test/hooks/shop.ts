import { agentIn, PATIENT } from "../support/hooks.ts";
import { typescript } from "../support/languages.ts";
import { sandbox } from "../support/sandbox.ts";

export const TAX = ["shop/tax.ts", "price: number)", "price: number, rate: number)"];
export const MENDED = [TAX[0], TAX[2], TAX[1]];
export const BAD_PORT = 'export const port: number = "80";\n';
export const caller = (id) => ({ [`shop/a/c${id}.ts`]: typescript.caller("a", id, 0, 1) });

export async function shop(files = {}, env = {}) {
  const box = sandbox(typescript.files, { ...PATIENT, ...env }).write({ ...caller(0), ...files });
  const connection = await box.commit().connect();
  return { box, connection, agent: agentIn(box, { connection }) };
}
