/** The arguments of every tool that acts on a symbol. They are repeated in the tool list, so their words are few. */
export const TARGET = {
  target: { type: "string", description: "Name (Cart.total), handle ([3]) or file:L12" },
  file_path: { type: "string" },
  symbol: { type: "string" },
  line: { type: "integer", minimum: 1 },
} as const;
