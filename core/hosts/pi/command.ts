import { messageOf } from "../../model/errors.ts";
import type { PiContext, PiScreen, PiView } from "./api.ts";
import type { Connection } from "./connection.ts";

export const USAGE = "Language servers: /lsp, /lsp status, /lsp install <id>, /lsp warmup <id>";
const REFRESH_MS = 1000;
const VISIBLE_LINES = 20;
/** By what a terminal sends for it, in the classic form and in the kitty keyboard protocol's. */
const KEYS = {
  close: /^(q|\p{Cc}|\p{Cc}\[(27|113|99;5)[\d;:]*u)$/u,
  up: /^(k|\p{Cc}[[O][\d;:]*A)$/u,
  down: /^(j|\p{Cc}[[O][\d;:]*B)$/u,
};

/** `/lsp` and its subcommands. */
export async function runCommand(args: string, context: PiContext, connection: Connection): Promise<void> {
  const ui = context.hasUI ? context.ui : undefined;
  const say = (text: string, type: "info" | "error" = "info") => {
    context.ui?.notify(text, type);
    // Without a UI pi drops notices.
    if (!ui) process.stderr.write(`${text}\n`);
  };
  const [action = "", id, ...rest] = args.trim().split(/\s+/);
  const options = { onProgress: (message: string) => ui?.setStatus("hsp", message.trim().split("\n").at(-1)) };
  try {
    if (action === "") {
      // A client that drives pi remotely has a UI that cannot show a view.
      const shown = await ui?.custom((screen, _theme, _keys, close) => inspector(screen, close, connection));
      if (!shown) say(await connection.call("hsp_summary", {}));
    } else if (action === "status" && !id) say(await connection.call("hsp_status", {}));
    else if ((action === "install" || action === "warmup") && id && rest.length === 0)
      say(await connection.call(`hsp_${action}`, { id }, options));
    else say(USAGE, "error");
  } catch (error) {
    say(messageOf(error), "error");
  } finally {
    ui?.setStatus("hsp", undefined);
  }
}

function inspector(screen: PiScreen, close: (shown: true) => void, connection: Connection): PiView {
  let lines = ["..."];
  let top = 0;
  let timer: NodeJS.Timeout | undefined;
  let open = true;
  const refresh = async () => {
    lines = (await connection.call("hsp_status", {}).catch(messageOf)).split("\n");
    if (!open) return;
    screen.requestRender();
    if (!connection.ended) timer = setTimeout(refresh, REFRESH_MS).unref();
  };
  const dispose = () => {
    open = false;
    clearTimeout(timer);
  };
  void refresh();
  return {
    render(width) {
      top = Math.max(0, Math.min(top, lines.length - VISIBLE_LINES));
      const title = `HSP's servers (q closes${lines.length > VISIBLE_LINES ? ", j and k scroll" : ""})`;
      return [title, ...lines.slice(top, top + VISIBLE_LINES)].map((line) => cut(line, width));
    },
    handleInput(data) {
      if (KEYS.close.test(data)) {
        dispose();
        close(true);
      }
      top += Number(KEYS.down.test(data)) - Number(KEYS.up.test(data));
      screen.requestRender();
    },
    invalidate() {},
    dispose,
  };
}

/** pi ends with an error if a line is wider than the screen, so all that could be wide counts as two columns. */
function cut(line: string, width: number): string {
  let columns = 0;
  const fits = (character: string) => {
    columns += character < "\u1100" || character === "—" ? 1 : 2;
    return columns <= width;
  };
  return [...line.replace(/\p{Cc}/gu, " ")].filter(fits).join("");
}
