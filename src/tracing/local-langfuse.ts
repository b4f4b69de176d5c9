import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { createRequire } from "node:module";
import { writeFileAtomically } from "../atomic-write.ts";
import { getLangfuseEnvPath, readEnvFile } from "../config/env-files.ts";
import { DossierError } from "../errors.ts";
import { LOCAL_LANGFUSE_URL } from "./settings.ts";

export interface LocalLangfuse {
  url: string;
  user: string;
  /** The path of the file with the user password, the API keys and the database secrets. */
  secretsFile: string;
}

const SECRET_NAMES = [
  "NEXTAUTH_SECRET",
  "SALT",
  "ENCRYPTION_KEY",
  "POSTGRES_PASSWORD",
  "CLICKHOUSE_PASSWORD",
  "REDIS_PASSWORD",
  "MINIO_PASSWORD",
  "USER_PASSWORD",
];
const generateSecret = (): string => randomBytes(32).toString("hex");

function generateSecretsFile(): string {
  const lines = [
    `LANGFUSE_BASE_URL=${LOCAL_LANGFUSE_URL}`,
    `LANGFUSE_PUBLIC_KEY=pk-lf-${generateSecret().slice(32)}`,
    `LANGFUSE_SECRET_KEY=sk-lf-${generateSecret().slice(32)}`,
    ...SECRET_NAMES.map((name) => `DOSSIER_LANGFUSE_${name}=${generateSecret()}`),
  ];
  return `${lines.join("\n")}\n`;
}

/** Tracing is enabled while `langfuse.env` exists. "down" renames the file, since the volumes still need its secrets. */
export async function controlLocalLangfuse(home: string, action: "up" | "down"): Promise<LocalLangfuse> {
  const [activePath, stoppedPath] = [getLangfuseEnvPath(home), `${getLangfuseEnvPath(home)}.stopped`];
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const currentPath = existsSync(activePath) ? activePath : stoppedPath;
  if (!existsSync(currentPath)) writeFileAtomically(currentPath, generateSecretsFile(), 0o600);
  const composeFile = createRequire(import.meta.url).resolve("#compose-file");
  const docker = spawn(
    "docker",
    [
      "compose",
      "-f",
      composeFile,
      ...(action === "up" ? ["up", "--detach", "--wait", "--wait-timeout", "600"] : ["down"]),
    ],
    {
      // Unlike --env-file, this overrides shell variables of the same name.
      env: { ...process.env, ...readEnvFile(currentPath) },
      stdio: ["ignore", 2, 2],
    },
  );
  const [exitCode] = await once(docker, "close").catch(() => [-1]);
  if (action === "down" || exitCode === 0) renameSync(currentPath, action === "up" ? activePath : stoppedPath);
  if (exitCode !== 0)
    throw new DossierError(
      "config",
      `\`docker compose ${action}\` failed.`,
      "Install Docker with its compose plugin and start it.",
    );
  return { url: LOCAL_LANGFUSE_URL, user: "dossier@example.com", secretsFile: activePath };
}
