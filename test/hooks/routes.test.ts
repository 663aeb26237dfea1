import { python, typescript } from "../support/languages.ts";
import { reportSuite } from "../support/report-suite.ts";

reportSuite("tsc", typescript, {
  signature: ["shop/cart.ts", "total(items: number[])", "total(items: number[], tax: number)"],
  callers: ["shop/cart.ts:L11", "shop/pay.ts:L5"],
});

reportSuite("basedpyright", python, {
  signature: ["shop/cart.py", "total(items: list[int])", "total(items: list[int], tax: int)"],
  callers: ["shop/cart.py:L12", "shop/pay.py:L6"],
  comment: "#",
});
