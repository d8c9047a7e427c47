// The log is a series of records, each a tag byte and then LEB128 numbers. Bytes and lists are
// preceded by their length. It never leaves the process, so it has no version.
//
//   name    text                   the next host function's name
//   object  word, bytes, words
//   value   word, XDR
//   freed   bytes, peak
//   a step  charges (type, count, CPU, memory), then the fields of its kind
#include "engine/host/log_reader.h"

namespace soroprof {
namespace {

enum Note : std::uint8_t { name_note, object_note, value_note, freed_note };

void read_words(ByteReader& reader, std::vector<Word>& words) {
  words.resize(reader.count());
  for (Word& word : words) word = reader.leb128();
}

}  // namespace

LogReader::LogReader(ByteView log) : reader_(log) {
  for (Step& step : steps_) read(step);
}

[[gnu::flatten]] void LogReader::advance() {
  read(current());
  current_ = 1 - current_;
}

std::string_view LogReader::function_name(std::uint32_t number) const { return names_.at(number); }

const ObjectContents* LogReader::object(Word word) const {
  const auto found = objects_.find(word);
  return found == objects_.end() ? nullptr : &found->second;
}

ByteView LogReader::value(Word word) const {
  const auto found = values_.find(word);
  return found == values_.end() ? ByteView() : found->second;
}

void LogReader::read(Step& step) {
  step.kind = StepKind::finish;
  step.charges.clear();
  step.freed = 0;
  while (!reader_.done()) {
    const std::uint8_t tag = reader_.byte();
    if (tag == name_note) {
      // The host has some names at two addresses, and the log numbers each.
      const std::string_view name = reader_.sized();
      const auto first = std::ranges::find(names_, name);
      first_numbers_.push_back(static_cast<std::uint32_t>(first - names_.begin()));
      names_.push_back(name);
    } else if (tag == object_note) {
      ObjectContents& contents = objects_[reader_.leb128()];
      contents.bytes = reader_.sized();
      read_words(reader_, contents.items);
    } else if (tag == value_note) {
      const Word word = reader_.leb128();
      values_[word] = reader_.sized();
    } else if (tag == freed_note) {
      step.freed = reader_.leb128();
      step.peak = reader_.leb128();
    } else {
      step.kind = static_cast<StepKind>(tag);
      return read_fields(step);
    }
  }
}

void LogReader::read_fields(Step& step) {
  // A local copy of the reader can stay in registers.
  ByteReader reader = reader_;
  for (std::uint32_t left = reader.count(); left > 0; --left) {
    Charge& charge = step.charges.emplace_back();
    charge.type = static_cast<CostType>(reader.leb128());
    charge.count = reader.leb128();
    charge.cpu = reader.leb128();
    charge.memory = reader.leb128();
  }
  const StepKind kind = step.kind;
  if (kind == StepKind::entry || kind == StepKind::auth) step.number = reader.leb128_32();
  if (kind == StepKind::call || kind == StepKind::return_)
    step.number = first_numbers_.at(reader.leb128());
  if (kind == StepKind::push) {
    for (ByteView* text : {&step.frame, &step.function, &step.contract, &step.wasm_hash}) {
      *text = reader.sized();
    }
  }
  if (kind == StepKind::push || kind == StepKind::call) read_words(reader, step.arguments);
  if (kind == StepKind::pop || kind == StepKind::return_) {
    step.ok = reader.leb128() != 0;
    step.result = reader.leb128();
  }
  reader_ = reader;
}

}  // namespace soroprof
