export const COUNT = 10;
export const LEAST_CLEAN_SHARE = 0.8;

/** Deletions of what lsp_outline lists as unused, until none is left. */
export default async function (draw) {
  draw.unused ??= await unusedIn(draw);
  const symbol = draw.pick(draw.unused);
  draw.unused = draw.unused.filter((other) => other !== symbol);
  return symbol && { kind: "unused", tool: "lsp_edit", args: { ...symbol, action: "delete" } };
}

export async function unusedIn({ agent, files }) {
  const answer = await agent.call("lsp_outline", { unused: true, limit: 1000 });
  let file_path;
  return answer.split("\n").flatMap((row) => {
    const [, line, symbol] = /^ {2}\[\d+\] L(\d+) \w+ (?:\S+::)?(\S+) — /.exec(row) ?? [];
    if (!symbol) file_path = row;
    return symbol && files.includes(file_path) ? { file_path, line: Number(line), symbol } : [];
  });
}
