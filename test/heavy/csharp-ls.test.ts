import { csharp } from "../support/languages.ts";
import { routeSuite } from "../support/route-suite.ts";
import { INSTALLED } from "../support/sandbox.ts";

routeSuite("csharp-ls", csharp, INSTALLED);
