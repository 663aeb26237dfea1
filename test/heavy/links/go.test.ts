import { describe, expect, test } from "vitest";
import { runnableProject } from "../../links/support.ts";
import { archive, INSTALLED } from "../../support/sandbox.ts";

const FILES = archive(`
  --- go.mod
  module example.test/m

  go 1.22
  --- main.go
  package main

  import (
  	"example.test/m/store"
  	"example.test/m/web"
  )

  type Source[T any] interface{ Next() T }

  type Fixed[T any] struct{ value T }

  func (f Fixed[T]) Next() T { return f.value }

  type Cursor struct{}

  func (Cursor) Next(step int) {}

  func main() {
  	var source Source[int] = Fixed[int]{2}
  	Cursor{}.Next(1)
  	println(source.Next(), store.Dial(), store.Driver(), web.Page, web.Report())
  }
  --- store/store.go
  package store

  type Backend interface{ Run() int }

  func Dial() int { return open().Run() + settings{}.limit + handle().number() }
  --- store/store_linux.go
  package store

  type settings struct{ limit int }
  type epoll struct{}

  func (epoll) Run() int    { return 1 }
  func (epoll) number() int { return 1 }
  func open() Backend       { return epoll{} }
  func handle() epoll       { return epoll{} }
  --- store/store_other.go
  //go:build !linux

  package store

  type settings struct{ limit int }
  type ports struct{}

  func (ports) Run() int    { return 2 }
  func (ports) number() int { return 2 }
  func open() Backend       { return ports{} }
  func handle() ports       { return ports{} }
  --- store/plain.go
  //go:build !fast

  package store

  func Driver() string { return "plain" }
  --- store/fast.go
  //go:build fast && (linux || windows)

  package store

  func Driver() string { return string(rune(Dial())) }
  --- store/example_test.go
  package store

  func ExampleDial()        {}
  func ExampleDial_twice()  {}
  func ExampleBackend_Run() {}
  --- web/page.txt
  hello
  --- web/web.go
  package web

  import (
  	_ "embed"
  	"encoding/json"
  	"fmt"
  )

  //go:embed page.txt
  var Page string

  type Level int

  func (Level) String() string { return "high" }

  func (Level) Unwrap() []error { return nil }

  const layout = "{{.Title}}"

  func Report() string {
  	text, _ := json.Marshal([]Row{{}})
  	return string(text) + fmt.Stringer(Level(1)).String()
  }
  --- web/row.go
  package web

  type Row struct {
  	Count int
  	Label Label
  }

  type Label struct {
  	Text  string \`json:"Text"\`
  	Title string \`json:"title"\`
  }
`);

const EVERY_BUILD = "go vet ./... && go vet -tags fast ./store && GOOS=windows go build ./store && go run . 2>&1";

describe("Go", () => {
  const project = runnableProject(FILES, INSTALLED);
  const rename = (file_path, symbol, new_name) => project.apply("lsp_rename", { file_path, symbol, new_name });

  test("implementations include those for other platforms", async () => {
    const answer = await project.call("lsp_goto", { target: "Backend.Run", mode: "implementation" });
    expect(answer.match(/store\/\w+\.go:L\d+/g).slice(1)).toEqual([
      "store/store_linux.go:L6",
      "store/store_other.go:L8",
    ]);
  });

  test.each([
    ["Level.String", ["web/web.go:L14"], "a library's interface"],
    ["Level.Unwrap", ["web/web.go:L16"], "at run time"],
    ["Row.Count", ["web/row.go:L4"], "no tag names this field"],
    ["Label.Title", ["web/web.go:L18"], "a template may use it"],
    ["epoll.number", ["store/store_other.go:L9"], "in another build"],
    ["ExampleDial", ["store/example_test.go:L3"], "named after what it shows"],
  ])("renaming %s is held back", async (target, expected, cause) => {
    const { rows, preview } = await project.doubts("lsp_rename", { target, new_name: "ExampleOther" });
    expect(rows, preview).toEqual(expected);
    expect(preview).toContain(cause);
  });

  test.each([
    ["web/page.txt", "page.txt", "outside the package's folder"],
    ["store/example_test.go", "store/example_windows_test.go", "other builds"],
    ["web/row.go", "store/row.go", "leaves its package"],
  ])("moving %s to %s is held back", async (from_path, to_path, cause) => {
    expect(await project.call("lsp_move", { from_path, to_path })).toMatch(new RegExp(`^unresolved[^]*${cause}`, "m"));
  });

  test("twins, tagged files, implementers, examples and embedded files follow, in every build", async () => {
    const before = project.run(EVERY_BUILD);
    await rename("store/store_linux.go", "open", "connect");
    await rename("store/store_other.go", "settings.limit", "most");
    await rename("store/store.go", "Dial", "Reach");
    await rename("store/fast.go", "Driver", "Engine");
    await rename("store/store_linux.go", "epoll.Run", "Start");
    await rename("main.go", "Source.Next", "Pull");
    await rename("web/row.go", "Label.Text", "Words");
    await project.apply("lsp_move", { from_path: "web/page.txt", to_path: "web/static/page.txt" });
    expect(project.run(EVERY_BUILD)).toBe(before);
    expect(project.box.read("main.go")).toContain("func (Cursor) Next(");
    expect(project.box.read("store/example_test.go").match(/Example\w+/g)).toEqual([
      "ExampleReach",
      "ExampleReach_twice",
      "ExampleBackend_Start",
    ]);
  });
});
