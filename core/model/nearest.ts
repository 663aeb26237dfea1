import { distance } from "fastest-levenshtein";

/** The candidates that could be a misspelling of the word, closest first. */
export function nearest(word: string, candidates: Iterable<string>, most = 1): string[] {
  const lower = word.toLowerCase();
  return [...new Set(candidates)]
    .filter((name) => name !== word)
    .map((name) => ({
      name,
      score: name.length >= 3 && name.toLowerCase().includes(lower) ? 1 : distance(lower, name.toLowerCase()),
    }))
    .filter(({ score }) => score <= Math.max(2, word.length / 2))
    .sort((a, b) => a.score - b.score || a.name.localeCompare(b.name))
    .slice(0, most)
    .map(({ name }) => name);
}
