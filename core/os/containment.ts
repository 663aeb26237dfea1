import { AsyncLocalStorage } from "node:async_hooks";
import { messageOf } from "../model/errors.ts";

/** Set while dropped-in code runs, or anything that it scheduled. */
const offender = new AsyncLocalStorage<(message: string) => void>();

/**
 * Runs dropped-in code so that its accidents are reported and harm nothing else: output on stdout, which carries the
 * protocol, a call to process.exit, and errors that nothing catches. This is no sandbox.
 */
export function contained<T>(
  file: string,
  report: (problem: { file: string; message: string }) => void,
  action: () => T,
): T {
  if (!process.listeners("uncaughtException").includes(onUncaught)) guardProcess();
  return offender.run((message) => report({ file, message }), action);
}

/** For HSP's own output from inside a contained call. */
export function uncontained<T>(action: () => T): T {
  return offender.exit(action);
}

function guardProcess(): void {
  const { stdout, stderr, exit } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = ((...args: Parameters<typeof write>) => {
    const report = offender.getStore();
    report?.("wrote to stdout, which carries the protocol, so it went to stderr; use console.error");
    return report ? stderr.write(...args) : write(...args);
  }) as typeof write;
  process.exit = (code) => {
    if (offender.getStore()) throw new Error("it called process.exit; return or throw instead");
    return exit.call(process, code);
  };
  process.on("uncaughtException", onUncaught);
}

function onUncaught(error: unknown): void {
  const report = offender.getStore();
  if (report) report(`threw outside a call: ${messageOf(error)}; await what it starts`);
  else if (process.listenerCount("uncaughtException") === 1) throw error;
}
