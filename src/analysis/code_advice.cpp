#include "analysis/code_advice.h"

#include <fmt/format.h>

#include <set>

#include "analysis/dead_code.h"
#include "base/crypto.h"
#include "engine/billing/rent.h"
#include "engine/billing/usage.h"
#include "engine/profiler/naming.h"

namespace soroprof {
namespace {

class CodeAdviser {
 public:
  explicit CodeAdviser(Workload& workload)
      : workload_(workload),
        prices_{.ledger = workload.view.ledger, .settings = workload.view.settings} {}

  std::vector<Advice> advise() && {
    std::set<ByteView> seen;
    for (const WorkloadContract& contract : workload_.contracts) {
      if (!seen.insert(contract.wasm).second) continue;
      const wasm::Module module = wasm::decode(contract.wasm);
      const std::uint64_t rent = yearly_rent_of(contract.wasm);
      advise_on_dead_code(contract, module, rent);
      advise_on_docs(contract, module, rent);
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::uint64_t yearly_rent_of(const Bytes& wasm) const {
    return rent_for(prices_, xdr::code_key(sha256(wasm)), rent_size_of_code(prices_, wasm),
                    ledgers_per_year);
  }

  void add(Advice advice, std::uint64_t saved, std::uint64_t rent) {
    if (!is_notable(saved, rent)) return;
    advice.rent_per_year = -static_cast<std::int64_t>(saved);
    advice.per_year = static_cast<double>(saved);
    found_.push_back(std::move(advice));
  }

  void advise_on_dead_code(const WorkloadContract& contract, const wasm::Module& module,
                           std::uint64_t rent) {
    if (module.elements.empty()) return;
    const DeadCode dead =
        dead_code_in(module, symbols_of(contract.wasm, prices_.ledger.protocol, workload_.symbols),
                     workload_.view);
    const std::vector<std::string> lines = dead.lines();
    add({.kind = "dead_code",
         .title = "Rent is paid for formatting code that cannot run",
         .finding = fmt::format(
             "{} has {} instructions that only its table holds. {}", contract.name,
             grouped(dead.instructions),
             lines.empty() ? "With its source, `soroprof size` names the lines that pull them in."
                           : "They are pulled in at " + listed(lines, 8) + "."),
         .change = wasm::is_from_rust(module)
                       ? dead_code_remedy
                       : "Have its linker drop the functions that nothing calls.",
         .contract = contract.name,
         .line = lines.empty() ? "" : lines[0]},
        dead.rent_per_year, rent);
  }

  void advise_on_docs(const WorkloadContract& contract, const wasm::Module& module,
                      std::uint64_t rent) {
    const Bytes lean = without_docs_and_names(module);
    add({.kind = "code_rent",
         .title = "Rent is paid for docs and names",
         .finding = fmt::format("The Wasm of {} holds {} bytes of doc comments and debug sections.",
                                contract.name, grouped(excess(module.bytes.size(), lean.size()))),
         .change = wasm::is_from_rust(module)
                       ? "Build with strip = \"symbols\", and write // in place of /// on the "
                         "contract's functions and types."
                       : "Have its compiler leave out the debug sections, and shorten the docs.",
         .contract = contract.name,
         .gives_up = "The docs that stellar-cli and generated clients show."},
        excess(rent, yearly_rent_of(lean)), rent);
  }

  Workload& workload_;
  Invocation prices_;
  std::vector<Advice> found_;
};

}  // namespace

std::vector<Advice> advice_on_code(Workload& workload) { return CodeAdviser(workload).advise(); }

}  // namespace soroprof
