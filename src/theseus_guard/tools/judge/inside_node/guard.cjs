// Refuses what could harm the machine: changes to files outside the run's own folders, programs and signals.
//
// It sees what goes through Node's own modules, but not what a native addon or `node:sqlite` does by itself. Node's
// permission model is no substitute: it follows links out of a folder, and TypeScript loaders need it switched off.
"use strict";

const childProcess = require("node:child_process");
const { EventEmitter } = require("node:events");
const { constants } = require("node:fs");
const { devNull } = require("node:os");
const path = require("node:path");
const { before, beforeFileCall, effects, isWithin, pathText, realPath, statOf } = require("./shared.cjs");

// What functions of `fs` do to the paths that are their first arguments.
const CHANGES = [
  { verbs: ["write"], names: ["writeFile", "appendFile", "truncate"] },
  { verbs: [null, "write"], names: ["copyFile", "cp"] },
  { verbs: ["create"], names: ["mkdtemp", "mkdtempDisposable"] },
  { verbs: [null, "create"], names: ["symlink"] },
  { verbs: ["link", "create"], names: ["link"] }, // a hard link would let a later write reach the file that it shares
  { verbs: ["move", "create"], names: ["rename"] },
  { verbs: ["delete"], names: ["rm", "rmdir", "unlink"] },
  { verbs: ["change"], names: ["chmod", "chown", "utimes", "lchmod", "lchown", "lutimes"] },
];
const ON_THE_LINK_ITSELF = ["create", "move", "delete"];
const WRITING = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC | constants.O_APPEND;
const STREAMS = [devNull, "/dev/stdout", "/dev/stderr"];
const SHELL = process.platform === "win32" ? "cmd" : "sh";
// The loader tsx compiles TypeScript with this program.
const COMPILER = /node_modules[\\/]@?esbuild[\\/]/;

// It announces "path" before a file is changed, and "program" before one is started.
const allowedEvents = new EventEmitter();

function refuse(action) {
  effects.refused.push(action);
  throw Object.assign(new Error(`theseus replay refuses to ${action}`), { code: "EACCES" });
}

function guardFiles(writable) {
  function check(verb, given) {
    const file = pathText(given);
    if (!verb || !file || (verb === "write" && STREAMS.includes(file))) return;
    const real = realPath(file, !ON_THE_LINK_ITSELF.includes(verb));
    if (!writable.some((allowed) => isWithin(real, allowed))) refuse(`${verb} ${real}`);
    allowedEvents.emit("path", real);
  }

  function checkOpen(file, flags) {
    const writes = typeof flags === "number" ? flags & WRITING : typeof flags === "string" && /[wa+]/.test(flags);
    if (writes) check("write", file);
  }

  for (const { verbs, names } of CHANGES) {
    for (const name of names) beforeFileCall(name, (args) => verbs.forEach((verb, index) => check(verb, args[index])));
  }
  beforeFileCall("open", ([file, flags]) => checkOpen(file, flags));
  beforeFileCall("readFile", ([file, options]) => checkOpen(file, options?.flag));
  beforeFileCall("mkdir", ([folder]) => statOf(pathText(folder)) || check("create", folder));
}

function guardPrograms(programs) {
  function check(program, shell) {
    if (COMPILER.test(program) && !shell) return;
    const started = shell === true ? SHELL : shell || program;
    const name = path.basename(String(started), ".exe");
    if (!programs.includes(name)) refuse(`run ${name}`);
    allowedEvents.emit("program");
  }

  const shellOf = (args) => args.find((argument) => argument?.shell)?.shell;
  before(childProcess.ChildProcess.prototype, "spawn", ([options]) => check(options.file));
  before(childProcess, "spawnSync", (args) => check(args[0], shellOf(args)));
  before(childProcess, "execFileSync", (args) => check(args[0], shellOf(args)));
  before(childProcess, "execSync", (args) => check(args[0], shellOf(args) ?? true));
  before(process, "execve", ([program]) => check(program));
  // Signal 0 only asks whether a process lives. A child can still be ended through its own `kill`.
  before(process, "kill", ([id, signal]) => signal === 0 || id === process.pid || refuse("signal another process"));
}

module.exports = { allowedEvents, guardFiles, guardPrograms };
