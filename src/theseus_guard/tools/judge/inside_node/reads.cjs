// Notes which tests read a file as text. It cannot see reads by other programs, or an import that asks for `?raw` text.
"use strict";

const { executionAsyncResource } = require("node:async_hooks");
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");
const { beforeFileCall, intercept, ownPath, pathText, realPath } = require("./shared.cjs");

// They read source to run it, to measure it or to show where something went wrong.
const MACHINERY = new RegExp(
  "^node:(assert|internal/(modules|source_map|assert|errors))|node_modules[\\\\/]" +
    "(@?jest|babel-jest|ts-jest|@?vite|tsx|ts-node|jiti|@swc|@babel|pirates|(@cspotcode.)?source-map-support|nyc|c8)",
);
const TEST_FILE = /[._-](test|spec)\.\w+$|(^|\/)(test-[^/]*|test\.\w+)$/;
const EXPECT_STATE = Symbol.for("$$jest-matchers-object");

let sandbox; // Jest runs each test file in a context of its own

function trace(tree, paths, note) {
  const traced = new Map(paths.map((file) => [realPath(path.join(tree, file)), file]));
  const names = new Set(paths.map((file) => path.basename(file)));

  function seen(given) {
    const file = names.has(path.basename(pathText(given))) && traced.get(realPath(pathText(given)));
    if (!file) return;
    const scripts = scriptsOnStack();
    // Jest reads every file to make its index, whether or not a test loads it.
    if (!scripts.some((script) => script.includes("jest-haste-map"))) note("opened", file);
    const callers = ownCallers(scripts, tree);
    if (!callers.length || paths.includes(callers[0])) return;
    const running = runningTest();
    // A helper reads on behalf of a test file.
    const reader = callers.find((each) => TEST_FILE.test(each)) || ownPath(running.file, tree) || callers.at(-1);
    note("read", { path: file, reader, test: running.name ?? "" });
  }

  for (const name of ["readFile", "open"]) beforeFileCall(name, ([file]) => seen(file));
  intercept(fs, "createReadStream", (proceed, [file]) => {
    seen(file);
    return proceed();
  });
  intercept(vm, "createContext", (proceed) => {
    sandbox = proceed();
    return sandbox;
  });
}

/** The files of the project on the stack, the innermost first. There are none if the read only serves a loader. */
function ownCallers(scripts, tree) {
  const callers = [];
  for (const script of scripts) {
    if (ownPath(script, tree)) callers.push(ownPath(script, tree));
    else if (!callers.length && MACHINERY.test(script)) return [];
  }
  return callers;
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
  const state = ofVitest ?? sandbox?.[EXPECT_STATE]?.state;
  if (state) return { file: state.testPath, name: state.currentTestName };
  // `node --test` starts a process for each file. Its test is known only until the first `await`.
  const resource = executionAsyncResource();
  return { file: process.argv[1], name: resource?.constructor?.name === "Test" ? resource.name : "" };
}

module.exports = { trace };
