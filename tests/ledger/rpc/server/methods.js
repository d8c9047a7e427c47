// The methods of Stellar RPC that read, with the real server's limits and refusals.
import { headerOf } from './chain.js';
import { decode, encode, encodeUnlessDeep } from './xdr.js';

export class RpcError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

const badRequest = (message) => new RpcError(-32600, message);
const badParams = (message) => new RpcError(-32602, message);
const closeTime = (ledger) => headerOf(ledger).scp_value.close_time;
const sequenceOf = (ledger) => headerOf(ledger).ledger_seq;

function encodeAll(type, values) {
  const encoded = values.flatMap((value) => encodeUnlessDeep(type, value) ?? []);
  return encoded.length > 0 ? encoded : undefined;
}

function checkKeys(keys) {
  if (!Array.isArray(keys) || keys.length === 0) throw badParams('no keys were given');
  if (keys.length > 200) throw badParams(`key count (${keys.length}) exceeds maximum supported (200)`);
  if (new Set(keys).size < keys.length) throw new RpcError(-32603, 'duplicate keys');
  if (keys.some((key) => decode('LedgerKey', key).ttl)) throw badParams('ttl entries cannot be queried directly');
}

// `oldest` starts the window. Only with an `archive` does getLedgers reach further back. It
// returns at most `pageSize` ledgers, however many are asked for, and refuses a request for over `pageLimit`.
// It runs out of time on over `timeLimit`, and its archive claims but lacks those before `archiveStart`.
// With a `protocol`, that is the network's, and its latest ledger has XDR that nothing today can read.
// With `lacksCode`, it gives no contract code.
export function methodsFor(chain, { oldest = 0, archive = false, pageSize = 200, pageLimit = 200, ...more }) {
  const { timeLimit = 200, archiveStart = 0, protocol, lacksCode } = more;
  const [first, last] = [chain.ledgers.find((ledger) => sequenceOf(ledger) >= oldest), chain.ledgers.at(-1)];
  const window = (asTime) => ({
    latestLedger: chain.latest,
    latestLedgerCloseTime: asTime(closeTime(last)),
    oldestLedger: sequenceOf(first),
    oldestLedgerCloseTime: asTime(closeTime(first)),
  });
  return {
    getNetwork: () => ({ passphrase: chain.passphrase, protocolVersion: protocol ?? headerOf(last).ledger_version }),

    getTransaction({ hash }) {
      if (!/^[0-9a-f]{64}$/.test(hash)) throw badParams('incorrect hash');
      const found = chain.transaction(hash);
      const always = { ...window(String), txHash: hash };
      if (!found || sequenceOf(found.ledger) < oldest) {
        return { ...always, status: 'NOT_FOUND', ledger: 0, applicationOrder: 0, feeBump: false, createdAt: '0' };
      }
      const { result } = found.applied.result;
      const meta = found.applied.tx_apply_processing;
      return {
        ...always,
        status: result.result.tx_success || result.result.tx_fee_bump_inner_success ? 'SUCCESS' : 'FAILED',
        ledger: sequenceOf(found.ledger),
        createdAt: closeTime(found.ledger),
        applicationOrder: found.index + 1,
        feeBump: found.feeBump,
        envelopeXdr: found.envelope && encode('TransactionEnvelope', found.envelope),
        resultXdr: encode('TransactionResult', result),
        resultMetaXdr: encodeUnlessDeep('TransactionMeta', meta),
        diagnosticEventsXdr: encodeAll('DiagnosticEvent', meta.v4.diagnostic_events),
      };
    },

    getLedgers({ startLedger, pagination: { limit = 50 } = {} }) {
      if (limit > pageLimit) throw badRequest(`limit must not exceed ${pageLimit}`);
      const lowest = sequenceOf(archive ? chain.ledgers[0] : first);
      if (!(startLedger >= lowest && startLedger <= chain.latest)) {
        throw badRequest(
          `start ledger must be between the oldest ledger: ${lowest} and the latest ledger: ${chain.latest}`,
        );
      }
      if (limit > timeLimit) throw new RpcError(-32001, 'request exceeded processing limit threshold');
      if (startLedger < archiveStart) throw new RpcError(-32603, 'error fetching ledgers from datastore: not found');
      const page = chain.ledgers
        .filter((ledger) => sequenceOf(ledger) >= startLedger)
        .slice(0, Math.min(limit, pageSize));
      return {
        ...window(Number),
        cursor: String(sequenceOf(page.at(-1))),
        ledgers: page.map((ledger) => ({
          hash: ledger.ledger_header.hash,
          sequence: sequenceOf(ledger),
          ledgerCloseTime: closeTime(ledger),
          headerXdr: encode('LedgerHeaderHistoryEntry', ledger.ledger_header),
          metadataXdr: protocol && ledger === last ? `AAAACQ${ledger.xdr.slice(6)}` : ledger.xdr,
        })),
      };
    },

    getLedgerEntries({ keys }) {
      checkKeys(keys);
      const entries = keys.flatMap((key) => {
        const { entry, liveUntil } = chain.find(key) ?? {};
        if (!entry || (lacksCode && entry.data.contract_code)) return [];
        return {
          key,
          xdr: encode('LedgerEntryData', entry.data),
          extXdr: encode('LedgerEntryExt', entry.ext),
          lastModifiedLedgerSeq: entry.last_modified_ledger_seq,
          liveUntilLedgerSeq: liveUntil,
        };
      });
      return { entries, latestLedger: chain.latest };
    },
  };
}
