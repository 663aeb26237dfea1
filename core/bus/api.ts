export { formatDuration, parseDuration } from "./durations.ts";
export type { BusEvent, Draft } from "./events.ts";
export { describeDigest, describeEvent, describeNotices, describeWeather, eventRow, questionRow } from "./report.ts";
