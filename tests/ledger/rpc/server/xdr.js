// Stellar's own XDR package, so that the server shares no code with the client that it tests.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as xdr from '@stellar/stellar-xdr-json';

const require = createRequire(import.meta.url);
xdr.initSync(readFileSync(require.resolve('@stellar/stellar-xdr-json/stellar_xdr_json_bg.wasm')));

export const decode = (type, base64) => JSON.parse(xdr.decode(type, base64));
export const encode = (type, value) => xdr.encode(type, JSON.stringify(value));

// The package cannot encode the very deepest values in stellar-core's tests.
export function encodeUnlessDeep(type, value) {
  try {
    return encode(type, value);
  } catch (error) {
    if (!String(error).includes('recursion limit')) throw error;
    return undefined;
  }
}
