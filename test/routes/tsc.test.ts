import { typescript } from "../support/languages.ts";
import { routeSuite } from "../support/route-suite.ts";

routeSuite("tsc", typescript);
