// Makes chance the same for old and new code.
"use strict";

const crypto = require("node:crypto");
const fs = require("node:fs");
const { intercept } = require("./shared.cjs");

/** Gives a function like `Math.random` whose numbers depend only on the text `seed`. It counts through SHA-256. */
function seeded(seed) {
  let block;
  let drawn = 0;
  return () => {
    if (drawn % 5 === 0) block = crypto.createHash("sha256").update(`${seed} ${drawn}`).digest();
    return block.readUIntBE((drawn++ % 5) * 6, 6) / 2 ** 48;
  };
}

/** This is the `rng` that `generate` gets. Both ends of `int` can be drawn. */
function generator(seed) {
  const random = seeded(seed);
  const int = (low, high) => low + Math.floor(random() * (high - low + 1));
  return { random, int, choice: (list) => list[int(0, list.length - 1)] };
}

/** Replaces each source of chance, and gives the function that seeds them all. */
function takeOverChance() {
  let numbers, entropy;

  function fill(target, offset = 0, size = undefined) {
    const bytes = new Uint8Array(target.buffer ?? target, target.byteOffset, target.byteLength).subarray(offset);
    for (let index = 0; index < (size ?? bytes.length); index++) bytes[index] = entropy.int(0, 255);
    return target;
  }

  function uuid() {
    const hex = fill(Buffer.alloc(16)).toString("hex");
    return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
  }

  function temporaryFolder(prefix) {
    const folder = prefix + fill(Buffer.alloc(3)).toString("hex");
    fs.mkdirSync(folder, 0o700);
    return folder;
  }

  /** The function answers through a callback if its last argument is one. */
  function replace(owner, name, make) {
    intercept(owner, name, (_, args) => {
      if (typeof args.at(-1) !== "function") return make(...args);
      process.nextTick(args.at(-1), null, make(...args.slice(0, -1)));
    });
  }

  Math.random = () => numbers();
  replace(crypto, "randomBytes", (size) => fill(Buffer.alloc(size)));
  replace(crypto, "randomFill", fill);
  replace(crypto, "randomFillSync", fill);
  replace(crypto, "randomInt", (...ends) => entropy.int(ends.length > 1 ? ends[0] : 0, ends.at(-1) - 1));
  replace(crypto, "randomUUID", uuid);
  replace(crypto.webcrypto, "randomUUID", uuid);
  replace(crypto.webcrypto, "getRandomValues", fill);
  replace(fs, "mkdtemp", temporaryFolder);
  replace(fs, "mkdtempSync", temporaryFolder);
  replace(fs.promises, "mkdtemp", async (prefix) => temporaryFolder(prefix));
  return (seed) => {
    numbers = seeded(`random ${seed}`);
    entropy = generator(`entropy ${seed}`);
  };
}

module.exports = { generator, takeOverChance };
