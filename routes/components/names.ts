/** `todo-item` is `todoItem`. */
export function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

/** `todo-item` is `TodoItem`. */
export function pascalCase(name: string): string {
  return camelCase(name).replace(/^./, (letter) => letter.toUpperCase());
}

/** `TodoItem` is `todo-item`. */
export function kebabCase(name: string): string {
  return name.replace(/\B([A-Z])/g, "-$1").toLowerCase();
}
