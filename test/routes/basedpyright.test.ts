import { python } from "../support/languages.ts";
import { routeSuite } from "../support/route-suite.ts";

routeSuite("basedpyright", python);
