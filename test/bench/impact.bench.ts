import { INSTALLED } from "../support/sandbox.ts";
import { inSandbox, insist, median, middle, timed } from "./measure.ts";
import { PROJECTS } from "./projects.ts";

/** Ten of django's files, each with a function whose body is changed. */
const FUNCTIONS = {
  "utils/text.py": "slugify",
  "utils/html.py": "strip_tags",
  "utils/http.py": "urlencode",
  "utils/dateparse.py": "parse_duration",
  "utils/crypto.py": "get_random_string",
  "core/signing.py": "b62_encode",
  "db/models/deletion.py": "get_candidate_relations_to_delete",
  "forms/models.py": "model_to_dict",
  "template/loader.py": "select_template",
  "contrib/auth/hashers.py": "make_password",
};

export default async (figure) => {
  const map = async ({ call }) => {
    const answer = await call("lsp_outline");
    insist(answer.length <= 6000 && /class ImproperlyConfigured\(Exception\) — \d\d/.test(answer), answer);
  };
  const cold = [];
  for (let round = 0; round < 3; round++)
    await inDjango(async (box) => {
      const agent = await box.connect();
      cold.push(await timed(() => map(agent)));
      if (round < 2) return;
      figure("cold map of django, with no broker yet", { value: middle(cold), limit: 3000 });
      figure("warm map of django", { value: await median(15, () => map(agent)), limit: 300 });
    });

  await inDjango(async (box) => {
    // The installed package has no tests, so each module of django.utils gets one.
    for (const [, name] of box.git("ls-files", "django/utils").matchAll(/^django\/utils\/([a-z]\w+)\.py$/gm))
      box.write({
        [`tests/test_${name}.py`]: `from django.utils import ${name}\n\n\ndef test_it():\n    assert ${name}\n`,
      });
    const { call } = await box.commit().connect();
    const texts = Object.keys(FUNCTIONS).map((file) => box.read(`django/${file}`));
    const change = (round) => {
      for (const [index, [file, name]] of Object.entries(FUNCTIONS).entries()) {
        const header = new RegExp(`^def ${name}\\([^]*?\\):\\n`, "m");
        box.write({ [`django/${file}`]: texts[index].replace(header, `$&    _round = ${round}\n`) });
      }
    };
    const impact = async () => {
      const answer = await call("lsp_impact");
      insist(/symbols: 10 changed$.*^callers \d\d.*^run: /ms.test(answer) && !answer.includes("incomplete"), answer);
    };
    await median(2, impact, (round) => change(-1 - round));
    figure("warm impact of a new 10-file diff (django, ty)", { value: await median(7, impact, change), limit: 2000 });
  });
};

function inDjango(task) {
  return inSandbox(INSTALLED, (box) => {
    PROJECTS.django.fill(box);
    return task(box.commit());
  });
}
