import { describe, expect, test } from "vitest";
import { runnableProject } from "../../links/support.ts";
import { archive, INSTALLED } from "../../support/sandbox.ts";

const FILES = archive(`
  --- compile_flags.txt
  -Ithird/api
  --- third/api/limits_of.h
  #define MOST 3
  #define TWICE_MOST (MOST * 2)
  --- log.h
  int printf(const char *, ...);
  struct item { int weight; };
  static int report(int n) { return printf("%d\\n", n); }
  static int on_start(void) { return 1; }
  #define CHECK(item) \\
    report((item).weight) /* report it */
  #define SHOW(report) printf("report %d\\n", report)
  #define FIRE(event) on_##event()
  #ifdef FAST
  static int speed(void) { return report(2); }
  #else
  static int speed(void) { return 1; }
  #endif
  --- main.c
  #include "log.h"
  #include <limits_of.h>
  static int parse(void) { int number = 0; return number; }
  /* Render the number nicely */
  int main(void) {
    struct item one = { .weight = TWICE_MOST };
    CHECK(one);
    SHOW(speed() + parse() + FIRE(start));
  #if defined(FAST) && MOST > 1
    { int report = one.weight; SHOW(report); }
  #endif
    return 0;
  }
  --- shape.hpp
  struct Shape { virtual int sides() { return 0; } virtual int corners() { return 0; } };
  template <class T> struct Poly : T { int corners() { return 9; } };
  template <class T> int size() { return sizeof(T); }
  Shape *triangle();
  --- triangle.cpp
  #include "shape.hpp"
  struct Triangle : Shape { int sides() { return 3; } };
  struct Coin { int sides() { return 2; } };
  template int size<Coin>();
  Shape *triangle() { return new Triangle; }
  --- shapes.cpp
  #include "shape.hpp"
  int main() { Poly<Shape> poly; return triangle()->sides() + static_cast<Shape &>(poly).corners(); }
`);

const EVERY_BUILD = `for flag in -DSLOW -DFAST; do cc -Werror -Ithird/api $flag main.c -o ../c.out && ../c.out || exit 1; done
  c++ shapes.cpp triangle.cpp -o ../cpp.out || exit 1; ../cpp.out; echo $?`;

describe("C and C++", () => {
  const project = runnableProject(FILES, INSTALLED);
  const rename = (target, new_name) => project.apply("lsp_rename", { target, new_name });

  test.each([
    ["on_start", "main.c:L8", "pastes the name together"],
    ["Shape::corners", "shape.hpp:L2", "a template's base class"],
  ])("renaming %s is held back", async (target, row, cause) => {
    const { rows, preview } = await project.doubts("lsp_rename", { target, new_name: "other" });
    expect(rows, preview).toEqual([row]);
    expect(preview).toContain(cause);
  });

  test("a macro's name is taken, in any scope", async () => {
    expect(await project.fail("lsp_rename", { target: "parse", new_name: "TWICE_MOST" })).toContain(
      "would be confused",
    );
  });

  test("macro bodies, inactive branches, overrides and includes follow, in every build", async () => {
    const { box, apply, run } = project;
    const before = run(EVERY_BUILD);
    await rename("log.h:L3:C12", "tell");
    // Neither a variable nor a word in a comment can be confused with a field.
    await rename("item.weight", "number");
    await rename("log.h:L12:C12", "pace");
    await rename("MOST", "LIMIT");
    await rename("Shape::sides", "edges");
    await rename("Coin", "Medal");
    await apply("lsp_move", { from_path: "third/api/limits_of.h", to_path: "third/api/sizes/most.h" });
    expect(run(EVERY_BUILD)).toBe(before);
    expect(box.read("log.h")).toContain('/* report it */\n#define SHOW(report) printf("report %d\\n", report)');
    expect(box.read("main.c")).toContain("{ int report = one.number; SHOW(report); }");
    expect(box.read("triangle.cpp")).toContain("struct Medal { int sides()");
  });
});
