// Notes who opens a file. It cannot see reads by other programs, or an import that asks for `?raw` text.
"use strict";

const { executionAsyncResource } = require("node:async_hooks");
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");
const { before, beforeFileCall, intercept, pathText, realPath } = require("./shared.cjs");

let sandbox; // Jest runs each test file in a context of its own

function trace(tree, paths, note) {
  const traced = new Map(paths.map((file) => [realPath(path.join(tree, file)), file]));
  const names = new Set(paths.map((file) => path.basename(file)));

  function seen([given]) {
    const file = names.has(path.basename(pathText(given))) && traced.get(realPath(pathText(given)));
    if (file) note("opened", { path: file, stack: scriptsOnStack(), ...runningTest() });
  }

  beforeFileCall("readFile", seen);
  beforeFileCall("open", seen);
  before(fs, "createReadStream", seen);
  intercept(vm, "createContext", (proceed) => (sandbox = proceed()));
}

function scriptsOnStack() {
  const usual = { prepareStackTrace: Error.prepareStackTrace, stackTraceLimit: Error.stackTraceLimit };
  Object.assign(Error, { prepareStackTrace: (_, frames) => frames, stackTraceLimit: 100 });
  const frames = new Error().stack;
  Object.assign(Error, usual);
  return frames.map((frame) => frame.getFileName() ?? "");
}

function runningTest() {
  const ofVitest = globalThis[Symbol.for("expect-global")]?.getState();
  const state = ofVitest ?? sandbox?.[Symbol.for("$$jest-matchers-object")]?.state;
  if (state) return { running: state.testPath ?? "", test: state.currentTestName ?? "" };
  // `node --test` starts a process for each file. Its test is known only until the first `await`.
  const resource = executionAsyncResource();
  return { running: process.argv[1] ?? "", test: resource?.constructor?.name === "Test" ? resource.name : "" };
}

module.exports = { trace };
