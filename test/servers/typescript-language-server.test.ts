import { typescript } from "../support/languages.ts";
import { routeSuite } from "../support/route-suite.ts";
import { INSTALLED } from "../support/sandbox.ts";

routeSuite("typescript-language-server", typescript, {
  ...INSTALLED,
  LSP_SERVERS: "typescript-language-server --stdio",
});
