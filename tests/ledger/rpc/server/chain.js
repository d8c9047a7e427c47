// One stream of ledgers, with the state that they leave and an index of their transactions.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { decode, encode, encodeUnlessDeep } from './xdr.js';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest();
const only = (union) => Object.entries(union)[0];

const keyFields = {
  account: ['account_id'],
  trustline: ['account_id', 'asset'],
  contract_data: ['contract', 'key', 'durability'],
  contract_code: ['hash'],
  ttl: ['key_hash'],
};

function keyOf(entry) {
  const [type, body] = only(entry.data);
  if (type === 'config_setting') return { config_setting: { config_setting_id: only(body)[0] } };
  const fields = keyFields[type];
  return fields && { [type]: Object.fromEntries(fields.map((name) => [name, body[name]])) };
}

function hashOf(envelope, passphrase) {
  const [type, body] = only(envelope);
  if (type === 'tx_v0') return undefined;
  const payload = { network_id: sha256(passphrase).toString('hex'), tagged_transaction: { [type]: body.tx } };
  const xdr = encodeUnlessDeep('TransactionSignaturePayload', payload);
  return xdr && sha256(Buffer.from(xdr, 'base64')).toString('hex');
}

const envelopesOf = (ledger) =>
  ledger.tx_set.v1.phases.flatMap((phase) =>
    phase.v1 ? phase.v1.execution_stages.flat(2) : phase.v0.flatMap((part) => only(part)[1].txs),
  );

// In stellar-core's order: every Soroban transaction is charged and numbered before any of them runs.
export function changesOf(ledger) {
  const applied = ledger.tx_processing;
  const metas = applied.map((each) => each.tx_apply_processing.v4);
  const classicPhase = ledger.tx_set.v1.phases[0].v0.flatMap((part) => only(part)[1].txs);
  const [classic, soroban] = [metas.slice(0, classicPhase.length), metas.slice(classicPhase.length)];
  const effects = (meta) => [meta.operations.map((operation) => operation.changes), meta.tx_changes_after];
  return [
    applied.map((each) => each.fee_processing),
    classic.map((meta) => [meta.tx_changes_before, effects(meta)]),
    soroban.map((meta) => meta.tx_changes_before),
    soroban.map(effects),
    applied.map((each) => each.post_tx_apply_fee_processing),
    ledger.upgrades_processing.map((upgrade) => upgrade.changes),
  ]
    .flat(Infinity)
    .map(only);
}

function readLedgers(file) {
  const bytes = readFileSync(file);
  const ledgers = [];
  for (let at = 0; at < bytes.length;) {
    const end = at + 4 + (bytes.readUInt32BE(at) & 0x7fffffff);
    const xdr = bytes.subarray(at + 4, end).toString('base64');
    ledgers.push({ ...decode('LedgerCloseMeta', xdr).v2, xdr });
    at = end;
  }
  return ledgers;
}

export const headerOf = (ledger) => ledger.ledger_header.header;

export class Chain {
  #entries = new Map();

  // `end` is the latest ledger, and `settings` a ConfigUpgradeSet of those that no ledger shows.
  constructor({ file, settings, passphrase, end = Infinity, diagnostics = true }) {
    const all = readLedgers(file);
    this.passphrase = passphrase;
    this.ledgers = all.filter((ledger) => headerOf(ledger).ledger_seq <= end);
    this.latest = headerOf(this.ledgers.at(-1)).ledger_seq;
    if (!diagnostics) this.ledgers.forEach(dropDiagnostics);
    for (const setting of JSON.parse(readFileSync(settings, 'utf8')).updated_entry) {
      this.#put({ last_modified_ledger_seq: 1, data: { config_setting: setting }, ext: 'v0' });
    }
    // What was there from the start shows only when it is first changed.
    for (const [kind, entry] of all.flatMap(changesOf)) {
      const isOld = kind === 'state' && entry.last_modified_ledger_seq < headerOf(all[0]).ledger_seq;
      if (isOld) this.#put(entry);
    }
    for (const ledger of this.ledgers) this.#apply(ledger);
  }

  #get(key) {
    return this.#entries.get(JSON.stringify(key));
  }

  #put(entry) {
    this.#entries.set(JSON.stringify(keyOf(entry)), entry);
  }

  #apply(ledger) {
    for (const [kind, item] of changesOf(ledger)) {
      // Of the extensions that a parallel stage makes, the longest stands.
      const until = (entry) => entry?.data?.ttl?.live_until_ledger_seq;
      if (kind === 'removed') this.#entries.delete(JSON.stringify(item));
      else if (kind === 'created' || !(until(this.#get(keyOf(item))) > until(item))) this.#put(item);
    }
    for (const key of ledger.evicted_keys) {
      if (key.ttl || key.contract_data?.durability === 'temporary') this.#entries.delete(JSON.stringify(key));
    }
  }

  // An archived entry lives until 0, and a temporary one that has expired is not there.
  find(keyXdr) {
    const key = decode('LedgerKey', keyXdr);
    const entry = this.#get(key);
    if (!entry || !(key.contract_data || key.contract_code)) return entry && { entry };
    const ttl = this.#get({ ttl: { key_hash: sha256(Buffer.from(keyXdr, 'base64')).toString('hex') } });
    const liveUntil = ttl?.data.ttl.live_until_ledger_seq ?? 0;
    if (liveUntil >= this.latest) return { entry, liveUntil };
    return key.contract_data?.durability === 'temporary' ? undefined : { entry, liveUntil: 0 };
  }

  // By its own hash, or by that of a fee bump's inner transaction.
  transaction(hash) {
    for (const ledger of this.ledgers) {
      const index = ledger.tx_processing.findIndex(
        ({ result }) => result.transaction_hash === hash || innerResult(result)?.transaction_hash === hash,
      );
      if (index < 0) continue;
      const applied = ledger.tx_processing[index];
      const outer = applied.result.transaction_hash;
      const envelope = envelopesOf(ledger).find((each) => hashOf(each, this.passphrase) === outer);
      return { ledger, index, applied, envelope, feeBump: innerResult(applied.result) !== undefined };
    }
    return undefined;
  }
}

function innerResult({ result: { result } }) {
  return result.tx_fee_bump_inner_success ?? result.tx_fee_bump_inner_failed;
}

function dropDiagnostics(ledger) {
  for (const applied of ledger.tx_processing) applied.tx_apply_processing.v4.diagnostic_events = [];
  ledger.xdr = encode('LedgerCloseMeta', { v2: { ...ledger, xdr: undefined } });
}
