import { commonJsLinks } from "./commonjs-cases.ts";
import { typeScriptLinks } from "./typescript-cases.ts";

commonJsLinks("tsc");
typeScriptLinks("tsc");
