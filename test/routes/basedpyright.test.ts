import { python } from "../support/languages.ts";
import { pythonSuite } from "../support/python-suite.ts";
import { routeSuite } from "../support/route-suite.ts";

routeSuite("basedpyright", python);
pythonSuite("basedpyright");
