// node validate_gltf.mjs VALIDATOR_FOLDER FILE...
// Prints, for each file, a line of JSON with the errors and warnings of Khronos' validator.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";

const [folder, ...files] = process.argv.slice(2);
const validator = createRequire(import.meta.url)(resolve(folder));
const WARNING = 1;

for (const file of files) {
  // The validator does not know the physics extensions, so to it every collision mesh is unused.
  const options = { maxIssues: 0, ignoredIssues: ["UNUSED_OBJECT"], writeTimestamp: false };
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)), options);
  const serious = issues.messages.filter((issue) => issue.severity <= WARNING);
  console.log(JSON.stringify(serious.map((issue) => `${issue.code} at ${issue.pointer}: ${issue.message}`)));
}
