// The records that a test's hook writes.
#include "workload/tests/capture.h"

#include "target.h"

void soroprof::fuzz(ByteView input) {
  static const ScratchFolder folder;
  write_file(folder / "input.calls", input);
  read_captures(folder / "");
}
