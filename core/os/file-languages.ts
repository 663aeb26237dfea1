import { fileMatcher } from "../model/paths.ts";

/** Looks up a file's LSP language id in a map from globs to ids. */
export function languageMatcher(languages: Readonly<Record<string, string>>): (file: string) => string | undefined {
  const entries = Object.entries(languages).map(([glob, id]) => ({ matches: fileMatcher([glob]), id }));
  return (file) => entries.find((entry) => entry.matches(file))?.id;
}
