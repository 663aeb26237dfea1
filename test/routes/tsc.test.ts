import { typescript } from "../support/languages.ts";
import { routeSuite } from "../support/route-suite.ts";
import { typescriptSuite } from "../support/typescript-suite.ts";

routeSuite("tsc", typescript);
typescriptSuite("tsc");
