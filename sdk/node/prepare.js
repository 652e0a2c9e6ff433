// @ts-check
// Builds the package. `npm install FOLDER` only links a folder and runs this, so it also installs what is missing.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

/** @type {import("node:child_process").ExecSyncOptions} */
const options = { stdio: ["ignore", process.stderr, process.stderr] };

if (!existsSync("node_modules/typescript")) {
  // npm hands its settings down, so these flags undo the ones that would install elsewhere or not at all.
  execSync("npm ci --prefix=. --global=false --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund", options);
}
execSync("tsc", options);
