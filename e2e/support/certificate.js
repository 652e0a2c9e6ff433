// A certificate that signs itself.
import assert from "node:assert/strict";
import { join } from "node:path";
import { tempFolder } from "./lifetime.js";
import { Program, opensslPath } from "./programs.js";

/** Gives the paths of a `key` and a `certificate` for `name` and `address`. */
export async function makeCertificate(t, name = "localhost", address = "127.0.0.1") {
  const folder = await tempFolder(t);
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const openssl = new Program(t, opensslPath(), [
    ..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test".split(" "),
    // OpenSSL would mark it as an authority's, which rustls does not take from a server.
    ...["-addext", "basicConstraints=critical,CA:FALSE", "-addext", `subjectAltName=IP:${address},DNS:${name}`],
    ...["-keyout", key, "-out", certificate],
  ]);
  assert.equal(await openssl.finished(), 0, openssl.stderr);
  return { key, certificate };
}
