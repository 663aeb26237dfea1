import { commonJsLinks, typeScriptLinks } from "./typescript-cases.ts";

commonJsLinks("tsc");
typeScriptLinks("tsc");
