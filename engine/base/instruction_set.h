#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace neckline {

/// VNNI adds a sum of products of 16-bit integers. AVX-512 uses it wherever the processor has it.
enum class InstructionSet : std::uint8_t { portable, avx2, avx2_vnni, avx512 };

/// Those that this processor runs, widest last.
std::vector<InstructionSet> supported_instruction_sets();
InstructionSet best_instruction_set();
std::string_view name_of(InstructionSet set);
bool has_vnni(InstructionSet set);
/// As the processor gives it, with its family and model, since a virtual machine often blurs the name.
std::string processor_name();

/// Picks among the builds of one kernel; a null build is one that this architecture lacks.
template <class Kernel>
Kernel* pick_kernel(InstructionSet set, Kernel* portable, std::type_identity_t<Kernel>* avx2,
                    std::type_identity_t<Kernel>* avx512) {
  if (set == InstructionSet::avx512 && avx512 != nullptr) return avx512;
  if (set != InstructionSet::portable && avx2 != nullptr) return avx2;
  return portable;
}

}  // namespace neckline

/// For kernel files, after Highway's headers. It stands in for Highway's own dispatch, which needs a shared library
/// and keeps the choice in a global.
#define NECKLINE_PICK_KERNEL(set, name) \
  ::neckline::pick_kernel(set, &HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))
