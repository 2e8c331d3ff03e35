#include "engine/base/instruction_set.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <array>

#include "engine/base/text.h"

namespace neckline {

std::vector<InstructionSet> supported_instruction_sets() {
  std::vector sets{InstructionSet::portable};
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) {
    return sets;
  }
  sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avxvnni")) sets.push_back(InstructionSet::avx2_vnni);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
    sets.push_back(InstructionSet::avx512);
  }
#endif
  return sets;
}

InstructionSet best_instruction_set() { return supported_instruction_sets().back(); }

std::string_view name_of(InstructionSet set) {
  constexpr std::array kNames{"portable", "AVX2", "AVX2 with VNNI", "AVX-512"};
  return kNames.at(static_cast<std::size_t>(set));
}

#ifdef __x86_64__
bool has_vnni(InstructionSet set) {
  return set == InstructionSet::avx2_vnni ||
         (set == InstructionSet::avx512 && __builtin_cpu_supports("avx512vnni"));
}

std::string processor_name() {
  const auto ask = [](unsigned leaf, unsigned* to) { __get_cpuid(leaf, to, to + 1, to + 2, to + 3); };
  std::array<unsigned, 13> letters{};
  for (std::size_t part = 0; part < 3; ++part) ask(0x80000002 + part, &letters[4 * part]);
  std::array<unsigned, 4> version{};
  ask(1, version.data());
  const auto bits = [&](unsigned first, unsigned mask) { return version[0] >> first & mask; };
  std::string name = reinterpret_cast<const char*>(letters.data());
  name.erase(name.find_last_not_of(' ') + 1);
  return text("{} (family {}, model {})", name, bits(8, 15) + bits(20, 255), 16 * bits(16, 15) + bits(4, 15));
}
#else
bool has_vnni(InstructionSet) { return false; }
std::string processor_name() { return "not x86-64"; }
#endif

}  // namespace neckline
