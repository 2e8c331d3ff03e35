#pragma once

#include <stdexcept>

namespace neckline {

/// Root of all that the libraries throw. The message is written for the user.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A file is missing, malformed, ambiguous or past a stated limit.
struct InputError : Error {
  using Error::Error;
};

/// A result could not be written.
struct OutputError : Error {
  using Error::Error;
};

/// A setting is out of range or contradicts another.
struct UsageError : Error {
  using Error::Error;
};

/// An op was given tensors that do not fit together.
struct ShapeError : Error {
  using Error::Error;
};

/// A GPU is missing, unusable or out of memory.
struct DeviceError : Error {
  using Error::Error;
};

/// The operating system would not give what was asked for, such as a thread.
struct ResourceError : Error {
  using Error::Error;
};

/// A computation diverged or has no answer.
struct NumericError : Error {
  using Error::Error;
};

}  // namespace neckline
