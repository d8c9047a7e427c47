#!/usr/bin/env bash
# Fuzzes each parser under ASan and UBSan, from the same seed each time. Needs a build of the tests.
# Usage: fuzz.sh [LIBFUZZER_OPTION…], such as -runs=-1 -max_total_time=600 -seed=0
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
cd "$root"
data=${SOROPROF_TEST_DATA:-$root/../shared/data}
build=build/sanitize
corpus=$build/corpus

scripts/setup.sh lint
build_sanitized fuzzers

rm -rf $corpus
mkdir -p $corpus/{wasm,dwarf,trace,scenario,snapshot,framing,replies,baseline,capture,transaction,editor}
cp examples/blend/wasm/{emitter,pool_factory}.wasm tests/engine/symbols/version-1/hot.wasm $corpus/wasm
cp build/release/rust/contracts/{hot,lean}.wasm $corpus/dwarf
build/release/soroprof run build/release/rust/contracts/hot.wasm --trace-output $corpus/trace/trap.json -- withdraw --amount 11 >/dev/null
cp build/release/ledgers/streams/add.xdr $corpus/framing
head -c 3000 $corpus/framing/add.xdr | gzip | base64 >$corpus/framing/packed
cp build/release/ledgers/streams/settings.json $corpus/snapshot
cp examples/blend/pool.toml examples/payroll/soroprof.toml $corpus/scenario
echo '{"networkPassphrase": "", "compression": "zstd", "ledgersPerBatch": 2, "batchesPerPartition": 8}' >$corpus/replies/lake
cp tests/formats/baseline/version-*.tsv $corpus/baseline
cp tests/cases/envelopes/{read,wallet-signed}.xdr $corpus/transaction
cp tests/workspace/jar/src/lib.rs $corpus/editor
printf 'Content-Length: 35\r\n\r\n{"id":1,"method":"exit","params":0}' >$corpus/editor/message
if [[ -d $data ]]; then
  cp "$data"/protocol-29/{erst-fixture,get-transaction}.json "$data/formats/get-transaction-as-json.json" $corpus/transaction
  cp "$data/formats/erst-trace.json" $corpus/trace
  cp "$data"/snapshots/* "$data/settings/core-p27.json" $corpus/snapshot
  cp "$data/core/p27/302126e9bbf11954.xdr" $corpus/framing
  node scripts/rpc_examples.js "$data/formats/stellar-rpc.openrpc.json" $corpus/replies
fi
# What a fuzzer once found stays here, to be tried on every run. So does a capture to start from.
cp -r fuzz/found/. $corpus

for target in "$corpus"/*; do
  name=${target##*/}
  say "Fuzzing $name."
  if ! $build/fuzz-"$name" -seed=1 -runs=1500 -timeout=60 -artifact_prefix="$build/$name-" "$@" "$target" 2>"$build/$name.log"; then
    tail -n 60 "$build/$name.log"
    exit 1
  fi
done
