// Sees, or blocks, each use of the network through Node's own modules. It cannot see a native addon.
"use strict";

const dgram = require("node:dgram");
const dns = require("node:dns");
const net = require("node:net");
const { before, effects, intercept } = require("./shared.cjs");

/** `net.connect` hands its arguments on in one array. */
function addressOf(args) {
  const [first, second] = args.flat();
  if (typeof first === "object") return first.path || `${first.host ?? "localhost"}:${first.port}`;
  return Number.isNaN(Number(first)) ? String(first) : `${typeof second === "string" ? second : "localhost"}:${first}`;
}

function watch(seen) {
  before(net.Socket.prototype, "connect", (args) => {
    // Test runners and loaders talk to their own processes through pipes, which have no port.
    if (/:\d+$/.test(addressOf(args))) seen(addressOf(args));
  });
}

function refusal(address) {
  effects.network.push(address);
  return Object.assign(new Error(`theseus replay blocks the network: ${address}`), { code: "ECONNREFUSED" });
}

function block() {
  intercept(net.Socket.prototype, "connect", (_, args, socket) => {
    socket.connecting = true;
    setImmediate((error) => socket.destroy(error), refusal(addressOf(args)));
    return socket;
  });
  intercept(net.Server.prototype, "listen", (_, args, server) => {
    setImmediate((error) => server.emit("error", error), refusal("listen"));
    return server;
  });
  // A datagram socket binds itself before it sends or connects.
  intercept(dgram.Socket.prototype, "bind", () => {
    throw refusal("datagram");
  });
  intercept(globalThis, "fetch", async (proceed, [resource, options]) => {
    const address = String(resource?.url ?? resource);
    if (/^(data|blob):/.test(address)) return proceed();
    throw new TypeError("fetch failed", {
      cause: refusal(`${options?.method ?? resource.method ?? "GET"} ${address}`),
    });
  });
  blockLookups([dns, dns.Resolver.prototype], (args) => process.nextTick(args.at(-1), refusal(String(args[0]))));
  blockLookups([dns.promises, dns.promises.Resolver.prototype], (args) => Promise.reject(refusal(String(args[0]))));
}

function blockLookups(owners, refuse) {
  const names = Object.keys(dns).filter((name) => /^(lookup|resolve|reverse)/.test(name));
  for (const owner of owners) {
    for (const name of names) intercept(owner, name, (_, args) => refuse(args));
  }
}

module.exports = { block, watch };
