#include "base/thread.h"

#include "base/error.h"

namespace soroprof {

HostThread::HostThread(std::function<void()> work) : work_(std::move(work)) {
  constexpr std::size_t stack_bytes = std::size_t{16} << 20;
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, stack_bytes);
  const auto start = [](void* self) -> void* {
    static_cast<HostThread*>(self)->work_();
    return nullptr;
  };
  const int failure = ::pthread_create(&id_, &attributes, start, this);
  ::pthread_attr_destroy(&attributes);
  if (failure != 0)
    throw SystemError("a thread cannot be started", "Raise the limit on processes or on memory.");
}

}  // namespace soroprof
