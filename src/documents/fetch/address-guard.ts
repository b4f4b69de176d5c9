import { lookup as dnsLookup } from "node:dns";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import { buildConnector, type Dispatcher } from "undici";
import { ExtractionError } from "../limits.ts";

export const isPublicAddress = (address: string): boolean => ipaddr.process(address).range() === "unicast";

const removeBrackets = (hostname: string): string => hostname.replace(/^\[|\]$/g, "");

const createPrivateAddressError = (): ExtractionError => new ExtractionError({ code: "private_address" });

/** Validates the addresses that the connection uses, which prevents DNS rebinding. */
export const createPublicLookup =
  (resolve: typeof dnsLookup = dnsLookup): LookupFunction =>
  (hostname, options, callback) =>
    resolve(hostname, { ...options, all: true }, (error, addresses) => {
      if (error) return callback(error, "");
      const [firstAddress] = addresses;
      if (!firstAddress || !addresses.every(({ address }) => isPublicAddress(address)))
        return callback(createPrivateAddressError(), "");
      return options.all ? callback(null, addresses) : callback(null, firstAddress.address, firstAddress.family);
    });

/** Validates every connection, including redirects. An IP literal bypasses DNS lookup, so it is checked here. */
export function createPublicConnector(
  connect = buildConnector({ lookup: createPublicLookup() }),
): buildConnector.connector {
  return (options, callback) => {
    const host = removeBrackets(options.hostname);
    return ipaddr.isValid(host) && !isPublicAddress(host)
      ? callback(createPrivateAddressError(), null)
      : connect(options, callback);
  };
}

/** Single-label names, and suffixes that are reserved or conventional for private networks. */
const PRIVATE_HOSTNAME = /^[^.]+\.?$|\.(localhost|localdomain|local|internal|intranet|lan|corp|home|home\.arpa)\.?$/;

/** A name that fails to resolve is allowed: on many proxied networks, only the proxy has external DNS. */
async function isPrivateHost(host: string, resolve: typeof dnsLookup): Promise<boolean> {
  if (ipaddr.isValid(host)) return !isPublicAddress(host);
  if (PRIVATE_HOSTNAME.test(host)) return true;
  const { promise, resolve: settle } = Promise.withResolvers<boolean>();
  createPublicLookup(resolve)(host, {}, (error) => settle(error instanceof ExtractionError));
  return promise;
}

/** Checks the target of each request, redirects included. With a proxy, the connector never receives the target. */
export const createProxyGuard =
  (resolve: typeof dnsLookup = dnsLookup): Dispatcher.DispatcherComposeInterceptor =>
  (dispatch) =>
  (options, handler) => {
    const dispatchIfPublic = async (): Promise<void> => {
      if (await isPrivateHost(removeBrackets(new URL(options.origin ?? "").hostname), resolve))
        throw createPrivateAddressError();
      dispatch(options, handler);
    };
    // undici itself passes a null controller for a request that has not started.
    dispatchIfPublic().catch((error) => handler.onResponseError?.(null as never, error));
    return true;
  };
