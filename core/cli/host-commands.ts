import type { Command } from "commander";
import type { Runtime } from "../registry/runtime.ts";

export function addHostCommands(_program: Command, _runtime: Runtime, _finish: (status: number) => void): void {}
