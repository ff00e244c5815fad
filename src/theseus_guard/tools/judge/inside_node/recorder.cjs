// Runs one call and writes down all that it did, channel by channel.
"use strict";

const { isUtf8 } = require("node:buffer");
const { syncBuiltinESMExports } = require("node:module");
const { isDeepStrictEqual } = require("node:util");
const { takeOverChance } = require("./chance.cjs");
const { Clock } = require("./clock.cjs");
const { Describer, describe } = require("./describe.cjs");
const { FileWatch } = require("./files.cjs");
const guard = require("./guard.cjs");
const network = require("./network.cjs");
const { ownPath, realFs } = require("./shared.cjs");

/** It marks a result that callers must await: to them it is not the same as the bare value. */
class Awaited extends Array {}
class ProcessExit extends Error {}
/** It stands for a response of the web's API whose body has been read. */
class Response {}

/** It lasts as long as the process. */
class Recorder {
  #job;
  #logs = [];
  #calls = [];
  #heard = { stdout: 0, stderr: 0 }; // bytes
  #scriptsOf = new WeakMap(); // for each error, those on its stack
  #clock = new Clock((timer) => this.#calls.push(timer));
  #seed = takeOverChance();
  #files;

  constructor(job) {
    this.#job = job;
    this.#files = new FileWatch(job.tree, job.home);
    // A stack names files and lines, which any refactor changes.
    Error.stackTraceLimit = 100;
    Error.prepareStackTrace = (error, frames) => {
      this.#scriptsOf.set(error, frames.map((frame) => ownPath(frame.getFileName(), job.tree)).filter(Boolean));
      return `${error.name}: ${error.message}`;
    };
    process.emitWarning = (warning) => this.#logs.push({ warning: String(warning) });
    process.on("uncaughtException", (uncaught) => this.#logs.push({ uncaught }));
    process.on("unhandledRejection", (unhandled) => this.#logs.push({ unhandled }));
    process.exit = (code = 0) => {
      this.#calls.push(`process.exit(${code})`);
      throw new ProcessExit(String(code));
    };
    syncBuiltinESMExports();
  }

  /** Call it before each input, so that one difference does not spread to the inputs after it. */
  reset(seed) {
    process.chdir(this.#job.tree);
    this.#clock.reset();
    this.#seed(seed);
  }

  /** The files of the export that were on the stack of an error, the innermost first. */
  scriptsOf(error) {
    // V8 prepares a stack when it is first read.
    return (error?.stack && this.#scriptsOf.get(error)) || [];
  }

  /** Gives the input, and each channel on which something happened. */
  async observe(action, argument, undo = true) {
    const input = describe(argument);
    this.#takeEffects(false); // making the input is not the work of the code under test
    const { value, error, threw } = await this.outcome(() => action(argument));
    const describer = new Describer();
    describer.drains = true;
    const seen = threw
      ? { exception: describer.describe(error, "exception") }
      : { value: describer.describe(value, "result") };
    if (threw && this.#isSlip(error)) seen.slip = true;
    describer.drains = false;
    const after = describer.describe(argument, "input");
    if (!isDeepStrictEqual(after, input)) seen.arguments = after;
    if (describer.aliases.length) seen.aliasing = describe(describer.aliases);
    return { input, ...seen, ...this.#takeEffects(undo) };
  }

  async outcome(action) {
    let outcome;
    const done = boxedResult(action).then(
      ([value]) => (outcome = { value }),
      (error) => (outcome = { error, threw: true }),
    );
    const isSettled = await this.#clock.runUntil(() => outcome !== undefined, done);
    return isSettled ? outcome : { error: new Error("its promise never settles"), threw: true };
  }

  /** A slip is an error of the scenario file, which passed through no code of the project. */
  #isSlip(error) {
    const scripts = this.scriptsOf(error);
    return scripts.length > 0 && scripts.every((script) => script === ownPath(this.#job.scenarios, this.#job.tree));
  }

  #takeEffects(undo) {
    if (process.exitCode) this.#calls.push(`process.exitCode = ${process.exitCode}`);
    process.exitCode = undefined;
    const effects = {};
    const found = {
      output: this.#takeOutput(),
      logs: this.#logs.splice(0),
      calls: this.#calls.splice(0),
      files: this.#files.take(undo),
    };
    for (const [channel, what] of Object.entries(found)) {
      if (Object.keys(what).length) effects[channel] = describe(what);
    }
    for (const [channel, attempts] of [
      ["network", network.refused],
      ["refused", guard.refused],
    ]) {
      if (attempts.length) effects[channel] = ["[]", attempts.splice(0).map((text, index) => [`[${index}]`, text])];
    }
    return effects;
  }

  /** Both streams are files, so reading them back also hears native code and other programs. */
  #takeOutput() {
    const output = {};
    for (const [name, descriptor] of [
      ["stdout", 1],
      ["stderr", 2],
    ]) {
      const bytes = Buffer.alloc(realFs.fstatSync(descriptor).size - this.#heard[name]);
      this.#heard[name] += realFs.readSync(descriptor, bytes, 0, bytes.length, this.#heard[name]);
      if (bytes.length) output[name] = bytes.toString();
    }
    return output;
  }
}

/** The result comes in an array, so that nothing awaits it a second time. */
async function boxedResult(action) {
  const result = action();
  if (typeof result?.then === "function") return [Awaited.of(await withBody(await result))];
  if (typeof result?.[Symbol.asyncIterator] !== "function") return [await withBody(result)];
  const items = [];
  for await (const item of result) items.push(item);
  return [Awaited.of(items)];
}

/** The body is most of what a web handler returns, and it can only be awaited. */
async function withBody(value) {
  if (value?.[Symbol.toStringTag] !== "Response") return value;
  const bytes = Buffer.from(await value.arrayBuffer());
  const { status, statusText, headers } = value;
  return Object.assign(new Response(), { status, statusText, headers, body: isUtf8(bytes) ? String(bytes) : bytes });
}

module.exports = { Recorder };
