import { java } from "../../support/languages.ts";
import { reportSuite } from "../../support/report-suite.ts";
import { routeSuite } from "../../support/route-suite.ts";
import { HEAVY } from "../../support/sandbox.ts";

routeSuite("jdtls", java, HEAVY);

reportSuite("jdtls", java, {
  signature: [java.cart, "public int total()", "public int total(int tax)"],
  callers: [`${java.pay}:L6`],
  env: HEAVY,
});
