// Bundles the front end into the Python package. The result is committed, so that installing needs no Node.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build, context } from "esbuild";

const outdir = "../src/satwidget/widgets/static";
const shared = { bundle: true, minify: true, format: "esm", target: "es2022", outdir };
const widgets = {
  ...shared,
  entryPoints: [
    { in: "src/index.ts", out: "widgets" },
    { in: "src/index.css", out: "widgets" },
  ],
};

/** Vega's licences ask that their notices travel with the code. */
function notices(inputs) {
  const folders = inputs.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const byText = new Map();
  for (const folder of [...new Set(folders)].sort()) {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim() : license;
    byText.set(text, [...(byText.get(text) ?? []), name]);
  }
  return [...byText].map(([text, names]) => `== ${names.join(", ")}\n\n${text}\n`).join("\n");
}

const vega = await build({ ...shared, entryPoints: { vega: "src/plots/vega.ts" }, metafile: true });
writeFileSync(`${outdir}/vega.LICENSE.txt`, notices(Object.keys(vega.metafile.inputs)));

if (process.argv.includes("--watch")) await (await context(widgets)).watch();
else await build(widgets);
