import { setFlagsFromString } from "node:v8";

/**
 * Makes V8 favour memory over peak speed, for a process that lives for hours and mostly waits on others. By default its
 * young generation and optimising compiler alone take more than all of HSP's data. Call it once start-up is over:
 * Node's own compiled code is valid only under the flags that it was built with.
 */
export function favourMemory(): void {
  for (const flag of ["--semi-space-growth-factor=1", "--heap-growing-percent=20", "--optimize-for-size", "--no-opt"])
    setFlagsFromString(flag);
}
