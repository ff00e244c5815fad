// What the guard, the recorder and the tracer of reads all need.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

// The guard and the user's tests replace the functions of `fs`. These stay as they were.
const realFs = { ...fs };
// What the hooks have heard since the recorder last took it.
const effects = { logs: [], calls: [], network: [], refused: [] };

/** Gives the function with which this process tells Theseus what it saw. Each note is written once, and at once. */
function notesIn(folder) {
  const written = new Set();
  return (kind, note) => {
    const line = JSON.stringify(note) + "\n";
    if (written.has(kind + line)) return;
    written.add(kind + line);
    const descriptor = realFs.openSync(path.join(folder, `${kind}.${process.pid}`), "a");
    realFs.writeSync(descriptor, line);
    realFs.closeSync(descriptor);
  };
}

/** Has `handler(proceed, args, self)` called in place of a method, which keeps its name and its properties. */
function intercept(owner, name, handler) {
  if (typeof owner[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (real, self, args) => handler(() => Reflect.apply(real, self, args), args, self),
  });
}

function before(owner, name, check) {
  intercept(owner, name, (proceed, args) => {
    check(args);
    return proceed();
  });
}

/** Calls `check(args)` before each of the three forms of a function of `fs`. Each fails in its own way if it throws. */
function beforeFileCall(name, check) {
  before(fs, `${name}Sync`, check);
  intercept(fs.promises, name, async (proceed, args) => {
    check(args);
    return proceed();
  });
  intercept(fs, name, (proceed, args) => {
    try {
      check(args);
    } catch (error) {
      return process.nextTick(args.at(-1), error);
    }
    return proceed();
  });
}

/** The text of a path in any form that `fs` takes. It is empty for a file that is open already. */
function pathText(file) {
  if (file instanceof Uint8Array) return Buffer.from(file).toString();
  if (typeof file === "string") return file;
  return file?.protocol === "file:" ? fileURLToPath(file.href) : "";
}

/** Where a path leads, even if nothing is there yet. Unlike `path.resolve`, it follows a link before a `..`. */
function realPath(file, followsLink = true) {
  const absolute = path.isAbsolute(file) ? file : process.cwd() + path.sep + file;
  const parent = path.dirname(absolute);
  if (parent === absolute) return absolute;
  const located = path.join(realPath(parent), path.basename(absolute));
  if (!(followsLink || absolute.endsWith(path.sep)) || !statOf(located)?.isSymbolicLink()) return located;
  const target = realFs.readlinkSync(located);
  return realPath(path.isAbsolute(target) ? target : path.dirname(located) + path.sep + target);
}

function statOf(file) {
  try {
    return realFs.lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function isWithin(file, folder) {
  return (file + path.sep).startsWith(path.join(folder, path.sep));
}

module.exports = { before, beforeFileCall, effects, intercept, isWithin, notesIn, pathText, realFs, realPath, statOf };
