import { test } from "vitest";
import { expectInactiveUse } from "../support/report-suite.ts";

test.each([
  [
    "Rust",
    `
    --- .gitignore
    target
    --- Cargo.toml
    [package]
    name = "shop"
    version = "0.1.0"
    edition = "2021"
    --- src/cart.rs
    pub fn total(n: i32) -> i32 { n }
    --- src/lib.rs
    pub mod cart;
    #[cfg(windows)]
    pub fn due() -> i32 { cart::total(1) }
    `,
    ["src/cart.rs", "n: i32", "n: i32, _m: i32"],
    "src/lib.rs:L3",
  ],
  [
    "C#",
    `
    --- .gitignore
    obj/
    --- Shop.csproj
    <Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup></Project>
    --- Lib.cs
    public static class Lib { public static int Total(int n) => n; }
    --- App.cs
    public class App {
    #if WINDOWS
        public int Due() => Lib.Total(1);
    #endif
    }
    `,
    ["Lib.cs", "int n", "int n, int m"],
    "App.cs:L3",
  ],
])("a use in an inactive branch of %s", (_, ...args) => expectInactiveUse(...args));
