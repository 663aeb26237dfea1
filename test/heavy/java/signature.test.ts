import { describe, expect, test } from "vitest";
import { trustedProject } from "../../links/support.ts";
import { signatureCases } from "../../refactors/signature-support.ts";
import { HEAVY } from "../../support/sandbox.ts";

describe("Java", () => {
  const project = trustedProject({ "src/Main.java": "class Main {}\n" }, HEAVY);
  const changes = signatureCases(project, "javac -d ../classes src/*.java && java -cp ../classes Main");

  changes(
    "an interface, overrides and anonymous classes change, and an overload stays",
    { target: "src/Square.java:L2", symbol: "area", add: "boolean log", value: "false" },
    `
    --- src/Shape.java
    interface Shape { int area(int scale, «→boolean log, »String... units); }
    --- src/Square.java
    class Square implements Shape {
        @Override public int area(int scale, «→boolean log, »String... units) { return scale + units.length; }
        int area(String unit) { return 0; }
    }
    --- src/Main.java
    class Main {
        public static void main(String[] args) {
            Shape cube = new Square() {
                public int area(int n, «→boolean log, »String... units) { return super.area(n, «→false, »units) * 6; }
            };
            Shape dot = new Shape() { public int area(int n, «→boolean log, »String... units) { return 0; } };
            System.out.println(cube.area(1, «→false, »"m") + dot.area(2«→, false») + new Square().area("m"));
        }
    }
    `,
  );

  changes(
    "constructors, with this and super",
    { target: "src/Main.java:L2", symbol: "Cart", order: "size,owner" },
    `
    --- src/Main.java
    class Cart {
        Cart(«String owner, int size→int size, String owner») { System.out.println(owner + size); }
        Cart() { this(«"nobody", 0→0, "nobody"»); }
    }
    class Bag extends Cart { Bag() { super(«"bag", 1→1, "bag"»); } }
    class Main {
        public static void main(String[] args) { new Cart(«"a", 2→2, "a"»); new Cart(«"b", 3→3, "b"») {}; new Bag(); new Cart(); }
    }
    `,
  );

  test("a lambda that implements the method is a doubt, and a wrong value is an error", async () => {
    project.use(`
      --- src/Main.java
      interface Step { int run(int from, int to); }
      class Main {
          static Step step = (from, to) -> to - from;
          int length = step.run(1, 2);
      }
    `);
    const { rows } = await project.doubts("lsp_signature", { target: "Step.run", order: "to,from" });
    expect(rows).toEqual(["src/Main.java:L3"]);
    const preview = await project.call("lsp_signature", { target: "Step.run", add: "int by", value: "missing" });
    expect(preview).toMatch(/L4 error missing cannot be resolved/);
  });
});
