import { readdirSync } from "node:fs";
import path from "node:path";
import { defineRoute } from "../core/api/index.ts";
import { textOf } from "./shared/project-files.ts";

const URL_OUTSIDE_COMMENT = /^(?!\s*(#|\/\/|\/?\*|"\$schema")).*\b(https?|wss?):\/\//m;

export default defineRoute({
  configure({ root }) {
    const configs = readdirSync(root)
      .filter((name) => /^(\.graphqlrc|graphql\.config\.)/.test(name))
      .map((name) => textOf(path.join(root, name)));
    const inPackage = /"graphql":\s*\{[^}]*/.exec(textOf(path.join(root, "package.json")))?.[0] ?? "";
    const isRemote = [...configs, inPackage].some((text) => URL_OUTSIDE_COMMENT.test(text));
    return isRemote ? {} : { servers: { "graphql-lsp": { withheld: "" } } };
  },
});
