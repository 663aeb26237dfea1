import { realpathSync, symlinkSync } from "node:fs";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { runnableProject } from "../../links/support.ts";
import { archive, INSTALLED, sandbox } from "../../support/sandbox.ts";

const RENDER = `node "${path.resolve("test/links/components-render.cjs")}" main.ts`;
const SETTINGS = {
  ".gitignore": "node_modules\n",
  "package.json": '{ "type": "module", "dependencies": { "vue": "3", "svelte": "5" } }',
  "tsconfig.json":
    '{ "compilerOptions": { "strict": true, "target": "es2022", "module": "preserve", "allowJs": true, "skipLibCheck": true, "types": [] } }',
};

/** A trusted project with the frameworks installed. Its edits add up, and it must render as it did at first. */
function framework(files) {
  const project = runnableProject({ ...SETTINGS, ...archive(files) }, INSTALLED);
  let rendered;
  beforeAll(() => {
    const server = realpathSync(path.join(INSTALLED.PATH.split(path.delimiter)[0], "svelteserver"));
    symlinkSync(server.replace(/(?<=node_modules).*/, ""), project.box.path("node_modules"));
    project.box.allowBuilds();
    rendered = project.run(RENDER);
  });
  return Object.assign(project, {
    /** Each is `file:line:name`, and gets `2` appended unless `:newName` follows. */
    async rename(...targets) {
      for (const [file_path, line, symbol, new_name = `${symbol}2`] of targets.map((one) => one.split(":")))
        await project.apply("lsp_rename", { file_path, line: Number(line), symbol, new_name });
      expect(project.run(RENDER)).toBe(rendered);
    },
  });
}

describe("Vue", () => {
  const project = framework(`
    --- lib.ts
    export function total(n: number) { return n; }
    export const tint = "red";
    export function useCart() { function clear() { return "cleared"; } return { clear }; }
    export interface CardProps { cardTitle?: string }
    --- Child.vue
    <script setup lang="ts">
    import { total, tint, useCart, type CardProps } from "./lib";
    const props = defineProps<{ itemCount?: number; label?: string } & CardProps>();
    const emit = defineEmits<{ saveItem: [n: number] }>();
    const vMark = { getSSRProps: () => ({ lang: "marked" }) };
    const { clear } = useCart();
    emit("saveItem", total(props.itemCount ?? 0));
    </script>
    <template>
      <p v-mark class="total" :class="{ tint }">total {{ total(itemCount ?? 0) }} {{ label }} {{ cardTitle }} {{ clear() }}</p>
      <i v-for="tint in [1]" :key="tint">{{ tint }}</i>
    </template>
    <style>.total { color: v-bind(tint); }</style>
    --- Options.vue
    <script>
    import MyChild from "./Child.vue";
    import { total } from "./lib";
    export default {
      components: { MyChild },
      props: { startAt: Number },
      data() { return { clicks: 1 }; },
      watch: { clicks: { handler: "report", immediate: true } },
      methods: { total, report(n) { console.log("watched", n); } },
    };
    </script>
    <template><my-child :item-count="clicks" />{{ total(startAt) }}</template>
    --- Field.vue
    <script setup lang="ts">
    defineSlots<{ hint(): unknown }>();
    defineProps<{ modelValue: string }>();
    </script>
    <template><b>{{ modelValue }}<slot name="hint" /></b></template>
    --- App.vue
    <script setup lang="ts">
    import TheChild from "./Child.vue";
    import Options from "./Options.vue"; import Field from "./Field.vue"; let typed = "t";
    const itemCount = 2, label = "x", log = (n: number) => console.log("saved", n);
    </script>
    <template>
      <TheChild :item-count @save-item="log" :label card-title="c" />
      <the-child :itemCount="3" label="a"></the-child>
      <option :label="label"></option>
      <Options :start-at="4" />
      <Field v-model="typed"><template #hint>!</template></Field>
    </template>
    --- main.ts
    import { createSSRApp, h } from "vue";
    import { renderToString } from "vue/server-renderer";
    import App from "./App.vue";
    import Child from "./Child.vue";
    const child = h(Child, { itemCount: 5, onSaveItem: () => console.log("heard") });
    renderToString(createSSRApp(() => [h(App), child])).then((html) => console.log(html.replace(/--x-\\w+/g, "")));
  `);

  test("references show a prop in every spelling", async () => {
    const answer = await project.call("lsp_refs", { file_path: "Child.vue", line: 3, symbol: "itemCount" });
    for (const text of [":item-count @save", ':itemCount="3"', ':item-count="clicks"', "itemCount: 5"])
      expect(answer).toContain(text);
    expect(answer).not.toMatch(/const itemCount|^unresolved|^incomplete/m);
  });

  test("a script's names are renamed in components with no alias, and namesakes stay", async () => {
    await project.rename("lib.ts:1:total", "Child.vue:2:tint", "lib.ts:3:clear", "lib.ts:4:cardTitle");
    const child = project.box.read("Child.vue");
    expect(child).toContain("import { total2, tint2, useCart");
    expect(child).toContain('v-for="tint in [1]" :key="tint">{{ tint }}');
    expect(child).toContain(".total { color: v-bind(tint2); }");
  });

  test("props, events, directives and tags are renamed in both cases, and shorthands are written out", async () => {
    await project.rename(
      "App.vue:4:label",
      "Child.vue:3:itemCount:amountDue",
      "Child.vue:3:label:note",
      "Child.vue:4:saveItem:keepItem",
    );
    await project.rename("Child.vue:5:vMark:vFlag", "App.vue:2:TheChild:OurKid");
    expect(project.box.read("App.vue")).toContain(
      '<OurKid :amount-due="itemCount" @keep-item="log" :note="label2" card-title2="c" />\n  <our-kid :amountDue="3" note="a"></our-kid>\n  <option :label="label2">',
    );
  });

  test("members of the Options API are renamed in templates and watchers", () =>
    project.rename("Options.vue:6:startAt", "Options.vue:7:clicks", "Options.vue:9:report"));

  test("slots, models and registered components are renamed in their users", async () => {
    await project.rename("Field.vue:2:hint", "Field.vue:3:modelValue:text", "Options.vue:5:MyChild:OwnChild");
    expect(project.box.read("App.vue")).toContain('<Field v-model:text="typed"><template #hint2>');
    expect(project.box.read("Options.vue")).toContain("<own-child ");
  });

  test("a template in Pug is a doubt", async () => {
    project.box.write({
      "Pug.vue":
        '<script setup>\nconst greeting = "hi";\n</script>\n<template lang="pug">\np {{ greeting }}\n</template>\n',
    });
    const { rows } = await project.doubts("lsp_rename", { target: "Pug.vue:L2:C7", new_name: "hello" });
    expect(rows).toEqual(["Pug.vue:L5"]);
  });

  test("a listener that is only a function's name goes on getting its event", async () => {
    await project.keepsWorking(RENDER, "lsp_signature", { target: "log", add: "_unit: string", value: '"m"' });
    expect(project.box.read("App.vue")).toContain(`="(n) => log(n, 'm')"`);
  });

  test("an object that is spread on a component is a doubt for its prop", async () => {
    project.box.write({
      "Spread.vue":
        '<script setup lang="ts">\nimport Child from "./Child.vue";\nconst all = { note: "a", id: "b" };\n</script>\n<template><Child v-bind="all" /></template>\n',
    });
    const { rows } = await project.doubts("lsp_rename", {
      file_path: "Child.vue",
      line: 3,
      symbol: "note",
      new_name: "remark",
    });
    expect(rows).toEqual(["Spread.vue:L3"]);
  });

  test("an object that fills an optional member through a variable is a doubt", async () => {
    project.box.write({
      "Form.vue":
        '<script setup lang="ts">\ninterface Form { id: number; memo?: string }\nconst start = { id: 1, memo: "" };\nconst form: Form = start;\n</script>\n<template>{{ form.memo }}</template>\n',
    });
    for (const line of [2, 3]) {
      const { rows } = await project.doubts("lsp_rename", {
        file_path: "Form.vue",
        line,
        symbol: "memo",
        new_name: "hint",
      });
      expect(rows).toEqual(["Form.vue:L3"]);
    }
  });

  test("moves of scripts and components are tried with no false error", () =>
    project.keepsWorking(RENDER, "lsp_move", { moves: "lib.ts=>lib/shop.ts,Child.vue=>ui/Kid.vue" }));
});

describe("Svelte", () => {
  const project = framework(`
    --- lib.ts
    import { writable } from "svelte/store";
    export const count = writable(3);
    export function tooltip(_: HTMLElement) {}
    --- Kid.svelte
    <script module lang="ts">
      export const most = 9;
    </script>
    <script lang="ts">
      import { count, tooltip } from "./lib";
      let { size = 0, value = $bindable(""), icon }: { size?: number; value?: string; icon?: () => any } = $props();
      const active = true, color = "red", all = { $count, size };
    </script>
    <input bind:value class:active style:color use:tooltip {size} title="count {$count}" />
    {@render icon?.()} {JSON.stringify(all)} {#each [{ active: 1 }] as { active }}<b class:active>it's {active}</b>{/each}
    --- Old.svelte
    <script>
      export let width = 1;
    </script>
    <p>{width}</p>
    --- Top.svelte
    <script lang="ts">
      import Kid from "./Kid.svelte";
      import Old from "./Old.svelte";
      let size = 1, value = "v", width = 2;
    </script>
    <Kid {size} bind:value /><Kid size={2}>{#snippet icon()}!{/snippet}</Kid><Old {width} /><img {width} alt="" />
    --- main.ts
    import { render } from "svelte/server";
    import { most } from "./Kid.svelte";
    import Top from "./Top.svelte";
    console.log(render(Top).body, most);
  `);

  test("a store is renamed with its value, and shorthand directives keep their keys", async () => {
    expect(await project.call("lsp_refs", { file_path: "lib.ts", symbol: "count" })).toContain("{$count}");
    const element = { target: "Old.svelte:L4:C2", new_name: "q" };
    expect(await project.fail("lsp_rename", element)).toContain("is an HTML element");
    const value = { file_path: "Kid.svelte", line: 7, symbol: "$count", new_name: "$tally" };
    expect(await project.fail("lsp_rename", value)).toContain("Rename that, at lib.ts:L2");
    await project.rename(
      "lib.ts:2:count:tally",

      "lib.ts:3:tooltip",
      "Kid.svelte:7:active",
      "Kid.svelte:7:color",
    );
    expect(project.box.read("Kid.svelte")).toContain(
      'class:active={active2} style:color={color2} use:tooltip2 {size} title="count {$tally}"',
    );
  });

  test("props, tags and a module script's exports are renamed in their users", async () => {
    await project.rename("Top.svelte:4:size", "Kid.svelte:6:size:span", "Kid.svelte:6:value", "Old.svelte:2:width");
    await project.rename("Top.svelte:6:icon", "Top.svelte:2:Kid", "Kid.svelte:2:most");
    expect(project.box.read("Top.svelte")).toContain(
      "<Kid2 span={size2} bind:value2={value} /><Kid2 span={2}>{#snippet icon2()}!{/snippet}</Kid2><Old width2={width} /><img {width}",
    );
  });

  test("a dispatched event is renamed in its listeners, and one that is passed on is a doubt", async () => {
    const listener = (handler) =>
      `<script>\n  import Pick from "./Pick.svelte";\n</script>\n<Pick on:select${handler} /><input on:select={alert} />\n`;
    project.box.write({
      "Pick.svelte": `<script lang="ts">
  import { createEventDispatcher } from "svelte";
  const send = createEventDispatcher<{ select: number }>();
</script>
<button on:click={() => send("select", 1)}>x</button>
`,
      "Use.svelte": listener("={alert}"),
      "Other.svelte":
        '<script>\n  import { createEventDispatcher } from "svelte";\n  const tell = createEventDispatcher();\n  tell("select");\n</script>\n',
    });
    await project.rename("Pick.svelte:3:select:choose");
    expect(project.box.read("Pick.svelte")).toContain('send("choose", 1)');
    expect(project.box.read("Use.svelte")).toContain("<Pick on:choose={alert} /><input on:select={alert} />");
    project.box.write({ "Use.svelte": listener("").replace("on:select", "on:choose") });
    const args = { file_path: "Pick.svelte", line: 3, symbol: "choose", new_name: "take" };
    expect((await project.doubts("lsp_rename", args)).rows).toEqual(["Use.svelte:L4"]);
  });

  test("moves are tried with no false error", () =>
    project.keepsWorking(RENDER, "lsp_move", { moves: "lib.ts=>lib/shop.ts,Kid.svelte=>ui/" }));
});

const PAGE = `
  --- package.json
  {}
  --- tsconfig.json
  {}
  --- lib.ts
  export const tint = "red";
  --- page.astro
  ---
  import { tint } from "./lib";
  ---
  <p {tint} class="tint">{[1].map(() => <b>it's tint {tint}</b>)}</p>
`;

test("Astro's front matter and expressions are renamed, and are doubts until the project is trusted", async () => {
  const box = sandbox(PAGE, INSTALLED);
  const { call } = await box.connect();
  const args = { file_path: "lib.ts", symbol: "tint", new_name: "shade" };
  expect(await call("lsp_rename", args)).toMatch(/^incomplete: [\s\S]*^unresolved 3/m);
  box.allowBuilds();
  const preview = await call("lsp_rename", args);
  expect(preview).toMatch(/^new errors 0 /m);
  expect(preview).toContain('+ import { shade } from "./lib";');
  expect(preview).toContain(`+ <p tint={shade} class="tint">{[1].map(() => <b>it's tint {shade}</b>)}</p>`);
});
