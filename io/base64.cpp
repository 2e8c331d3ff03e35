#include "io/base64.h"

#include <crypto++/base64.h>

namespace neckline::io {

std::string base64(std::string_view bytes) {
  std::string digits;
  // The encoder owns its sink.
  CryptoPP::Base64Encoder encoder(new CryptoPP::StringSink(digits), /*insertLineBreaks=*/false);
  encoder.PutMessageEnd(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  return digits;
}

}  // namespace neckline::io
