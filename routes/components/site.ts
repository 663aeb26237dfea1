import type { Place } from "../../core/api/index.ts";
import type { Element } from "./markup.ts";

type Becomes = (newName: string) => string;

/** One spelling of a name, in any of the cases that a framework allows. */
export interface ComponentSite extends Place {
  spelled: string;
  form: /** A bare name in code. */
    | "variable"
    /** After a dot. */
    | "member"
    /** A key of an object or a type, or a method's name. */
    | "key"
    /** A key and a variable at once, in an object and in a pattern. */
    | "shorthand"
    | "pattern"
    /** Markup that means a variable of the script: a tag, a directive, a template ref or a style binding. */
    | "markup"
    /** An attribute, which is also a variable if it is a shorthand. */
    | "attribute"
    | "listener"
    | "slot"
    /** A string that holds only the name, and the value of a component's attribute that does. */
    | "string"
    | "prose"
    | "unrelated"
    | "unread";
  /** What it becomes if the variable is renamed, if the key is, and if both are. Nothing for what it cannot mean. */
  asVariable?: Becomes;
  asKey?: Becomes;
  asBoth?: Becomes;
  inMarkup?: boolean;
  /** A key of an object literal, as opposed to one of a type. */
  inObject?: boolean;
  element?: Element;
  /** It declares a variable at the top of a script, by an import or otherwise. */
  binds?: "import" | "module" | "local";
  /** The specifier that it is imported from. */
  source?: string;
  /** What the framework takes it for. */
  part?: "prop" | "event" | "slot" | "option" | "registered" | "watched" | "emitted" | "ref";
  /** For a key: the name of the component that its object is passed to as props. */
  propsOf?: string;
}

export const PLAIN: Becomes = (newName) => newName;
