// A week of ledgers around one call, which reads an entry that is rewritten again and again, as an oracle's is.
// The call is that of ledger 13 in our storage stream. All other ledgers are made when they are asked for.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { Chain, changesOf, headerOf } from './chain.js';
import { methodsFor } from './methods.js';
import { decode, encode } from './xdr.js';

const CALL = 13;
const MARK = 0x7a7a7a7a;
const bytesOf = (type, value) => Buffer.from(encode(type, value), 'base64');

// Changes to other entries, up to `size` bytes: those of a real ledger if there is one.
function paddingOf(size, file, entry) {
  const real = file && changesOf(decode('LedgerCloseMeta', gunzipSync(readFileSync(file)).toString('base64')).v2);
  const filler = {
    ...entry,
    data: { contract_data: { ...entry.data.contract_data, key: 'void', val: { bytes: '00'.repeat(20000) } } },
  };
  const changes = (real || [['state', filler]]).map(([kind, item]) => bytesOf('LedgerEntryChange', { [kind]: item }));
  const padding = [];
  for (let left = size; left > 0; left -= padding.at(-1).length) padding.push(changes[padding.length % changes.length]);
  return { count: padding.length, bytes: Buffer.concat(padding) };
}

/**
 * `age` is in ledgers. The entry is written every `minutes` by the clock, up to 10 s late, or with `irregular` at random
 * with that mean. With `events` each write has one. With `differs` the chain's figure for the call is wrong.
 */
export function longChainMethods({ age, minutes = 0, irregular, events, differs, size, padWith, ...options }) {
  const chain = new Chain({ ...options, end: CALL });
  const [before, home] = chain.ledgers.slice(-2);
  const [, entry] = changesOf(before).find(([kind, it]) => kind === 'created' && it.data.contract_data);
  const padding = paddingOf(size, padWith, entry);
  if (differs) {
    const { diagnostic_events: figures } = home.tx_processing[0].tx_apply_processing.v4;
    figures.find((it) => JSON.stringify(it).includes('cpu_insn')).event.body.v0.data = { u64: '123456' };
    home.xdr = encode('LedgerCloseMeta', { v2: { ...home, xdr: undefined } });
  }
  const latest = CALL + age;
  const start = Number(headerOf(home).scp_value.close_time);
  // Ledgers close a little unevenly, as the network's do.
  const timeOf = (sequence) => start + Math.round(5 * (sequence - CALL) + 90 * Math.sin((sequence - CALL) / 700));
  let seed = 7;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const writes = [entry.last_modified_ledger_seq];
  for (let due = start, sequence = CALL; minutes > 0; writes.push(sequence)) {
    due += 60 * minutes * (irregular ? 0.5 + random() : 1);
    for (const time = due + 10 * random(); timeOf(sequence) < time;) ++sequence;
    if (sequence > latest) break;
  }
  const version = (index) => ({
    ...entry,
    last_modified_ledger_seq: writes[index],
    data: { contract_data: { ...entry.data.contract_data, val: { u64: String(index) } } },
  });
  const hashOf = (sequence) =>
    [before, home][sequence - CALL + 1]?.ledger_header.hash ??
    createHash('sha256').update(String(sequence)).digest('hex');

  function ledgerAt(sequence) {
    if (sequence === CALL) return home.xdr;
    const index = writes.indexOf(sequence);
    const changes = index > 0 ? [{ state: version(index - 1) }, { updated: version(index) }] : [];
    const header = { ...headerOf(before), ledger_seq: sequence, previous_ledger_hash: hashOf(sequence - 1) };
    header.scp_value = { ...header.scp_value, close_time: String(timeOf(sequence)) };
    const bytes = bytesOf('LedgerCloseMeta', {
      v2: {
        ...before,
        xdr: undefined,
        ledger_header: { ...before.ledger_header, hash: hashOf(sequence), header },
        tx_set: { v1: { previous_ledger_hash: header.previous_ledger_hash, phases: [] } },
        tx_processing: [],
        upgrades_processing: [{ upgrade: { base_fee: MARK }, changes }],
      },
    });
    // The count of the changes follows the mark.
    const at = bytes.lastIndexOf(Buffer.from(MARK.toString(16), 'hex')) + 4;
    bytes.writeUInt32BE(changes.length + padding.count, at);
    return Buffer.concat([bytes.subarray(0, at + 4), padding.bytes, bytes.subarray(at + 4)]).toString('base64');
  }

  const find = chain.find.bind(chain);
  chain.latest = latest;
  chain.find = (key) => {
    const found = find(key);
    const isOurs = JSON.stringify(found?.entry) === JSON.stringify(entry);
    return isOurs ? { ...found, entry: version(writes.length - 1) } : found;
  };
  const methods = methodsFor(chain, options);
  return {
    ...methods,
    getLedgers({ startLedger, pagination }) {
      const page = methods.getLedgers({ startLedger: 2, pagination });
      const sequences = Array.from(
        { length: Math.min(pagination.limit, latest + 1 - startLedger) },
        (_, i) => startLedger + i,
      );
      const ledgers = sequences.map((sequence) => ({ ...page.ledgers[0], sequence, metadataXdr: ledgerAt(sequence) }));
      return { ...page, ledgers, cursor: String(sequences.at(-1)) };
    },
    getEvents({ startLedger, filters, pagination }) {
      const { contract } = entry.data.contract_data;
      const ledgers =
        events && filters[0].contractIds.includes(contract) ? writes.filter((it) => it >= startLedger) : [];
      const event = (ledger) => ({
        type: 'contract',
        ledger,
        contractId: contract,
        id: String(ledger),
        txHash: hashOf(ledger),
      });
      return { latestLedger: latest, cursor: '0', events: ledgers.slice(0, pagination.limit).map(event) };
    },
  };
}
