import { type Context, defineTool } from "../core/api/index.ts";
import { Bus } from "./bus/bus.ts";
import { describeWeather, eventRow } from "./bus/describe.ts";

const VIEWS = {
  broker: (ctx: Context) => ctx.servers.describe(),
  bus: async (ctx: Context) => {
    const bus = new Bus(ctx);
    const [weather, { events }] = [await bus.observe(), await bus.events({ limit: 20 })];
    return [
      `journal ${bus.location.journal}`,
      ...describeWeather(weather, bus.viewer),
      ...events.map((event) => eventRow(event, bus.viewer)),
    ];
  },
  registry: async (ctx: Context) => {
    const { tools, routes, problems } = await ctx.registry();
    return [
      `tools ${tools.length}: ${tools.join(", ")}`,
      `routes ${routes.length}: ${routes.map(({ id }) => id).join(", ")}`,
      ...problems.map(({ file, message }) => `problem ${file}: ${message}`),
    ];
  },
  lsp: (ctx: Context) => ctx.servers.describe({ traffic: true }),
};

export default defineTool({
  apiVersion: 1,
  description: "For debugging HSP: live state of the broker, the agent bus and the registry, and recent LSP traffic.",
  effect: "read",
  enabledBy: "LSP_DEVTOOLS",
  input: {
    type: "object",
    properties: { view: { type: "string", enum: ["broker", "bus", "registry", "lsp", "all"], default: "all" } },
  },
  async run({ view }, ctx) {
    const names = view === "all" ? (Object.keys(VIEWS) as (keyof typeof VIEWS)[]) : [view];
    return (await Promise.all(names.map(async (name) => [`${name}:`, ...(await VIEWS[name](ctx))]))).flat().join("\n");
  },
});
