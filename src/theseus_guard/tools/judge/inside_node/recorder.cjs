// Runs one call and writes down all that it did. `records.py` makes the channels from that.
"use strict";

const { syncBuiltinESMExports } = require("node:module");
const { takeOverChance } = require("./chance.cjs");
const { Clock } = require("./clock.cjs");
const { Describer, describe } = require("./describe.cjs");
const { FileWatch } = require("./files.cjs");
const { effects, realFs } = require("./shared.cjs");

/** It marks a result that callers must await: to them it is not the same as the bare value. */
class Awaited extends Array {}
class ProcessExit extends Error {}
/** It stands for a response of the web's API whose body has been read. */
class Response {}

/** It lasts as long as the process. */
class Recorder {
  #tree;
  #files;
  #heard = { stdout: 0, stderr: 0 }; // bytes
  #stacks = new WeakMap();
  #clock = new Clock();
  #seed = takeOverChance();

  constructor({ tree, home }) {
    this.#tree = tree;
    this.#files = new FileWatch([tree, home]);
    // A stack names files and lines, which any refactor changes.
    Error.stackTraceLimit = 100;
    Error.prepareStackTrace = (error, frames) => {
      const scripts = frames.map((frame) => frame.getFileName() ?? "");
      this.#stacks.set(error, scripts);
      return `${error.name}: ${error.message}`;
    };
    process.emitWarning = (warning) => effects.logs.push(describe({ warning: String(warning) }));
    process.on("uncaughtException", (uncaught) => effects.logs.push(describe({ uncaught })));
    process.on("unhandledRejection", (unhandled) => effects.logs.push(describe({ unhandled })));
    process.exit = (code = 0) => {
      effects.calls.push(`process.exit(${code})`);
      throw new ProcessExit(String(code));
    };
    syncBuiltinESMExports();
  }

  /** Call it before each input, so that one difference does not spread to the inputs after it. */
  reset(seed) {
    process.chdir(this.#tree);
    this.#clock.reset();
    this.#seed(seed);
  }

  /** Gives the scripts on the stack of an error, the innermost first. V8 prepares a stack when it is first read. */
  stackOf(error) {
    return (error?.stack && this.#stacks.get(error)) || [];
  }

  async observe(action, argument, undo = true) {
    const record = { input: describe(argument) };
    this.#takeEffects(false); // making the input is not the work of the code under test
    const describer = new Describer();
    describer.drains = true;
    try {
      const [result] = await this.settled(action);
      record.value = describer.describe(result, "result");
    } catch (error) {
      record.exception = describer.describe(error, "exception");
      record.stack = this.stackOf(error);
    }
    describer.drains = false;
    record.arguments = describer.describe(argument, "input");
    return { ...record, aliasing: describer.aliases, ...this.#takeEffects(undo) };
  }

  settled(action) {
    return this.#clock.runUntil(boxedResult(action));
  }

  #takeEffects(undo) {
    if (process.exitCode) effects.calls.push(`process.exitCode = ${process.exitCode}`);
    process.exitCode = undefined;
    const taken = { output: {}, files: this.#files.take(undo) };
    for (const [channel, list] of Object.entries(effects)) taken[channel] = list.splice(0);
    // Both streams are files, so reading them back also hears native code and other programs.
    for (const [name, descriptor] of Object.entries({ stdout: 1, stderr: 2 })) {
      const bytes = Buffer.alloc(realFs.fstatSync(descriptor).size - this.#heard[name]);
      this.#heard[name] += realFs.readSync(descriptor, bytes, 0, bytes.length, this.#heard[name]);
      if (bytes.length) taken.output[name] = describe(String(bytes));
    }
    return taken;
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
  const { status, statusText } = value;
  const body = Buffer.from(await value.arrayBuffer());
  return Object.assign(new Response(), { status, statusText, headers: [...value.headers], body });
}

module.exports = { Recorder };
