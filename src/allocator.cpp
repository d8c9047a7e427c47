// The host allocates for nearly every value, and mimalloc saves a fifth of all the time. These take
// the place of the C library's functions in the whole process, the loaded hosts too. Its operator
// new is not used, since that cannot throw.
#include <cerrno>
#include <cstddef>

#include "base/allocation.h"

extern "C" {

void* mi_malloc(std::size_t size);
void* mi_calloc(std::size_t count, std::size_t size);
void* mi_realloc(void* block, std::size_t size);
void mi_free(void* block);
void* mi_memalign(std::size_t alignment, std::size_t size);
int mi_posix_memalign(void** block, std::size_t alignment, std::size_t size);
std::size_t mi_malloc_usable_size(const void* block);
void mi_register_error(void (*handle)(int error, void* context), void* context);

void* malloc(std::size_t size) { return mi_malloc(size); }
void* calloc(std::size_t count, std::size_t size) { return mi_calloc(count, size); }
void* realloc(void* block, std::size_t size) { return mi_realloc(block, size); }
void free(void* block) { mi_free(block); }
void* memalign(std::size_t alignment, std::size_t size) { return mi_memalign(alignment, size); }
void* aligned_alloc(std::size_t alignment, std::size_t size) {
  return mi_memalign(alignment, size);
}
int posix_memalign(void** block, std::size_t alignment, std::size_t size) {
  return mi_posix_memalign(block, alignment, size);
}
std::size_t malloc_usable_size(void* block) { return mi_malloc_usable_size(block); }
}

namespace {

[[gnu::constructor]] void note_failed_allocations() {
  mi_register_error(
      [](int error, void* /*context*/) {
        if (error == ENOMEM) soroprof::allocation_failed = 1;
      },
      nullptr);
}

}  // namespace
