import type { Method, Params, Result } from "./protocol.ts";

export type Handlers<M extends Method = Method> = {
  [K in M]: (params: Params<K>, caller: Caller) => Result<K> | Promise<Result<K>>;
};

/** Who a request is from. */
export interface Caller {
  /** One object for each connection. */
  client: { name: string };
  /** Aborts when the request is cancelled or the client is gone. */
  signal: AbortSignal;
  /** Sets what the client is told while it waits. */
  describe(activity: () => string): void;
}
