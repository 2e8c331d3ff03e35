#pragma once

// Keeps exceptions and null pointers from crossing the C interface.

#include <cstdio>

#include "apps/api/neckline.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace neckline::api {

/// Thrown when the caller's progress function asks to stop.
struct Stopped : Error {
  Stopped() : Error("stopped, as the caller asked") {}
};

template <class Work>
neckline_status guarded(neckline_error* error, const Work& work) noexcept {
  const auto answer = [&](neckline_status status, const char* message) {
    if (error != nullptr) static_cast<void>(std::snprintf(error->message, sizeof error->message, "%s", message));
    return status;
  };
  try {
    work();
    return answer(NECKLINE_OK, "");
  } catch (const UsageError& fault) {
    return answer(NECKLINE_BAD_ARGUMENT, fault.what());
  } catch (const InputError& fault) {
    return answer(NECKLINE_BAD_INPUT, fault.what());
  } catch (const Stopped& fault) {
    return answer(NECKLINE_STOPPED, fault.what());
  } catch (const std::exception& fault) {
    return answer(NECKLINE_FAILED, fault.what());
  }
}

template <class Value>
Value& given(Value* pointer, const char* name) {
  if (pointer == nullptr) throw UsageError(text("`{}` is null", name));
  return *pointer;
}

}  // namespace neckline::api
