#include "io/cryptography.h"

// The newer interface for hashing would link all of OpenSSL, which has 4 MB.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/evp.h>
#include <openssl/sha.h>

namespace neckline::io {

Sha256 sha256(const std::function<std::string_view()>& next) {
  SHA256_CTX state;
  SHA256_Init(&state);
  for (std::string_view block = next(); !block.empty(); block = next())
    SHA256_Update(&state, block.data(), block.size());
  Sha256 digest{};
  SHA256_Final(digest.data(), &state);
  return digest;
}

std::string base64(std::string_view bytes) {
  std::string digits((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(digits.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return digits;
}

}  // namespace neckline::io
