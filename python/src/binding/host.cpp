// What the core needs from its host, given by the interpreter's process.

#include <cctype>
#include <cstdlib>

#include "core/base/host.h"

namespace sketch::host {

void* allocate(Arena* /*arena*/, size_t bytes) noexcept { return std::malloc(bytes); }

void release(void* memory) noexcept { std::free(memory); }

// A signal's handler is Python code, and none may run while a sketch is half changed.
void poll() {}

Phrase call_of(Verb verb, const char* type, const Phrase& parameters) {
  const char* method = verb == Verb::kResize     ? ".resize"
                       : verb == Verb::kUniteAll ? ".union_all"
                                                 : "";
  return phrase("%c%s%s(%s)", std::toupper(*type), type + 1, method, parameters.data());
}

const char* infinity() { return "math.inf"; }

}  // namespace sketch::host
