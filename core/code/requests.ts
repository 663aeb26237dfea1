import pMap from "p-map";
import { sharedModule } from "../config/modules.ts";
import { asFailure, oneLine } from "../model/errors.ts";
import type { Answer, AskOptions, Query } from "../model/query.ts";
import { askServer, byChain, firstAble, NoServer } from "../session/chain-requests.ts";
import { SYNTACTIC, type ToolCall } from "../session/tool-call.ts";

/** Asks the file's chain, and throws when no server answers. */
export async function ask<T>(
  call: ToolCall,
  method: string,
  query: Query,
  options?: AskOptions,
): Promise<{ value: T; server: string }> {
  const [answer] = await askAll<T>(call, method, [query], options);
  if (answer?.state !== "answered") throw answer?.error;
  return answer;
}

/** Asks each query of its file's chain, in one batch per chain. One that fails costs the others nothing. */
export async function askAll<T>(
  call: ToolCall,
  method: string,
  queries: Query[],
  options: AskOptions = {},
): Promise<Answer<T>[]> {
  return byChain(call, queries, (chain, batch) => {
    const servers = options.server
      ? [...chain.servers, ...chain.linters].filter(({ name }) => name === options.server)
      : chain.orderFor(method);
    return firstAble<Answer<T>[]>(call, chain, servers, method, (server) =>
      askServer<T>(call, chain, server, method, batch, options.overlay),
    ).catch((error: unknown) => {
      if (!(error instanceof NoServer) || options.server || options.overlay) throw error;
      return askSyntax<T>(call, method, batch, error);
    });
  });
}

export function syntaxAnswerer(call: ToolCall) {
  return call.once("syntax answerer", async () => (await sharedModule(SYNTACTIC)).answerer(call.context));
}

async function askSyntax<T>(call: ToolCall, method: string, queries: Query[], why: NoServer): Promise<Answer<T>[]> {
  const answerer = await syntaxAnswerer(call);
  const answer = async (query: Query): Promise<Answer<T>> => {
    const value = await answerer.answer(method, query);
    if (value === undefined) throw why;
    call.credit(method, SYNTACTIC);
    call.incomplete({ kind: "syntactic", cause: oneLine(why) });
    return { state: "answered", value: value as T, server: SYNTACTIC };
  };
  return pMap(queries, (query) => answer(query).catch(asFailure), { concurrency: 1 });
}
