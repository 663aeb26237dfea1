/** Preloaded into HSP, to stand for a sandbox. REFUSE is the error code for each connection, or "processes". */
const fs = require("node:fs");
const childProcess = require("node:child_process");
const net = require("node:net");

const refusal = (code) => Object.assign(new Error(`${code}: operation not permitted`), { code });

if (process.env.REFUSE === "processes") {
  for (const [module, name, refused] of [
    [fs, "readdirSync", "/proc"],
    [childProcess, "execFile", "/bin/ps"],
  ])
    module[name] = new Proxy(module[name], {
      apply(real, self, args) {
        if (args[0] === refused) throw refusal("EPERM");
        return Reflect.apply(real, self, args);
      },
    });
} else
  net.Socket.prototype.connect = function () {
    return this.destroy(refusal(process.env.REFUSE));
  };
