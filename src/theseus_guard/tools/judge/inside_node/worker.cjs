// One side of a replay. It does the job in the JSON file that it is given, and answers in notes.
"use strict";

const { Session } = require("node:inspector");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { generator } = require("./chance.cjs");
const { describe } = require("./describe.cjs");
const { packed, unpacked } = require("./inputs.cjs");
const { Recorder } = require("./recorder.cjs");
const { notesIn, realFs } = require("./shared.cjs");

const job = JSON.parse(realFs.readFileSync(process.argv[2], "utf8"));
const exit = process.exit.bind(process);
const recorder = new Recorder(job);
// Theseus adds statements to the export that write here: the marks that ran, and the private names of each file.
const inside = (globalThis.__theseus = { ran: new Set(), exposed: {} });
const modules = {};
let scenarios;

async function load(file) {
  const module = await import(pathToFileURL(file));
  return { ...module.default, ...module }; // CommonJS puts its exports under `default`
}

async function loadAll() {
  const loaded = await load(job.scenarios);
  for (const file of job.exposed ?? []) modules[file] = await load(path.join(job.tree, file));
  scenarios = loaded;
}

/** Gives an optional list. In lower case the name may just as well be something else. */
function listed(name) {
  return [scenarios[name.toUpperCase()] ?? (Array.isArray(scenarios[name]) ? scenarios[name] : [])].flat();
}

function build(tier, key) {
  recorder.reset(`build ${key}`);
  return tier === "cases" ? listed("cases")[Number(key)] : scenarios.generate(generator(key));
}

/** A captured function is named as `path:name`. */
function run(tier, key, input) {
  if (tier !== "captured") return scenarios.run(input, inside.exposed);
  const [, file, name] = key.match(/^(.*):(.*)$/);
  return (inside.exposed[file][name] ?? modules[file][name])(...input[0]);
}

/** Builds every input once, so that both sides get the same. Each side builds for itself what cannot be packed. */
async function plan() {
  await recorder.settled(loadAll);
  if (typeof scenarios.generate !== "function") return { error: "it must export generate(rng)" };
  if (typeof scenarios.run !== "function") return { error: "it must export run(input)" };
  const cases = listed("cases").map((_, index) => ["cases", String(index)]);
  const inputs = [];
  for (const [tier, key] of [...cases, ...job.generated]) {
    const input = build(tier, key);
    if (input instanceof Promise) return { error: "generate(rng) must not be async; only run(input) may be" };
    inputs.push([tier, key, packed(input)]);
  }
  const [mutants, capture, cover] = ["mutants", "capture", "cover"].map(listed);
  return { inputs, mutants, capture, cover, expose: scenarios.EXPOSE ?? {} };
}

async function replay() {
  const file = realFs.openSync(job.records, "w");
  const write = (record) => realFs.writeSync(file, JSON.stringify(record) + "\n");
  write(await recorder.observe(loadAll, null, false));
  for (const [tier, key, data] of scenarios ? job.inputs : []) {
    let input;
    try {
      input = data ? unpacked(data) : build(tier, key);
    } catch (error) {
      write({ input: null, unbuilt: describe(error) });
      continue;
    }
    recorder.reset(`run ${key} ${data}`);
    write(await recorder.observe(() => run(tier, key, input), input));
  }
  // The debugger lists every script, whichever loader brought it in.
  const loaded = Object.keys(require.cache);
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => loaded.push(params.url));
  session.post("Debugger.enable");
  session.disconnect();
  return { loaded, ran: [...inside.ran] };
}

process.argv = [process.argv[0], job.scenarios];
recorder.reset("import");
(job.task === "plan" ? plan() : replay())
  .catch((error) => ({ error: String(error), stack: recorder.stackOf(error) }))
  .then((answer) => {
    notesIn(job.notes)("answer", answer);
    exit(0); // a handle that the user's code left open must not keep us
  });
