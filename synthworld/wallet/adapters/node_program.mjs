// What the adapters for Node share: finding a library in the working folder, and the JSON lines.

import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const load = createRequire(join(process.cwd(), "index.js"));

// The name is as in IANA's registry, where "sha-256-32" keeps 32 bits.
export function hasher(data, name) {
  const [, algorithm, bits] = /^(.*?)(?:(?<=-256)-(\d+))?$/.exec(name);
  const digest = createHash(algorithm.replace("sha-", "sha")).update(data).digest();
  return bits ? digest.subarray(0, bits / 8) : digest;
}

// `answer` gets each question's line, and the first line of all.
export async function serve(library, answer) {
  if (process.argv.includes("--version")) {
    const files = load.resolve.paths(library).map((each) => join(each, library, "package.json"));
    console.log(JSON.parse(readFileSync(files.find(existsSync))).version);
    return;
  }
  let start;
  for await (const text of createInterface({ input: process.stdin })) {
    const line = JSON.parse(text);
    if (start) console.log(JSON.stringify({ id: line.id, ...(await answer(line, start)) }));
    start ??= line;
  }
}
