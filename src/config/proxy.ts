import { DossierError } from "../errors.ts";
import { type Environment, getSetting } from "./environment.ts";

/** Options for undici's EnvHttpProxyAgent. Unset values are "", because `undefined` makes it read `process.env`. */
export interface ProxySettings {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
}

/** A proxy would resolve these to its own loopback interface. */
const LOOPBACK_HOSTS = "localhost,127.0.0.1,::1";

/** The lowercase name takes precedence, as in curl and undici. */
const readVariable = (env: Environment, name: string): string =>
  getSetting(env, name.toLowerCase()) ?? getSetting(env, name) ?? "";

function readProxyUrl(env: Environment, name: string): string {
  const value = readVariable(env, name);
  const url = !value || value.includes("://") ? value : `http://${value}`;
  if (!url || /^(https?|socks5?):$/.test(URL.parse(url)?.protocol ?? "")) return url;
  // The message omits the value, which may contain a password.
  throw new DossierError(
    "config",
    `${name} is not a valid http:, https: or socks5: URL.`,
    "Use the form http://proxy.example:3128.",
  );
}

export const readProxySettings = (env: Environment): ProxySettings => ({
  httpProxy: readProxyUrl(env, "HTTP_PROXY"),
  httpsProxy: readProxyUrl(env, "HTTPS_PROXY"),
  noProxy: `${LOOPBACK_HOSTS},${readVariable(env, "NO_PROXY")}`,
});
