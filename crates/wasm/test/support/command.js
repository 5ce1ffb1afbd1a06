// The native `substep` command.

import { execFileSync } from "node:child_process";
import { REPOSITORY } from "./data.js";

/** Builds it as the Rust tests do, so that their work is reused. Returns its path. */
export function buildCommand() {
  const flags = ["build", "--quiet", "--workspace", "--all-targets", "--message-format=json"];
  const options = { cwd: REPOSITORY, encoding: "utf8", maxBuffer: Infinity };
  const built = execFileSync("cargo", flags, options).trim().split("\n").map(JSON.parse);
  return built.find((it) => it.target?.name === "substep" && !it.profile?.test).executable;
}
