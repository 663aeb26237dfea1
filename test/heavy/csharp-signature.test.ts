import { describe } from "vitest";
import { trustedProject } from "../links/support.ts";
import { signatureCases } from "../refactors/signature-support.ts";

describe("C#", () => {
  const project = trustedProject({
    "shop.csproj": `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework></PropertyGroup></Project>`,
    "Program.cs": "",
  });
  const changes = signatureCases(project, "dotnet run --disable-build-servers -v q");

  changes(
    "an interface, overrides and named arguments",
    { target: "Program.cs:L3", symbol: "Area", add: "bool log = false", value: "true", order: "scale,unit,log" },
    `
    --- Program.cs
    interface IShape { int Area(«string unit, int scale→int scale, string unit, bool log = false»); }
    class Square : IShape {
        public virtual int Area(«string unit, int scale→int scale, string unit, bool log = false») => scale;
        public int Area(int side) => side;
    }
    class Cube : Square {
        public override int Area(«string unit, int scale→int scale, string unit, bool log = false») => base.Area(«unit, scale→scale, unit, log: true») * 6;
    }
    static class Program {
        static void Main() {
            IShape shape = new Cube();
            System.Console.WriteLine($"{nameof(shape.Area)} {shape?.Area(«"m"→unit: "m"», scale: 2«→, log: true»)} {new Square().Area(3)}");
        }
    }
    `,
  );

  changes(
    "constructors, with base and target-typed new",
    { target: "Program.cs:L2", symbol: "Cart", add: "int size", value: "0" },
    `
    --- Program.cs
    class Cart {
        public Cart(string owner, «→int size, »params int[] items) { System.Console.WriteLine(owner + items.Length); }
        public Cart() : this("nobody"«→, 0») {}
    }
    class Bag : Cart { public Bag() : base("bag", «→0, »1) {} }
    static class Program {
        static void Main() { Cart[] all = { new Cart("a", «→0, »1, 2), new("b"«→, 0»), new Cart(), new Bag() }; }
    }
    `,
  );

  changes(
    "an extension method, called both ways",
    { target: "Twice", remove: "unit" },
    `
    --- Program.cs
    static class Program {
        static int Twice(this int n«, string unit→») => n * 2;
        static void Main() { var n = 1; System.Console.WriteLine(n.Twice(«"m"→») + Program.Twice(2«, "m"→») + Twice(3«, "m"→»)); }
    }
    `,
  );
});
