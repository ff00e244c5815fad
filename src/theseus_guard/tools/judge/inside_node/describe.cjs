// Turns any value into the JSON that `inside/describe.py` defines, so that one comparison serves both languages.
//
// A leaf is text. A branch is `[type, [[step, child], ...]]`. Keys keep their order, since JSON and loops show it.
"use strict";

const { isUtf8 } = require("node:buffer");
const { inspect, types } = require("node:util");

const CUT_SHORT = "<not compared any further>";
const MAX_DEPTH = 100;
const MAX_YIELDS = 10_000;
// What these hold cannot be read, or not at once.
const UNREADABLE = ["Promise", "WeakMap", "WeakSet", "ReadableStream", "Blob", "File"];
const PLAIN = new Map([
  ["Array", "[]"],
  ["Object", "{}"],
]);

/** It also finds the objects that can be reached by two paths. */
class Describer {
  aliases = [];
  drains = false; // reading an iterator uses it up, so only a result may be read
  #firstSeen = new Map();
  #open = [];
  #callsGetters;

  constructor(callsGetters = true) {
    this.#callsGetters = callsGetters;
  }

  describe(value, path = "") {
    if (value instanceof Described) return value.node;
    if (this.#open.includes(value)) return `<cycle, ${this.#open.length - this.#open.indexOf(value)} up>`;
    if (this.#open.length > MAX_DEPTH) return CUT_SHORT;
    this.#open.push(value);
    try {
      return leaf(value) ?? this.#branch(value, path);
    } catch (error) {
      return `<an object that throws ${error?.name}> ${CUT_SHORT}`;
    } finally {
      this.#open.pop();
    }
  }

  #branch(value, path) {
    if (!this.#firstSeen.has(value)) this.#firstSeen.set(value, path);
    else if (!Object.isFrozen(value)) this.aliases.push(`${path} is ${this.#firstSeen.get(value)}`);
    const kind = kindOf(value);
    const children = [...this.#contents(value), ...properties(value, kind)];
    if (this.#callsGetters && !["[]", "{}", "Map", "Set", "iterator"].includes(kind)) children.push(...computed(value));
    return [kind, children.map(([step, child]) => [step, this.describe(child, path + step)])];
  }

  #contents(value) {
    if (Array.isArray(value)) return Object.keys(value).length === value.length ? [] : [[".length", value.length]];
    if (types.isMap(value)) return [...value].map(([key, child]) => [`[${keyText(key)}]`, child]);
    if (value instanceof Error) return ofError(value);
    if (isIterator(value)) return this.drains ? numbered(drained(value)) : [];
    return Symbol.iterator in value ? numbered(drained(value)) : [];
  }
}

class Described {
  constructor(node) {
    this.node = node;
  }
}

function describe(value) {
  return new Describer().describe(value);
}

function leaf(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return /^class\b/.test(String(value)) ? `<class ${value.name}>` : "<function>";
  if (typeof value !== "object" || value === null) return inspect(value);
  if (types.isDate(value)) return `Date(${value.toJSON()})`;
  if (types.isRegExp(value)) return String(value);
  if (types.isBoxedPrimitive(value)) return `${kindOf(value)}(${leaf(value.valueOf())})`;
  if (UNREADABLE.includes(value[Symbol.toStringTag])) return `${kindOf(value)} ${CUT_SHORT}`;
  if (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value)) {
    const bytes = Buffer.from(value.buffer ?? value, value.byteOffset, value.byteLength);
    const isText = Buffer.isBuffer(value) && isUtf8(bytes);
    return `${kindOf(value)}(${isText ? leaf(String(bytes)) : bytes.toString("hex")})`;
  }
  return undefined;
}

function kindOf(value) {
  const prototype = Object.getPrototypeOf(value);
  if (prototype === null) return "object without a prototype";
  if (isIterator(value)) return "iterator";
  // By name, since each context of `vm` has its own `Array` and `Object`.
  const name = Object.hasOwn(prototype, "constructor") ? prototype.constructor.name : "";
  return PLAIN.get(name) ?? (name || "nameless class");
}

function isIterator(value) {
  return typeof value.next === "function" && Symbol.iterator in value;
}

function keyText(key) {
  return leaf(key) ?? JSON.stringify(describe(key));
}

function properties(value, kind) {
  // Node.js keeps the insides of its own classes under symbols.
  const keys = kind === "{}" ? Reflect.ownKeys(value) : Object.keys(value);
  const step = (key) => (kind === "{}" ? `[${keyText(key)}]` : /^\d+$/.test(key) ? `[${key}]` : `.${key}`);
  const isShown = (key) =>
    ({}).propertyIsEnumerable.call(value, key) && !(value instanceof Error && key in ERROR_FIELDS);
  return keys.filter(isShown).map((key) => [step(key), value[key]]);
}

/** An instance shows its #private fields only through its getters and `toJSON`. A getter may lead on without end. */
function computed(value) {
  const readers = [];
  for (const prototype of prototypesOf(value)) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (get) readers.push([`.${name}`, get]);
    }
  }
  if (typeof value.toJSON === "function") readers.push([".toJSON()", value.toJSON]);
  if (!readers.length && /\bthis\.#\w/.test(String(value.constructor))) return [[".#", new Described(CUT_SHORT)]];
  readers.sort(([one], [other]) => (one < other ? -1 : 1));
  return readers.map(([step, read]) => [step, new Described(new Describer(false).describe(resultOf(read, value)))]);
}

function resultOf(method, value) {
  try {
    return method.call(value);
  } catch (error) {
    return error;
  }
}

function prototypesOf(value) {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || prototype === Object.prototype ? [] : [prototype, ...prototypesOf(prototype)];
}

const ERROR_FIELDS = { __proto__: null, name: true, message: true, cause: true, errors: true, stack: true };

function ofError(error) {
  const children = [[".message", error instanceof TypeError ? withoutLocalNames(error.message) : error.message]];
  if (error.name !== kindOf(error)) children.push([".name", error.name]);
  for (const name of ["cause", "errors"]) {
    if (error[name] !== undefined) children.push([`.${name}`, error[name]]);
  }
  // They say which `instanceof` tests catch it.
  const bases = prototypesOf(error)
    .slice(1, -1)
    .map((prototype) => prototype.constructor.name);
  return bases.length ? [...children, [".extends", bases]] : children;
}

/** V8 quotes the source in some messages, and so renaming a variable would change them. */
function withoutLocalNames(message) {
  return String(message)
    .replace(/^([\w$]+|\(.+\))([.[(?]\S*)?(?= is not (a function|a constructor|(async )?iterable))/, "…")
    .replace(/^(Cannot destructure .*?)'[^']*'( as it is)/, "$1…$2");
}

function numbered(values) {
  return values.map((value, index) => [`[${index}]`, value]);
}

function drained(iterable) {
  const values = [];
  try {
    for (const value of iterable) {
      if (values.push(value) === MAX_YIELDS) return [...values, new Described(CUT_SHORT)];
    }
  } catch (error) {
    values.push(error);
  }
  return values;
}

module.exports = { Describer, describe };
