import { expect, test } from "vitest";
import { TSCONFIG } from "../edits/support.ts";
import { runnableProject } from "../links/support.ts";
import { unusedNames } from "./edit-cases.ts";

const project = runnableProject(TSCONFIG);

test("Python: what is listed can go, and what is called without its name is not listed", async () => {
  project.use(`
    --- pyproject.toml
    [project.scripts]
    shop = "shop.cart:script"
    --- shop/__init__.py
    from .cart import Public
    from .starred import *
    def in_entry(): ...
    --- shop/starred.py
    def starred(): ...
    def _dead_starred(): ...
    --- shop/settings.py
    DEBUG = True
    --- shop/commands.py
    def by_attribute(): ...
    --- shop/cart.py
    import atexit
    import json
    __all__ = ["listed"]
    DEAD_LIMIT = 3
    started = print("started")
    def listed(): ...
    def script(): ...
    def documented(): ...
    def twin(): ...
    # dead_recursive is named in a comment.
    def dead_recursive(n):
        return dead_recursive(n - 1)
    @atexit.register
    def goodbye():
        print("bye")
    class Public:
        def api(self): ...
        def _dead_helper(self): ...
        def __len__(self): return 0
    class Mixin:
        def default(self, o): return 1
    class Encoder(Mixin, json.JSONEncoder): ...
    class Walker:
        def walk(self, kind): return getattr(self, "visit_" + kind)()
        def visit_leaf(self): return "leaf"
        def dead_method(self): ...
    class DeadError(Exception): ...
    class Plugin:
        def __init_subclass__(cls): print(cls.__name__)
    class Registered(Plugin): ...
    --- typed/py.typed
    --- typed/shapes.py
    def offered(): ...
    --- typed/_inner.py
    def dead_inner(): ...
    class Stream:
        def read(self): ...
        def peek(self): ...
    STREAM = print(Stream().read())
    --- main.py
    import json
    from shop import cart, commands
    def twin(): return 1
    print(twin(), cart.Walker().walk("leaf"), json.dumps(object(), cls=cart.Encoder))
    getattr(commands, "".join(["by", "_attr", "ibute"]))()
    --- README.md
    Call \`documented()\`.
    --- tests/conftest.py
    def helper(): ...
  `);
  const answer = await project.call("lsp_outline", { unused: true });
  const dead = ["DEAD_LIMIT", "twin", "dead_recursive", "Public::_dead_helper", "Walker::dead_method", "DeadError"];
  expect(unusedNames(answer), answer).toEqual([...dead, "_dead_starred", "dead_inner"]);
  expect(answer).not.toMatch(/^incomplete/m);
  for (const [handle] of answer.matchAll(/\[\d+\]/g))
    await project.keepsWorking("python3 main.py", "lsp_edit", { target: handle, action: "delete" });
  expect(await project.call("lsp_outline", { unused: true })).toMatch(/^No unused symbols for the workspace\./m);
});

test("TypeScript: exports count as used where the package or a framework offers them", async () => {
  project.use(`
    --- package.json
    { "exports": { "./extra": "./dist/extra.js" } }
    --- src/index.ts
    export * from "./starred";
    export { Api } from "./inner";
    import { Job } from "./inner";
    import * as handlers from "./handlers";
    import * as plain from "./plain";
    import "./extra";
    export const run = (name: "a") => [handlers[name], plain.one, new Job()];
    --- src/starred.ts
    export const starred = 1;
    --- src/extra.ts
    export const extra = 1;
    --- src/handlers.ts
    export function a() {}
    export function other() {}
    --- src/plain.ts
    export const one = 1, deadTwo = 2;
    --- src/page.ts
    export function Page() {}
    function deadLocal() {}
    --- src/inner.ts
    export class Api {
      open() {}
      private deadPrivate() {}
      #deadField = 1;
      @listens
      // A comment.
      private decorated() {}
    }
    export class Job extends EventTarget {
      dispatchEvent() { return true; }
      toJSON() {}
    }
    export type DeadType = DeadType[];
    export default function byDefault() {}
    const timer = setTimeout(() => {});
    --- src/a.test.ts
    const fixture = 1;
    --- z/run.js
    const used = require("./used");
    module.exports = [used.called(), require("./whole")];
    --- z/used.js
    exports.called = () => 1;
    exports.deadExport = function () {};
    --- z/whole.js
    exports.passed = () => 1;
    --- tool.lua
    local function maybe() end
  `);
  const answer = await project.call("lsp_outline", { unused: true });
  expect(unusedNames(answer), answer).toEqual([
    "Api::deadPrivate",
    "Api::#deadField",
    "DeadType",
    "deadLocal",
    "deadTwo",
    "deadExport",
  ]);
  expect(answer).toMatch(/^incomplete: HSP cannot tell the entry points and exports of Lua .* tool\.lua/m);
  expect(unusedNames(await project.call("lsp_outline", { unused: true, pattern: "plain.ts" }))).toEqual(["deadTwo"]);
  expect(await project.fail("lsp_outline", { unused: true, query: "a" })).toMatch(/no query/);
});
