import { type Context, defineTool, describeBroker, describeWeather, eventRow } from "../core/api/index.ts";

const VIEWS = {
  broker: (ctx: Context) => describeBroker(ctx.broker),
  bus: async (ctx: Context) => {
    const bus = ctx.bus();
    const [weather, { events }] = [await bus.observe(), await bus.events({ limit: 20 })];
    return [
      `journal ${bus.site.journal}`,
      ...describeWeather(weather, bus.reader),
      ...events.map((event) => eventRow(event, bus.reader)),
    ];
  },
  registry: async (ctx: Context) => {
    const { tools, routes, problems } = ctx.registry();
    return [
      `tools ${tools.length}: ${tools.join(", ")}`,
      `routes ${routes.length}: ${routes.join(", ")}`,
      ...problems.map(({ file, message }) => `problem ${file}: ${message}`),
    ];
  },
  lsp: async (ctx: Context) => {
    const servers = (await ctx.broker.isRunning())
      ? (await ctx.broker.read("pool/status", { traffic: true })).servers
      : [];
    const lines = servers.flatMap(({ name, root, state, traffic = [] }) => [
      `${name} — ${state} — ${root}`,
      ...traffic.map(
        ({ time, method, result, ms }) =>
          `  ${new Date(time).toISOString().slice(11, 23)} ${method} ${result} ${ms} ms`,
      ),
    ]);
    return lines.length > 0 ? lines : ["no servers running"];
  },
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
