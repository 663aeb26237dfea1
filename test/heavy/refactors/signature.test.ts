import { realpathSync, symlinkSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { trustedProject } from "../../links/support.ts";
import { pythonSignatures } from "../../refactors/signature-python.ts";
import { signatureCases } from "../../refactors/signature-support.ts";
import { INSTALLED, TOOLS } from "../../support/sandbox.ts";

describe("ty", () => pythonSignatures(INSTALLED));

describe("Svelte", () => {
  const project = trustedProject({
    ".gitignore": "node_modules\n",
    "package.json": '{ "dependencies": { "svelte": "5" } }',
    node_modules: "",
  });
  beforeAll(() => {
    project.box.write({ node_modules: null });
    symlinkSync(realpathSync(path.join(TOOLS, "npm", "node_modules")), project.box.path("node_modules"));
  });
  const compile = `node -p 'require("svelte/compiler").compile(fs.readFileSync("Cart.svelte", "utf8"), {}).warnings'`;

  signatureCases(project, compile)(
    "a function in a component's script changes, with its calls in the markup",
    { target: "Cart.svelte:L2", symbol: "label", add: "unit", value: '"m"' },
    `
    --- Cart.svelte
    <script>
      const label = «n→(n, unit)» => n;
      label(0«→, "m"»);
    </script>
    <p title="{label(1«→, 'm'»)}">{label(label(2«→, "m"»)«→, "m"»)} is a label(text)</p>
    <button onclick={«label→(n) => label(n, "m")»} onfocus={ «label→(n) => label(n, "m")» }>x</button>
    `,
  );
});

describe("Go", () => {
  const project = trustedProject({ "go.mod": "module shop\n\ngo 1.22\n" });
  const changes = signatureCases(project, "go run .");

  changes(
    "an interface and all that satisfy it gain a parameter before the variadic one",
    { target: "Square.Area", add: "log bool", value: "false" },
    `
    --- shape/shape.go
    package shape

    type Shape interface{ Area(int, «→bool, »...string) int }
    type Square struct{}

    func (s *Square) Area(scale int, «→log bool, »units ...string) int { return scale + len(units) }
    --- main.go
    package main

    import "shop/shape"

    type dot struct{}

    func (dot) Area(n int, «→log bool, »_ ...string) int { return n }

    func main() {
    	square := &shape.Square{}
    	for _, one := range []shape.Shape{square, dot{}} {
    		println(one.Area(1, «→false, »"m"))
    	}
    	println(square.Area(2, «→false, »[]string{"m"}...), (*shape.Square).Area(square, 3«→, false»))
    	println(dot{}.Area(4«→, false»), dot.Area(dot{}, 5«→, false»))
    }
    `,
  );

  changes(
    "parameters that share a type are reordered and removed",
    { target: "label", order: "b,text,a", remove: "unused" },
    `
    --- main.go
    package main

    func label(«a, b, unused int, text string→b int, text string, a int») { println(a, b, text) }

    func main() {
    	label(
    «		1,
    		2,
    		3,
    		"x",→		2,
    		"x",
    		1,»
    	)
    }
    `,
  );

  test("a method that satisfies a library's interface is refused", async () => {
    project.use({
      "main.go": `package main\n\nimport "io"\n\ntype sink struct{}\n\nfunc (sink) Write(p []byte) (int, error) { return 0, nil }\n\nvar _ io.Writer = sink{}\n\nfunc main() {}\n`,
    });
    expect(await project.fail("lsp_signature", { target: "sink.Write", remove: "p" })).toMatch(/library's method/);
  });
});

describe("Rust", () => {
  const project = trustedProject({
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "Cargo.lock": 'version = 3\n\n[[package]]\nname = "shop"\nversion = "0.1.0"\n',
    "src/main.rs": "fn main() {}\n",
  });
  const changes = signatureCases(project, "rustc -A warnings -o ../main src/main.rs && ../main");

  changes(
    "a trait and its implementations change, with calls in macros and through the type",
    { target: "src/main.rs:L4", symbol: "area", add: "log: bool", value: "false", remove: "unit" },
    `
    --- src/main.rs
    trait Shape { fn area(&self, «unit: &str, →»scale: i32«→, log: bool») -> i32; }
    struct Square;
    impl Shape for Square {
        fn area(&self, «unit: &str, →»scale: i32«→, log: bool») -> i32 { scale }
    }
    struct Dot;
    impl Shape for Dot { fn area(&self, «_: &str, →»_: i32«→, log: bool») -> i32 { 0 } }
    fn main() {
        let shape: &dyn Shape = &Square;
        let one = shape.area(«"m", →»1«→, false») + Square::area(&Square, «"m", →»2«→, false») + Dot.area(«"m", →»3«→, false»);
        println!("{one} {}", <Dot as Shape>::area(&Dot, «")", →»Square.area(«"m", →»4«→, false»)«→, false»));
    }
    `,
  );

  test("a parameter that a format string uses stays", async () => {
    project.use({ "src/main.rs": 'fn show(n: i32) { println!("{n:>4}") }\nfn main() { show(1) }\n' });
    expect(await project.fail("lsp_signature", { target: "show", remove: "n" })).toMatch(/still uses it/);
  });
});

describe("C and C++", () => {
  const project = trustedProject({ "compile_flags.txt": "-I.\n" });
  const changes = signatureCases(project, "g++ -o ../main *.cpp && ../main");

  changes(
    "a prototype and its definition lose their last parameter",
    { target: "cart.c:L2", symbol: "total", remove: "unit" },
    `
    --- cart.h
    int total(«const char *→void»);
    --- cart.c
    #include "cart.h"
    int total(«const char *unit→void») { return 1; }
    --- main.c
    #include "cart.h"
    #define DUE total(«"m"→»)
    int main(void) { return total(«"m"→») - DUE; }
    `,
    { run: "gcc -o ../main *.c && ../main" },
  );

  changes(
    "a default is written once, and overrides follow while an overload stays",
    { target: "shape.cpp:L2", symbol: "area", add: "bool log = false", value: "true" },
    `
    --- shape.hpp
    struct Shape {
      virtual int area(int scale = 1«→, bool log = false») const;
      int area(const char *) const { return 0; }
    };
    struct Square : Shape {
      int area(int scale«→, bool log = false») const override { return Shape::area(scale«→, true») + 1; }
    };
    --- shape.cpp
    #include "shape.hpp"
    int Shape::area(int scale«→, bool log») const { return scale; }
    --- main.cpp
    #include "shape.hpp"
    int main() {
      Square square;
      const Shape *shape = &square;
      return shape->area(«→1, true») + square.area(2«→, true») + shape->area("m") - 5;
    }
    `,
  );

  test("a call that would choose another overload is a doubt", async () => {
    project.use({
      "main.cpp":
        "int size(long n, bool) { return 0; }\nint size(int n) { return 1; }\nint main() { return size(1, true); }\n",
    });
    const { rows } = await project.doubts("lsp_signature", { target: "main.cpp:L1", symbol: "size", remove: "bool" });
    expect(rows).toEqual(["main.cpp:L3"]);
  });

  changes(
    "a constructor is followed to each way to call it",
    { target: "Cart", order: "size,owner" },
    `
    --- main.cpp
    struct Cart {
      Cart(«char owner, int size→int size, char owner») : size(size) {}
      int size;
    };
    struct Bag : Cart { Bag() : Cart(«'b', 1→1, 'b'») {} };
    int main() {
      char c = 'c';
      int n = 1;
      Cart one(«'a', 1→1, 'a'»), two{«'a', 1→1, 'a'»}, three = Cart(«'a', 1→1, 'a'»);
      Cart four(«c, n→n, c»);
      Cart *five = new Cart(«'a', 1→1, 'a'»);
      return one.size + two.size + three.size + four.size + five->size + Bag().size - 6;
    }
    `,
  );
});
