#include "io/cryptography.h"

#include <windows.h>
// These two need windows.h first.
#include <bcrypt.h>
#include <wincrypt.h>

#include <memory>

#include "engine/base/error.h"

namespace neckline::io {
namespace {

void require_success(bool succeeded) {
  if (!succeeded) throw ResourceError("the cryptographic library of Windows has failed");
}

BCRYPT_ALG_HANDLE open_sha256() {
  BCRYPT_ALG_HANDLE algorithm = nullptr;
  require_success(BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, nullptr, 0) == 0);
  return algorithm;
}

}  // namespace

Sha256 sha256(const std::function<std::string_view()>& next) {
  static auto* const algorithm = open_sha256();
  BCRYPT_HASH_HANDLE hash = nullptr;
  require_success(BCryptCreateHash(algorithm, &hash, nullptr, 0, nullptr, 0, 0) == 0);
  const std::unique_ptr<void, decltype(&BCryptDestroyHash)> owner(hash, BCryptDestroyHash);
  for (std::string_view block = next(); !block.empty(); block = next()) {
    auto* bytes = reinterpret_cast<UCHAR*>(const_cast<char*>(block.data()));
    require_success(BCryptHashData(hash, bytes, static_cast<ULONG>(block.size()), 0) == 0);
  }
  Sha256 digest{};
  require_success(BCryptFinishHash(hash, digest.data(), digest.size(), 0) == 0);
  return digest;
}

std::string base64(std::string_view bytes) {
  std::string digits((bytes.size() + 2) / 3 * 4, '\0');
  auto room = static_cast<DWORD>(digits.size() + 1);
  require_success(bytes.empty() ||
                  CryptBinaryToStringA(reinterpret_cast<const BYTE*>(bytes.data()),
                                       static_cast<DWORD>(bytes.size()), CRYPT_STRING_BASE64 | CRYPT_STRING_NOCRLF,
                                       digits.data(), &room) != 0);
  return digits;
}

}  // namespace neckline::io
