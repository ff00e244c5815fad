// One side of a replay. It does the job in the JSON file that it is given, and answers in notes.
"use strict";

const { Session } = require("node:inspector");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { generator } = require("./chance.cjs");
const { describe } = require("./describe.cjs");
const { packed, unpacked } = require("./inputs.cjs");
const { Recorder } = require("./recorder.cjs");
const { notesIn, ownPath, realFs } = require("./shared.cjs");

// Theseus adds statements to the export that write here: the marks that ran, and the private names of each file.
const inside = (globalThis.__theseus = { ran: new Set(), exposed: {} });

async function load(file) {
  const module = await import(pathToFileURL(file));
  return { ...module.default, ...module }; // CommonJS puts its exports under `default`
}

/** Gives an optional list. In lower case the name may just as well be something else. */
function listed(scenarios, name) {
  return [scenarios[name.toUpperCase()] ?? (Array.isArray(scenarios[name]) ? scenarios[name] : [])].flat();
}

function build(scenarios, tier, key) {
  return tier === "cases" ? listed(scenarios, "cases")[Number(key)] : scenarios.generate(generator(key));
}

/** A copy would lose the freeze, with which a scenario may test that its input is left alone. */
function holdsFrozen(value, seen = new Set()) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value) || seen.has(value)) return false;
  seen.add(value);
  return Object.isFrozen(value) || Object.values(value).some((child) => holdsFrozen(child, seen));
}

/** Builds every input once, so that both sides get the same. Each side builds for itself what cannot be packed. */
async function plan(job, recorder) {
  recorder.reset("import");
  const { value, error, threw } = await recorder.outcome(() => load(job.scenarios));
  if (threw) throw error;
  const [scenarios] = value;
  for (const [name, parameter] of [
    ["generate", "rng"],
    ["run", "input"],
  ]) {
    if (typeof scenarios[name] !== "function") return { error: `it must export ${name}(${parameter})` };
  }
  const keys = listed(scenarios, "cases").map((_, index) => ["cases", String(index)]);
  for (const seed of job.seeds) {
    for (let index = 0; index < job.count; index++) keys.push(["generated", `${seed}/${index}`]);
  }
  const inputs = [];
  for (const [tier, key] of keys) {
    recorder.reset(`build ${key}`);
    const input = build(scenarios, tier, key);
    if (input instanceof Promise) return { error: "generate(rng) must not be async; only run(input) may be" };
    inputs.push([tier, key, holdsFrozen(input) ? "" : packed(input)]);
  }
  const [mutants, capture, cover] = ["mutants", "capture", "cover"].map((name) => listed(scenarios, name));
  return { inputs, mutants, capture, cover, expose: scenarios.EXPOSE ?? {} };
}

async function replay(job, recorder) {
  const observations = realFs.openSync(job.observations, "w");
  const write = (observation) => realFs.writeSync(observations, JSON.stringify(observation) + "\n");
  const modules = {};
  let scenarios;

  async function loadAll() {
    const loaded = await load(job.scenarios);
    for (const file of job.exposed) modules[file] = await load(path.join(job.tree, file));
    scenarios = loaded;
  }

  /** A captured function is named as `path:name`. */
  function call(key, args) {
    const [, file, name] = key.match(/^(.*):(.*)$/);
    return (inside.exposed[file][name] ?? modules[file][name])(...args);
  }

  recorder.reset("import");
  write(await recorder.observe(loadAll, null, false));
  const inputs = scenarios ? job.inputs : [];
  for (const [tier, key, data] of inputs) {
    recorder.reset(`build ${key}`);
    let input;
    try {
      input = data ? unpacked(data) : build(scenarios, tier, key);
    } catch (error) {
      write({ input: null, unbuilt: describe(error) });
      continue;
    }
    recorder.reset(`run ${key} ${data}`);
    const run = (given) => (tier === "captured" ? call(key, given[0]) : scenarios.run(given, inside.exposed));
    write(await recorder.observe(run, input));
  }
  return { loaded: loadedFiles(job.tree), ran: [...inside.ran] };
}

/** The debugger lists every script, whichever loader brought it in. */
function loadedFiles(tree) {
  const scripts = Object.keys(require.cache);
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => scripts.push(params.url));
  session.post("Debugger.enable");
  session.disconnect();
  return [...new Set(scripts.map((script) => ownPath(script, tree)).filter(Boolean))].sort();
}

async function main(jobFile) {
  const job = JSON.parse(realFs.readFileSync(jobFile, "utf8"));
  const exit = process.exit;
  const recorder = new Recorder(job);
  process.argv = [process.argv[0], job.scenarios];
  let answer;
  try {
    answer = await (job.task === "plan" ? plan : replay)(job, recorder);
  } catch (error) {
    answer = { error: [...recorder.scriptsOf(error).slice(0, 1), String(error)].join(": ") };
  }
  notesIn(job.notes)("answer", answer);
  exit.call(process, 0); // a handle that the user's code left open must not keep us
}

main(process.argv[2]);
