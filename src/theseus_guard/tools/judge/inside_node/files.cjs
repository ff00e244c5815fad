// Finds the files that an input wrote or removed, and undoes that for the next input.
"use strict";

const path = require("node:path");
const { isDeepStrictEqual } = require("node:util");
const { describe } = require("./describe.cjs");
const { allowedEvents } = require("./guard.cjs");
const { isWithin, realFs, realPath, statOf } = require("./shared.cjs");

class FileWatch {
  #folders;
  #roots = []; // everything below each of these is in #before
  #before = new Map();

  /** Only changes within these folders are undone. */
  constructor(folders) {
    this.#folders = folders;
    allowedEvents.on("path", (file) => this.#remember(file));
    // What another program does cannot be seen as it happens.
    allowedEvents.on("program", () => folders.forEach((folder) => this.#remember(folder)));
  }

  /** Gives what is now at each path that changed since the last call. A file that came and went is no change. */
  take(undo) {
    const [roots, before] = [this.#roots, this.#before];
    const after = new Map(roots.flatMap(statesBelow));
    const changes = {};
    for (const file of [...new Set([...before.keys(), ...after.keys()])].sort()) {
      const isOwn = this.#folders.some((folder) => isWithin(file, folder));
      const isSame = isDeepStrictEqual(before.get(file), after.get(file));
      // Outside the run's own folders nothing is undone, so the new code finds there what the old code wrote.
      if (isSame && (isOwn || !roots.includes(file))) continue;
      changes[file] = after.has(file) ? describe(after.get(file)) : "<absent>";
      if (isOwn && undo) restore(file, before.get(file), after.get(file));
    }
    [this.#roots, this.#before] = [[], new Map()];
    return changes;
  }

  #remember(file) {
    while (!statOf(path.dirname(file))) file = path.dirname(file);
    const isKnown = (each) => this.#roots.some((root) => isWithin(each, root));
    if (isKnown(file)) return;
    for (const [each, state] of statesBelow(file)) {
      if (!isKnown(each)) this.#before.set(each, state);
    }
    this.#roots.push(file);
  }
}

function statesBelow(file) {
  const stat = statOf(file);
  if (!stat) return [];
  const mode = (stat.mode & 0o7777).toString(8);
  try {
    if (stat.isSymbolicLink()) return [[file, { link: realFs.readlinkSync(file) }]];
    if (stat.isFile()) return [[file, { content: realFs.readFileSync(file), mode }]];
    const inside = realFs.readdirSync(file).flatMap((name) => statesBelow(path.join(file, name)));
    return [[file, { folder: true, mode }], ...inside];
  } catch {
    return [[file, { mode }]]; // its mode forbids reading
  }
}

/** A folder comes before what is in it, so it is there when that is put back. */
function restore(file, before, now) {
  try {
    // A link may have been put back above it, such as one to a package of the working tree.
    if (realPath(file, false) !== file) return;
    if (now?.mode && statOf(file)) realFs.chmodSync(file, 0o700);
    if (!(before?.folder && now?.folder)) realFs.rmSync(file, { recursive: true, force: true });
    if (before?.link) realFs.symlinkSync(before.link, file);
    if (before?.content) realFs.writeFileSync(file, before.content);
    if (before?.folder) realFs.mkdirSync(file, { recursive: true });
    if (before?.mode) realFs.chmodSync(file, before.mode);
  } catch {
    // What cannot be put back stays, on both sides alike.
  }
}

module.exports = { FileWatch };
