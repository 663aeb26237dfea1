import { expect, test } from "vitest";
import { runnableProject } from "../../links/support.ts";
import { argumentsOf, expectMove } from "../../refactors/move-support.ts";
import { INSTALLED } from "../../support/sandbox.ts";

const project = runnableProject({ "go.mod": "module shop\n\ngo 1.21\n" }, INSTALLED);
const RUN = 'test -z "$(gofmt -l .)" && go run .';
const FILES = `--- main.go
// Copyright the authors.

// Command shop sells.
package main

import (
	"fmt"
	str "strings"
	"unicode/utf8"
)

// Cart holds items.
type Cart struct{ name string }

func main() {
	utf8 := Cart{"a"}
	fmt.Println(utf8.Show(), fee())
}

// Show describes it.
func (c Cart) Show() string {
	return fmt.Sprint(str.ToUpper(c.name), utf8.UTFMax)
}
--- pay.go
package main

import "os"

func fee() int { return len(os.DevNull) }
`;

test.each(["Cart main.go cart.go", "Cart.Show main.go pay.go", "* pay.go main.go"])("Go: %s", (move) =>
  expectMove(project, RUN, move, FILES),
);

test.each([
  ["Cart main.go cart/cart.go", /only move within their package/],
  ["Cart main.go cart_windows.go", /other builds/],
])("Go: %s is refused", async (move, message) => {
  project.use({ "main.go": "package main\n\ntype Cart struct{}\n" });
  expect(await project.fail("lsp_move", argumentsOf(move))).toMatch(message);
});

test("a language with no import model and no such action is unsupported", async () => {
  project.use({ "cart.c": "int total(void) { return 1; }\n" });
  expect((await project.attempt("lsp_move", argumentsOf("total cart.c sums.c"))).text).toMatch(/unsupported/);
});
