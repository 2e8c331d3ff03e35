#include "io/digest.h"

#include <fstream>
#include <map>
#include <utility>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/base/thread_pool.h"
#include "io/cryptography.h"

namespace neckline::io {
namespace {

std::string digits_of(const Sha256& digest) {
  std::string digits;
  for (const unsigned char byte : digest) digits += text("{:02x}", byte);
  return digits;
}

}  // namespace

std::string digest_of_file(const Path& file, const std::stop_token& stop) {
  std::ifstream stream = open_to_read(file);
  std::vector<char> block(1 << 16);
  const Sha256 digest = sha256([&] {
    return stop.stop_requested()
               ? std::string_view()
               : std::string_view(block.data(), stream.read(block.data(), std::ssize(block)).gcount());
  });
  if (!stream.eof()) throw InputError(text("{}: cannot be read", file.string()));
  return digits_of(digest);
}

std::string digest_of_text(std::string_view content) {
  return digits_of(sha256([&] { return std::exchange(content, {}); }));
}

std::string digest_of_listing(const std::map<std::string, std::string>& digests) {
  std::string lines;
  for (const auto& [name, digest] : digests) lines += text("{}  {}\n", digest, name);
  return digest_of_text(lines);
}

std::string digest_of_files(const Path& folder, const std::vector<Path>& files, int threads,
                            const std::stop_token& stop) {
  std::vector<std::string> each(files.size());
  ThreadPool(threads).for_each(static_cast<int>(files.size()),
                               [&](int item, int) { each[item] = digest_of_file(files[item], stop); });
  std::map<std::string, std::string> digests;
  for (std::size_t i = 0; i < files.size(); ++i)
    digests[files[i].lexically_relative(folder).generic_string()] = each[i];
  return digest_of_listing(digests);
}

}  // namespace neckline::io
