// Carries an input from one process to another.
"use strict";

const { isDeepStrictEqual } = require("node:util");
const v8 = require("node:v8");
const { describe } = require("./describe.cjs");

/** It is empty for a value that would not arrive whole, such as a function or an object of the project. */
function packed(value) {
  try {
    const bytes = v8.serialize(value);
    return isDeepStrictEqual(describe(v8.deserialize(bytes)), describe(value)) ? bytes.toString("hex") : "";
  } catch {
    return "";
  }
}

function unpacked(data) {
  return v8.deserialize(Buffer.from(data, "hex"));
}

/** The captured functions call this. It is put on `process`, since Jest gives each test file globals of its own. */
function noteCalls(note) {
  let calls = 0;
  process.theseusCall = (name, args) => {
    const data = packed([[...args], {}]); // as in Python, where the second part has the keywords
    if (data) note("call", [name, data]);
    else note("lost", ++calls);
  };
}

module.exports = { noteCalls, packed, unpacked };
