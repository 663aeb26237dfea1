import load from "./load.cjs";

export default function hsp(pi) {
  const { exports, installation } = load("core/hosts/pi/extension.ts");
  return exports.extension(pi, installation);
}
