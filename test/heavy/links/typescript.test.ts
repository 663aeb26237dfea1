import { commonJsLinks } from "../../links/commonjs-cases.ts";
import { typeScriptLinks } from "../../links/typescript-cases.ts";
import { INSTALLED } from "../../support/sandbox.ts";

const SERVER = "typescript-language-server";
const ALONE = { ...INSTALLED, LSP_SERVERS: `${SERVER} --stdio` };

commonJsLinks(SERVER, ALONE);
typeScriptLinks(SERVER, ALONE);
