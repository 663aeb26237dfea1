import { describe, expect, test } from "vitest";
import { confirmation } from "../../edits/support.ts";
import { expectTrialsUnseen } from "../../edits/trial-suite.ts";
import { trustedProject } from "../../links/support.ts";
import { signatureCases } from "../../refactors/signature-support.ts";
import { java } from "../../support/languages.ts";
import { archive, HEAVY } from "../../support/sandbox.ts";

const RUN = "rm -rf ../classes && javac -d ../classes $(find src -name '*.java') && java -cp ../classes Main";
const project = trustedProject({ "src/Main.java": "class Main {}\n" }, HEAVY);

describe("signatures", () => {
  const changes = signatureCases(project, RUN);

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

const SHOP = {
  ...archive(java.files),
  ...archive(`
    --- src/Main.java
    import shop.*;
    import shop.Cart;

    import static shop.Tax.addTax;

    /** Pays for a {@link shop.Cart}. */
    class Main {
        public static void main(String[] args) {
            Shape shape = new Square();
            System.out.println(addTax(Pay.checkout(new Cart())) + new shop.Cart().total() + shape.area());
        }
    }
  `),
};

describe("renames", () => {
  test("methods, overrides, and a class with its file, and no preview is seen by another agent", async () => {
    const box = project.use(SHOP);
    const printed = project.run(RUN);
    const rename = { target: java.method, new_name: "amount" };
    await expectTrialsUnseen(project, [["lsp_rename", rename]], { symbol: { target: java.method }, file: java.pay }, 2);
    expect(await project.fail("lsp_rename", { ...rename, new_name: "return" })).toMatch(/keyword/);
    await project.apply("lsp_rename", rename);
    await project.apply("lsp_rename", { target: java.area, new_name: "size" });
    const preview = await project.apply("lsp_rename", { target: "Cart", new_name: "Basket" });
    expect(preview).toContain("src/shop/Cart.java => src/shop/Basket.java");
    expect(box.read(java.pay)).toContain("cart.amount() + Prices.total(extra)");
    expect(project.run(RUN)).toBe(printed);
  });

  test("names that are looked up or written out while the program runs are doubts", async () => {
    project.use(`
      --- src/Main.java
      class Main implements java.io.Serializable {
          int count;
          native void beep();
          void ping() throws Exception { getClass().getDeclaredMethod("ping"); }
      }
    `);
    for (const [target, line] of Object.entries({ count: 2, beep: 3, ping: 4 })) {
      const { rows } = await project.doubts("lsp_rename", { target, new_name: "other" });
      expect(rows, target).toEqual([`src/Main.java:L${line}`]);
    }
  });
});

describe("moves", () => {
  test("files change their package and name at once, and a package moves whole", async () => {
    const box = project.use(SHOP);
    const printed = project.run(RUN);
    const moves = "src/shop/Cart.java=>src/shop/model/Basket.java,src/shop/Prices.java=>src/shop/model/";
    await project.apply("lsp_move", { moves });
    expect(box.read(java.pay)).toMatch(
      /^package shop;\n\nimport shop.model.Basket;\nimport shop.model.Prices;\n\npublic/,
    );
    expect(box.read("src/shop/model/Basket.java")).toMatch(/^package shop.model;\n\npublic class Basket/);
    expect(box.read("src/Main.java")).toContain("{@link shop.model.Basket}");
    expect(await project.apply("lsp_move", { from_path: java.pay, to_path: "src/shop/model/" })).not.toContain(
      "not checked",
    );
    expect(box.read("src/shop/model/Pay.java")).toMatch(/^package shop.model;\n\npublic/);
    await project.apply("lsp_move", { from_path: "src/shop", to_path: "src/com/store" });
    expect(box.read("src/Main.java")).toMatch(
      /^import com.store.\*;\nimport com.store.model.Basket;\nimport com.store.model.Pay;\n\nimport static com.store.Tax.addTax;/,
    );
    expect(project.run(RUN)).toBe(printed);
  });

  test("what only the old package could see is a doubt, as is the class's name in a string or a setting", async () => {
    project.use(`
      --- src/shop/Cart.java
      package shop;
      public class Cart { int size; public int count; }
      --- src/shop/Pay.java
      package shop;
      class Pay {
          int size = new Cart().count;
          int due = new Cart().size;
          String type = "shop.Cart";
      }
      --- beans.xml
      <bean class="shop.Cart"/>
    `);
    const { rows } = await project.doubts("lsp_move", { from_path: java.cart, to_path: "src/model/" });
    expect(rows.sort()).toEqual(["beans.xml:L1", "src/shop/Pay.java:L4", "src/shop/Pay.java:L5"]);
    const refusal = await project.fail("lsp_move", { from_path: java.cart, to_path: "src/my-model/" });
    expect(refusal).toContain("src/my-model cannot be a Java package");
  });
});

test("a quick fix adds an import, and a library's code is read and followed", async () => {
  const box = project.use({ "src/Main.java": "class Main {\n    ArrayDeque<String> names;\n}\n" });
  const [target] = /\(d\d+\)/.exec(await project.call("lsp_diagnostics", { file_path: "src/Main.java" }));
  await project.call("lsp_confirm", confirmation(await project.call("lsp_fix", { target })));
  expect(box.read("src/Main.java")).toContain("import java.util.ArrayDeque;");
  const answer = await project.call("lsp_goto", { file_path: "src/Main.java", symbol: "ArrayDeque" });
  const [, file_path, line] = /(\/\S+\/ArrayDeque.java):L(\d+) .*public class ArrayDeque<E>/.exec(answer) ?? [];
  expect(file_path, answer).toBeDefined();
  const onward = await project.call("lsp_goto", { file_path, line: Number(line), symbol: "AbstractCollection" });
  expect(onward).toContain("public abstract class AbstractCollection<E>");
  expect(onward).not.toContain("incomplete");
});
