#include "ledger/lake/lake.h"

#include <fmt/format.h>

#include <thread>

#include "base/compression.h"
#include "base/crypto.h"
#include "base/json.h"
#include "base/ordered_work.h"
#include "base/task.h"
#include "base/text.h"
#include "ledger/history/framing.h"
#include "ledger/view/networks.h"

namespace soroprof {
namespace {

constexpr std::size_t downloads_at_once = 8;
constexpr int tries_for_a_file = 5;
constexpr const char* check_lake =
    "--lake takes the https://, s3:// or gs:// address, or the folder, that has a .config.json. "
    "A bucket must be open to anyone.";

// Throws Malformed. A network's first ledger with any meta is number 2, whatever a name says.
void check_batch(const Bytes& batch, LedgerRange range) {
  constexpr std::uint32_t first_with_meta = 2;
  const Bytes bytes = decompressed(batch);
  if (!looks_like_ledgers(bytes)) throw Malformed("it holds no ledgers");
  std::optional<LedgerHeader> last;
  for_each_ledger(bytes, [&](std::size_t /*offset*/, ByteView record) {
    LedgerSummary summary = summarize_ledger(record);
    const LedgerHeader& header = summary.header;
    const std::uint32_t expected =
        last ? last->sequence + 1
             : std::max(range.first, std::min(header.sequence, first_with_meta));
    if (header.sequence != expected)
      throw Malformed(fmt::format("it is ledger {}, and must be {}", header.sequence, expected));
    if (last && header.previous_hash != last->hash)
      throw Malformed("it does not follow the one before");
    last = header;
    return summary.size;
  });
  if (last.value().sequence != range.last)
    throw Malformed(fmt::format("it ends at ledger {}, and not as its name says", last->sequence));
}

// S3 and Google's storage give a word such as AccessDenied. The rest may quote a signature.
std::string denial_in(const HttpReply& reply) {
  constexpr std::string_view tag = "<Code>";
  std::string status = fmt::format("HTTP {}", reply.status);
  const std::size_t found = reply.body.find(tag);
  if (found == std::string::npos) return status;
  const std::string rest = reply.body.substr(found + tag.size(), 60);
  return fmt::format("{} ({})", status, printable(rest.substr(0, rest.find('<'))));
}

}  // namespace

std::string lake_url(const std::string& address) {
  const bool is_s3 = address.starts_with("s3://");
  if (!is_s3 && !address.starts_with("gs://")) return address;
  const std::string place = address.substr(5);
  // These are the variables that the makers' own tools read, for a store that imitates theirs.
  if (const auto endpoint = environment(is_s3 ? "AWS_ENDPOINT_URL" : "STORAGE_EMULATOR_HOST"))
    return (endpoint->find("://") == std::string::npos ? "http://" : "") + *endpoint +
           (endpoint->ends_with('/') ? "" : "/") + place;
  if (!is_s3) return "https://storage.googleapis.com/" + place;
  const std::size_t slash = std::min(place.find('/'), place.size());
  // Amazon's certificate does not cover a host whose first part has a dot.
  if (place.find('.') < slash) return "https://s3.amazonaws.com/" + place;
  return fmt::format("https://{}.s3.amazonaws.com{}", place.substr(0, slash), place.substr(slash));
}

LedgerRange LakeLayout::batch_of(std::uint32_t sequence) const {
  const std::uint32_t first = sequence / ledgers_per_batch * ledgers_per_batch;
  return {first, first + (ledgers_per_batch - 1)};
}

// Names count down, so that the newest comes first in a listing.
std::string LakeLayout::key_of(std::uint32_t sequence) const {
  const auto name = [](LedgerRange range) {
    return fmt::format("{:08X}--{}{}", UINT32_MAX - range.first, range.first,
                       range.last == range.first ? "" : fmt::format("-{}", range.last));
  };
  const LakeLayout partitions{.ledgers_per_batch = ledgers_per_batch * batches_per_partition};
  return (batches_per_partition > 1 ? name(partitions.batch_of(sequence)) + "/" : "") +
         name(batch_of(sequence)) + ".xdr.zst";
}

LakeLayout read_lake_layout(std::string_view config) {
  const Json json = parse_json(config);
  LakeLayout layout{string_of(field(json, "networkPassphrase")),
                    to_unsigned32(field(json, "ledgersPerBatch")),
                    std::max(1U, to_unsigned32(field(json, "batchesPerPartition")))};
  if (const Json& compression = optional_field(json, "compression");
      !compression.is_null() && compression != "zstd")
    throw Malformed("its compression is not zstd");
  if (layout.ledgers_per_batch == 0 ||
      std::uint64_t{layout.ledgers_per_batch} * layout.batches_per_partition > INT32_MAX)
    throw Malformed("ledgersPerBatch or batchesPerPartition is out of range");
  return layout;
}

Lake::Lake(const std::string& address, FetchOptions options)
    : options_(std::move(options)),
      base_(lake_url(address)),
      label_(address),
      is_folder_(base_.find("://") == std::string::npos) {
  if (!is_folder_) {
    const auto parts = split_url(base_);
    if (!parts) throw Error("the lake's address is not valid", check_lake);
    if (address.starts_with("http")) label_ = parts->origin;
    query_ = base_.substr(std::min(base_.find('?'), base_.size()));
    base_.resize(base_.size() - query_.size());
  }
  while (base_.ends_with('/')) base_.pop_back();
  const Download config = download(".config.json");
  if (!config.bytes)
    throw Error(fmt::format("the lake {} has no .config.json that can be read{}", label_,
                            config.denial.empty() ? "" : ": it answered " + config.denial),
                check_lake);
  layout_ = decoding([&] { return read_lake_layout(as_utf8(*config.bytes)); },
                     [&](const std::string& reason) {
                       return Error(
                           fmt::format("the .config.json of {} cannot be used: {}", label_, reason),
                           check_lake);
                     });
  identity_ = to_hex(sha256(fmt::format("lake\n{}\n{}", base_, *config.bytes))).substr(0, 16);
  is_never_reset_ = layout_.passphrase == mainnet.passphrase;
}

Lake::Download Lake::download(const std::string& key, const std::string& known_etag) {
  if (is_folder_)
    return {is_file(base_ + "/" + key) ? std::optional(read_file(base_ + "/" + key))
                                       : std::nullopt};
  std::unique_lock lock(mutex_);
  HttpClient client =
      idle_clients_.empty() ? HttpClient(base_, {}) : std::move(idle_clients_.back());
  if (!idle_clients_.empty()) idle_clients_.pop_back();
  lock.unlock();
  Download got;
  Duration pause(100);
  for (int tries = 1;; ++tries, pause *= 3) {
    HttpReply reply = client.get(base_ + "/" + key + query_, known_etag, 20 * options_.timeout,
                                 options_.timeout / 3);
    got.wire_bytes += reply.bytes;
    got.etag = reply.etag;
    const long status = reply.fault == HttpReply::Fault::none ? reply.status : 0;
    if (status == 200) got.bytes = std::move(reply.body);
    got.is_unchanged = status == 304 && !known_etag.empty();
    // S3 also answers 403 for a missing key, in a bucket that may not be listed.
    if (status == 403) got.denial = denial_in(reply);
    if (status == 200 || status == 404 || status == 403 || got.is_unchanged) break;
    const bool may_pass = reply.fault != HttpReply::Fault::untrusted &&
                          (status == 0 || status == 408 || status == 429 || status >= 500);
    if (!may_pass || tries == tries_for_a_file || reply.retry_after > options_.timeout)
      throw SystemError(
          fmt::format("the lake {} did not give {}: {}", label_, key,
                      status == 0 ? reply.detail : "it answered " + denial_in(reply)),
          "Check the address, or try again later. What was fetched so far is cached.");
    std::this_thread::sleep_for(std::max(pause, reply.retry_after));
  }
  lock.lock();
  idle_clients_.push_back(std::move(client));
  return got;
}

Lake::Download Lake::cached_batch(std::uint32_t sequence) const {
  const auto kept = is_folder_ ? std::nullopt : options_.cache.find(cache_name(sequence));
  const std::size_t end_of_etag = kept ? kept->find('\n') : std::string::npos;
  if (!kept || end_of_etag == std::string::npos) return {};
  return {.bytes = kept->substr(end_of_etag + 1), .etag = kept->substr(0, end_of_etag)};
}

// When a test network is reset, its lake starts again under the same names. So the lake is asked
// whether a cached batch is still current.
Lake::Download Lake::download_batch(std::uint32_t sequence) {
  Download kept = cached_batch(sequence);
  if (kept.bytes && is_never_reset_) return kept;
  const std::string key = layout_.key_of(sequence);
  Download batch = download(key, kept.etag);
  // Galexie wrote .zstd before its version 23.
  if (!batch.bytes && !batch.is_unchanged) {
    Download older = download(key + "d", kept.etag);
    if (older.bytes || older.is_unchanged) batch = std::move(older);
  }
  if (batch.is_unchanged) return kept;
  if (batch.bytes) {
    decoding([&] { check_batch(*batch.bytes, layout_.batch_of(sequence)); },
             [&](const std::string& reason) {
               return Error(fmt::format("{} in the lake {} is damaged: {}", key, label_, reason),
                            "Try again, or use another lake.");
             });
  }
  return batch;
}

std::string Lake::cache_name(std::uint32_t sequence) const {
  return fmt::format("{}-{}", identity_, layout_.batch_of(sequence).first);
}

void Lake::keep(std::uint32_t sequence, const Download& batch) {
  options_.download->add(batch.wire_bytes);
  largest_batch_ = std::max(largest_batch_, batch.wire_bytes);
  if (batch.bytes && batch.wire_bytes > 0 && (is_never_reset_ || !batch.etag.empty()))
    options_.cache.keep(cache_name(sequence), batch.etag + "\n" + *batch.bytes);
}

void Lake::note_missing(LedgerRange batch, LedgerRange needed, const std::string& denial) {
  if (batch.first > needed.last) end_ = std::min(end_, batch.first);
  if (batch.first > needed.last || batch.last < needed.first) return;
  const std::uint32_t sequence = std::max(batch.first, needed.first);
  const std::string check =
      "Check the number and the network. A lake is some minutes behind its network.";
  if (denial.empty())
    throw Error(fmt::format("the lake {} does not have ledger {}", label_, sequence), check);
  throw Error(
      fmt::format("the lake {} does not let ledger {} be read: it answered {}", label_, sequence,
                  denial),
      "Check that all of the bucket is open, and that the address's signature has not expired.\n"
      "A bucket that may not be listed says the same of a ledger that it lacks. " +
          check);
}

std::vector<Path> Lake::fetch(LedgerRange needed, LedgerRange range, const Path& folder) {
  std::vector<Path> files;
  OrderedWork work(downloads_at_once);
  std::uint64_t under_way = 0;
  for (std::uint64_t next = range.first; next <= range.last;) {
    stop_if_cancelled();
    const auto sequence = static_cast<std::uint32_t>(next);
    const LedgerRange batch = layout_.batch_of(sequence);
    next = std::uint64_t{batch.last} + 1;
    const bool is_needed = batch.first <= needed.last && batch.last >= needed.first;
    const Path file = folder / layout_.key_of(sequence);
    files.push_back(file);
    if (is_file(file) || (!is_needed && batch.first >= end_)) continue;
    // The size of a batch is unknown until one has arrived. Until then, and near the limit,
    // downloads go one at a time.
    if (under_way > 0 &&
        (largest_batch_ == 0 || (under_way + 1) * largest_batch_ >= options_.download->room()))
      work.finish();
    if (is_needed) options_.download->require_room_for(largest_batch_);
    if (!options_.download->has_room_for(largest_batch_)) continue;
    ++under_way;
    work.add([=, this, &under_way]() -> OrderedWork::Sequel {
      return [=, this, &under_way, got = download_batch(sequence)] {
        --under_way;
        keep(sequence, got);
        if (!got.bytes) return note_missing(batch, needed, got.denial);
        std::filesystem::create_directories(file.parent_path());
        write_file(file, *got.bytes);
      };
    });
  }
  work.finish();
  std::erase_if(files, [](const Path& file) { return !is_file(file); });
  return files;
}

std::optional<Bytes> Lake::ledger(std::uint32_t sequence) {
  if (!options_.download->has_room_for(largest_batch_)) return std::nullopt;
  const Download batch = download_batch(sequence);
  keep(sequence, batch);
  std::optional<Bytes> found;
  for_each_ledger(decompressed(batch.bytes.value_or("")),
                  [&](std::size_t /*offset*/, ByteView record) {
                    const LedgerSummary summary = summarize_ledger(record);
                    if (summary.header.sequence == sequence) found = record.substr(0, summary.size);
                    return summary.size;
                  });
  return found;
}

}  // namespace soroprof
