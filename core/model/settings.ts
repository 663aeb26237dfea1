/** Nothing for a value that is unset, or neither on nor off. */
export function switchValue(value: string | undefined): boolean | undefined {
  const word = value?.trim().toLowerCase() ?? "";
  if (["1", "true", "on", "yes"].includes(word)) return true;
  return ["0", "false", "off", "no"].includes(word) ? false : undefined;
}

/** A comma list in which commas inside braces belong to a glob. */
export function globList(text: string | undefined): string[] {
  return (text?.match(/(?:\{[^}]*\}|[^,])+/g) ?? []).map((glob) => glob.trim()).filter(Boolean);
}
