// Writes build/schema.d.ts from the server's OpenAPI schema. It needs the `agl` command.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";

import openapiTypes, { astToString } from "openapi-typescript";

const agl = ["../../.venv/bin/agl", "../../.venv/Scripts/agl.exe"].find(existsSync) ?? "agl";
const schema = execFileSync(agl, ["spectacular", "--format", "openapi-json"], { maxBuffer: 1e8 });
mkdirSync("build", { recursive: true });
// A request may leave out a field that has a default.
writeFileSync("build/schema.d.ts", astToString(await openapiTypes(JSON.parse(schema), { defaultNonNullable: false })));
