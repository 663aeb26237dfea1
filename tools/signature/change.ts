import { commaList, uniqueBy } from "../../core/api/index.ts";
import { removedFrom } from "./bodies.ts";
import type { CodeReader } from "./code.ts";
import { arePeers, type Declaration, parametersOf } from "./declarations.ts";
import type { Family } from "./family.ts";
import { type ChangeRequest, readRequest, type SignatureArguments } from "./request.ts";
import { follow, type Revision, revise } from "./revisions.ts";

/** A change to all the declarations of a function. */
export interface SignatureChange {
  request: ChangeRequest;
  /** The declaration that the request's names were taken from comes first. */
  revisions: [Revision, ...Revision[]];
  /** Whether whatever the calls in a file pass means the same afterwards. */
  isPassiveIn(file: string): boolean;
}

export async function changeOf(
  reader: CodeReader,
  target: Declaration,
  { declarations }: Family,
  args: SignatureArguments,
): Promise<SignatureChange> {
  const { ctx } = reader;
  const peers = declarations.filter((one) => arePeers(one, target));
  // Of overloads and prototypes, the one that names the most parameters says what the function takes, or else the last.
  const width = ({ signature }: Declaration) => parametersOf(signature).filter(({ name }) => name).length;
  const isNear = ({ at }: Declaration) => Number(at.path === target.at.path);
  peers.sort((a, b) => width(b) - width(a) || isNear(b) - isNear(a) || b.list.start - a.list.start);
  const wanted = [...commaList(args.remove), ...commaList(args.order)];
  const known = ({ signature }: Declaration) =>
    parametersOf(signature).filter(({ name }) => wanted.includes(name)).length;
  const [widest = target] = [...peers, ...declarations].sort((a, b) => known(b) - known(a));
  const rest = declarations.filter((one) => one !== widest);
  const request = await readRequest(reader, [widest, ...uniqueBy(rest, ({ code }) => code.traits.dialect)], args);
  const model = revise(ctx, widest, rest, request);
  const revisions: SignatureChange["revisions"] = [model, ...rest.map((one) => follow(ctx, one, model, request.added))];
  const isKept = revisions.every((revision) => keepsMeaning(revision));
  return { request, revisions, isPassiveIn: (file) => isKept && request.valueIn(file) === undefined };
}

/** Whether each argument of an unchanged call would still fill the parameter that it does now. */
function keepsMeaning(revision: Revision): boolean {
  const { before, after } = revision;
  return (
    removedFrom(revision).length === 0 &&
    before.positional.every((one, index) => after.positional[index] === one) &&
    !(before.rest && after.positional.length > before.positional.length)
  );
}
