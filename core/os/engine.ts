import { setFlagsFromString } from "node:v8";

/**
 * Keeps V8's heap close to the live data, in a process that lasts for hours and mostly waits on others. Call it once
 * start-up is over: Node's own compiled code is valid only under the flags that it was built with.
 * `--optimize-for-size` would save 15 MB more, and make a large answer half as slow again.
 */
export function tuneEngine(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--heap-growing-percent=20");
  // Most code here runs too seldom to be optimised, and would otherwise stay interpreted.
  setFlagsFromString("--always-sparkplug");
}
