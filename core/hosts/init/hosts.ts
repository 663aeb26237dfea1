import { claudeSetup } from "../claude.ts";
import { codexSetup } from "../codex.ts";
import { opencodeSetup } from "../opencode.ts";
import { piSetup } from "../pi/setup.ts";
import { mcpSetup } from "../plain-mcp.ts";

/** The hosts that `hsp init` can set up. */
export const HOSTS = { claude: claudeSetup, codex: codexSetup, opencode: opencodeSetup, pi: piSetup, mcp: mcpSetup };
