// Loaded into OpenClaw's own process, where it gives standard input to the --prompt option.
// The text never enters process.argv, so no respawned child and no process title can show it.
import childProcess from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import { createRequire, syncBuiltinESMExports } from "node:module";

function optionParser() {
  try {
    return createRequire(realpathSync(process.argv[1]))("commander").Command.prototype;
  } catch {
    // Some other program, such as a version manager's shim.
    return undefined;
  }
}

const parser = process.argv.includes("infer") && optionParser();
if (parser) {
  const { setOptionValueWithSource } = parser;
  let text;
  parser.setOptionValueWithSource = function (key, value, source) {
    const given = key === "prompt" && source === "cli" ? (text ??= readFileSync(0, "utf8")) : value;
    return setOptionValueWithSource.call(this, key, given, source);
  };

  // OpenClaw restarts itself in a process group of its own, which cancelling would not reach.
  const { spawn } = childProcess;
  childProcess.spawn = (...given) =>
    spawn(...given.map((each) => (each?.detached ? { ...each, detached: false } : each)));
  syncBuiltinESMExports();
}
