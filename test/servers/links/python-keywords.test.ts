import { renames, withEachServer } from "./python-suite.ts";

withEachServer((project) =>
  renames(project, {
    "a dataclass's field, in keywords, copies, patterns and dumps": `
      --- model.py
      from dataclasses import dataclass
      @dataclass(frozen=True)
      class Parcel:
          ‸weight: int
          __match_args__ = ("§weight",)
      @dataclass(frozen=True)
      class Crate(Parcel):
          size: int = 0
      @dataclass
      class Font:
          weight: int
      def make(**fields): return Crate(**fields)
      --- main.py
      import dataclasses as dc
      from functools import partial
      from model import Parcel as P, Crate, Font, make
      weight = 3
      p = dc.replace(P(§weight=weight),
                     §weight=4)
      match p:
          case P(§weight=w): print(w)
      print(Crate(size=1, §weight=2).§weight, partial(P, §weight=5)().§weight, make(§weight=6).§weight)
      print(dc.asdict(p)["§weight"], P(**{"§weight": 7}).§weight, getattr(p, '§weight'))
      print(dc.replace(Font(weight=1), weight=2).weight, {"weight": 1}["weight"], dict(weight=1))
    `,
    "fields of attrs and NamedTuple classes": `
      --- main.py
      from typing import NamedTuple
      import attrs
      @attrs.define
      class Other:
          left: int
      class Pair(NamedTuple):
          ‸left: int
      print(Pair(§left=1)._replace(§left=2).§left, attrs.evolve(Other(left=1), left=2).left)
    `,
    "a pydantic field, in validators, copies and literal data": `
      --- main.py
      from pydantic import BaseModel, field_validator
      class Job(BaseModel):
          ‸retries: int = 1
          @field_validator("§retries")
          @classmethod
          def double(cls, value): return value * 2
      data = {"§retries": 2}
      job = Job(§retries=5).model_copy(update={"§retries": 3})
      print(job.§retries, Job(**data).§retries, Job.model_validate({"§retries": 4}).model_dump()["§retries"])
    `,
    "a field that is read from data or written to it is in doubt": `
      --- main.py
      import json
      from dataclasses import asdict, dataclass
      @dataclass
      class Job:
          ‸retries: int = 1
      job = Job(**json.loads(input()))¿
      print(asdict(job))¿
      expected = {"retries": 1}¿
      print(expected)
    `,
    "a TypedDict's key, in literals, subscripts and get": `
      --- main.py
      from typing import TypedDict
      class Opts(TypedDict, total=False):
          ‸retries: int
      class Limits(TypedDict):
          retries: int
      def tries(o: Opts) -> int:
          return o.get("§retries", 1) if "§retries" in o else 0
      def usual() -> Opts:
          return {"§retries": 2}
      many: list[Opts] = [{"§retries": 3}]
      one: Opts = {'§retries': 4}
      one["§retries"] = 5
      limits: Limits = {"retries": 9}
      print(tries(Opts(§retries=5)), tries({"§retries": 6}), tries(usual()), tries(one), many[0].get("§retries"), limits["retries"])
    `,
    "a parameter that is reached through **kwargs": `
      --- ui.py
      class Widget:
          def __init__(self, ‸colour: str = "grey"):
              self.colour = §colour
      class Button(Widget):
          def __init__(self, text: str, **kwargs):
              kwargs.setdefault("§colour", "blue")
              super().__init__(**kwargs)
      class Label(Widget):
          def __init__(self, colour="black"):
              super().__init__(§colour=colour)
      def button(text, cls: type[Button] | None = None, **attrs):
          if cls is None:
              cls = Button
          def build():
              return cls(text, **{**attrs})
          return build()
      def paint(**options): return options.get("colour")
      --- main.py
      import functools
      import ui
      STYLE = dict(§colour="pink")
      red = functools.partial(ui.Button, §colour="red")
      print(ui.Button("a").colour, ui.button("b", §colour="tan").colour, red("c", §colour="x").colour, ui.Button("d", **STYLE).colour)
      print(ui.Label(colour="teal").colour, ui.paint(colour="none"), "{colour}".format(colour=1))
    `,
    "a keyword whose callee may be the function is in doubt": `
      --- main.py
      def area(‸width): return width
      def call(fn): return fn(width=1)¿
      def other(width): return width
      print(call(area), call(other), other(width=2))
    `,
    "a parameter of overloads, started from a call": `
      --- codec.py
      from typing import overload
      @overload
      def pack(§raw: int) -> int: ...
      @overload
      def pack(§raw: str) -> str: ...
      def pack(§raw):
          return §raw * 2
      def unpack(raw): return raw
      --- main.py
      from codec import pack, unpack
      print(pack(‸raw=2), unpack(raw=1))
    `,
    "a parameter of overrides, started from a subclass": `
      --- main.py
      class Sink:
          def emit(self, §text: str) -> str: return §text
      class Loud(Sink):
          def emit(self, ‸text: str) -> str: return super().emit(§text=§text).upper()
      class Quiet(Sink):
          def emit(self, §text: str) -> str: return "{§text}".format(**locals())
      class Radio:
          def emit(self, text): return text
      def go(s: Sink): print(s.emit(§text="a"))
      go(Loud()), go(Quiet()), print(Radio().emit(text="b"))
    `,
    "a constructor's parameter that cls() passes to subclasses": `
      --- main.py
      class Base:
          def __init__(self, ‸size=0): self.n = §size
          @classmethod
          def big(cls): return cls(§size=9)
      class Sub(Base):
          def __init__(self, §size=1): super().__init__(§size)
      print(Sub.big().n, Sub(§size=2).n)
    `,
  }),
);
