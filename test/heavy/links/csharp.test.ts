import { beforeAll, describe, expect, test } from "vitest";
import { runnableProject } from "../../links/support.ts";
import { archive, INSTALLED } from "../../support/sandbox.ts";

const FILES = archive(`
  --- .gitignore
  bin/
  obj/
  --- app/old/Tax.cs
  static class Tax { public static int Rate() => 2; }
  --- app/App.csproj
  <Project Sdk="Microsoft.NET.Sdk.Web">
    <PropertyGroup>
      <OutputType>Exe</OutputType>
      <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
      <ImplicitUsings>enable</ImplicitUsings>
    </PropertyGroup>
    <ItemGroup><Compile Update="old\\Tax.cs" /></ItemGroup>
  </Project>
  --- app/Program.cs
  using System.Text.Json;

  var total = 42;
  var pair = (total, 1);
  var shown = new { total, Prices.Fee };
  Console.WriteLine(JsonSerializer.Serialize(shown) + shown.total + shown.Fee + pair.total);
  Console.WriteLine(JsonSerializer.Serialize(new Order()) + Prices.Mode() + nameof(Prices.Section));
  --- app/Order.cs
  class Order
  {
      public int Count { get; set; }
      [System.Text.Json.Serialization.JsonPropertyName("paid")]
      public int Paid { get; set; }
  }
  --- app/Prices.cs
  static class Prices
  {
      public static int Fee => 1;
      public static int Section => 2;
      public static int Banner => 3;
  #if FAST
      public static int Mode() => Fee + 1;
  #else
      public static int Mode() => Tax.Rate();
  #endif
  }
  --- app/Page.razor
  <p>@Prices.Banner</p>
  @* Banner *@
`);

describe("C#", () => {
  const project = runnableProject(FILES, INSTALLED);
  const run = () => project.run("dotnet run --project app --disable-build-servers");
  const rename = (target, new_name) => project.apply("lsp_rename", { target, new_name });
  let before = "";
  beforeAll(async () => {
    project.box.allowBuilds();
    before = run();
    // The server writes to obj/ as it loads the project.
    await project.call("lsp_diagnostics", { file_path: "app/Order.cs" });
  });

  test.each([
    ["Order.Count", "app/Order.cs:L3", "a serialiser"],
    ["Prices.Section", "app/Program.cs:L7", "nameof"],
    ["Prices.Banner", "app/Page.razor:L1", "markup"],
  ])("renaming %s is held back", async (target, row, cause) => {
    const { rows, preview } = await project.doubts("lsp_rename", { target, new_name: "Other" });
    expect(rows, preview).toEqual([row]);
    expect(preview).toContain(cause);
  });

  test("a project follows a file that it names, and a file that leaves its folder is a doubt", async () => {
    const moves = "app/old/Tax.cs=>app/money/Tax.cs,app/Order.cs=>Order.cs";
    const preview = await project.call("lsp_move", { moves });
    expect(preview).toContain('+ <ItemGroup><Compile Update="money\\Tax.cs" /></ItemGroup>');
    expect(preview).toContain("the file leaves the folder of app/App.csproj");
  });

  test("inferred members keep their names, and inactive branches follow", async () => {
    const { box } = project;
    await rename("app/Program.cs:L3:C5", "sum");
    await rename("Prices.Fee", "Charge");
    await rename("app/Prices.cs:L9:C23", "Speed");
    await rename("Order.Paid", "Settled");
    expect(run()).toBe(before);
    expect(box.read("app/Prices.cs")).toContain("public static int Speed() => Charge + 1;");
  });
});
