// Finds and starts the `vez` program.
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const HOW_TO_GET_IT =
  "Install a package that includes it (scripts/package makes one), put vez on the PATH " +
  "(cargo install --locked --path crates/vez), or give its path in the option `binary`.";

/** Starts `binary` if it is given, else the program in this package, else the `vez` on the PATH. */
export async function startBinary(binary: string | undefined, args: string[], env = process.env): Promise<ChildProcessWithoutNullStreams> {
  const path = binary ?? bundled() ?? "vez";
  const child = spawn(path, args, { env });
  try {
    await once(child, "spawn");
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    throw Object.assign(new Error(`cannot start ${path} (${code}). ${HOW_TO_GET_IT}`, { cause }), { code });
  }
  return child;
}

function bundled(): string | undefined {
  // A bundler that makes CommonJS leaves no address.
  if (!import.meta.url) return undefined;
  const path = fileURLToPath(new URL("../bin/vez", import.meta.url));
  return existsSync(path) ? path : undefined;
}
