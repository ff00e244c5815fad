// Every Node.js that runs in an export calls this first, in each of its threads.
//
// This folder is copied beside each export. It needs nothing but Node.js 20.
"use strict";

const { syncBuiltinESMExports } = require("node:module");
const { guardFiles, guardPrograms } = require("./guard.cjs");
const network = require("./network.cjs");
const { notesIn } = require("./shared.cjs");

/**
 * A probe gives `reads`, the files to trace. A replay gives `capture` while the user's tests run, and then `allowed`,
 * the paths and programs that its code may use.
 */
module.exports = function start({ tree, notes, reads, capture, allowed }) {
  const note = notesIn(notes);
  note("started", true);
  if (reads) {
    require("./reads.cjs").trace(tree, reads, note);
    network.watch((address) => note("network", address));
  }
  if (capture) require("./inputs.cjs").noteCalls(note);
  if (allowed) {
    network.block();
    guardFiles(allowed.paths);
    guardPrograms(allowed.programs);
  }
  syncBuiltinESMExports();
};
