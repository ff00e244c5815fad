// Freezes the clock. A timer takes no real time: when nothing else is left to do, the clock jumps to it.
"use strict";

const timers = require("node:timers");
const timerPromises = require("node:timers/promises");
const { promisify } = require("node:util");
const { effects, intercept } = require("./shared.cjs");

const START = Date.UTC(2024, 2, 15, 12, 30, 45);
const MOST_LATE_TIMERS = 100;
const PATIENCE = 1000; // milliseconds; an open handle, such as a watcher, keeps Node.js from ever being idle
const real = { setTimeout, clearTimeout, setImmediate, sleep: timerPromises.setTimeout };

class Clock {
  #elapsed = 0;
  #waiting = new Map(); // by id, in the order in which they were set
  #lastId = 0;

  /** It lasts as long as the process. */
  constructor() {
    const now = () => START + this.#elapsed;
    Date.now = now;
    globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
      construct: (kind, args, subclass) => Reflect.construct(kind, args.length ? args : [now()], subclass),
      apply: (kind) => String(new kind(now())),
    });
    freezeFormats(now);
    performance.now = () => this.#elapsed;
    Object.defineProperty(performance, "timeOrigin", { value: START });
    process.uptime = () => this.#elapsed / 1000;
    process.hrtime = ([seconds, nanoseconds] = [0, 0]) => {
      const passed = (this.#elapsed - seconds * 1000) * 1e6 - nanoseconds;
      return [Math.floor(passed / 1e9), passed % 1e9];
    };
    process.hrtime.bigint = () => BigInt(this.#elapsed) * 1_000_000n;
    for (const name of ["setTimeout", "setInterval"]) {
      globalThis[name] = timers[name] = (callback, delay = 0, ...args) => {
        effects.calls.push(`${name}(${delay})`);
        return this.#set(() => callback(...args), Math.max(1, Math.trunc(delay) || 1), name === "setInterval");
      };
    }
    for (const name of ["clearTimeout", "clearInterval"]) {
      globalThis[name] = timers[name] = (timer) => void this.#waiting.delete(Number(timer));
    }
    intercept(timerPromises, "setTimeout", (_, args) => sleep(...args));
    AbortSignal.timeout = signalAfter;
    setTimeout[promisify.custom] = timerPromises.setTimeout;
  }

  reset() {
    this.#elapsed = 0;
    this.#waiting.clear();
  }

  /** Runs timers until the promise settles, and then those that would keep a program alive. */
  async runUntil(promise) {
    let isDone = false;
    const done = Promise.allSettled([promise]).then(() => (isDone = true));
    await pendingWork();
    while (!isDone) {
      const isIdle = await idle(done);
      if (!isDone && !this.#runNext(() => true) && isIdle) throw new Error("its promise never settles");
      await pendingWork();
    }
    for (let count = 0; count < MOST_LATE_TIMERS; count++) {
      if (!this.#runNext((timer) => timer.keepsAlive && !timer.repeats)) break;
      await pendingWork();
    }
    return promise;
  }

  #set(callback, delay, repeats) {
    const id = ++this.#lastId;
    const timer = { id, callback, repeats, keepsAlive: true };
    timer.start = () => this.#waiting.set(id, Object.assign(timer, { due: this.#elapsed + delay }));
    timer.start();
    const chained = (action) => () => {
      action();
      return handle;
    };
    const handle = {
      ref: chained(() => (timer.keepsAlive = true)),
      unref: chained(() => (timer.keepsAlive = false)),
      refresh: chained(timer.start),
      close: chained(() => this.#waiting.delete(id)),
      hasRef: () => timer.keepsAlive,
      [Symbol.toPrimitive]: () => id,
    };
    return handle;
  }

  #runNext(isWanted) {
    const [timer] = [...this.#waiting.values()].filter(isWanted).sort((one, other) => one.due - other.due);
    if (!timer) return false;
    this.#elapsed = Math.max(this.#elapsed, timer.due);
    this.#waiting.delete(timer.id);
    if (timer.repeats) timer.start();
    real.setImmediate(timer.callback);
    return true;
  }
}

/** Given no date, a format asks the machine's clock, and not `Date`. */
function freezeFormats(now) {
  const { prototype } = Intl.DateTimeFormat;
  const { get } = Object.getOwnPropertyDescriptor(prototype, "format");
  Object.defineProperty(prototype, "format", {
    get() {
      return (date = now()) => get.call(this)(date);
    },
  });
  const { formatToParts } = prototype;
  intercept(prototype, "formatToParts", (_, [date = now()], format) => formatToParts.call(format, date));
}

function sleep(delay, value, { signal } = {}) {
  return new Promise((wake) => {
    const timer = setTimeout(wake, delay, value);
    function abort() {
      clearTimeout(timer);
      wake(real.sleep(0, value, { signal })); // it fails at once, with Node's own error
    }
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
  });
}

function signalAfter(delay) {
  const controller = new AbortController();
  const reason = new DOMException("The operation was aborted due to timeout", "TimeoutError");
  setTimeout(() => controller.abort(reason), delay).unref();
  return controller.signal;
}

/** Waits for promises and for work on files, so that what an input started is not blamed on the next. */
async function pendingWork() {
  do {
    await new Promise((resume) => real.setImmediate(resume));
  } while (process.getActiveResourcesInfo().some((kind) => /Req|Immediate/.test(kind)));
}

/** True once Node.js has nothing left to wait for. False if `done` comes first, or if that takes too long. */
async function idle(done) {
  let onIdle, patience;
  const isIdle = await new Promise((answer) => {
    onIdle = () => answer(true);
    process.once("beforeExit", onIdle);
    patience = real.setTimeout(answer, PATIENCE, false).unref();
    done.then(() => answer(false));
  });
  process.off("beforeExit", onIdle);
  real.clearTimeout(patience);
  return isIdle;
}

module.exports = { Clock };
