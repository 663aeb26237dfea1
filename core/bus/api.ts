export type { BusMethods } from "./protocol.ts";
