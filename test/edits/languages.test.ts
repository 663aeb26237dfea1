import { pythonEdits } from "./python-suite.ts";
import { typescriptEdits } from "./typescript-suite.ts";

typescriptEdits("tsc");
pythonEdits("basedpyright");
