import { python } from "../support/languages.ts";
import { pythonSuite } from "../support/python-suite.ts";
import { routeSuite } from "../support/route-suite.ts";
import { INSTALLED } from "../support/sandbox.ts";

routeSuite("ty", python, INSTALLED);
pythonSuite("ty", INSTALLED);
