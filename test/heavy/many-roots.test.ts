import { test } from "vitest";
import { expectImportedChanges } from "../servers/reading/imported-changes.ts";

test.each(["basedpyright", "pyright", "pyrefly"])(
  "with %s, a package sees the changes to another that it imports",
  (server) => expectImportedChanges(server),
);
