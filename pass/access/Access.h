// What one instruction does to memory. Nothing here depends on how that is recorded.
#ifndef MEMPROF_PASS_ACCESS_ACCESS_H
#define MEMPROF_PASS_ACCESS_ACCESS_H

#include "pass/base/LLVM.h"
#include "trace/format/table.h"

namespace memprof {

/// A memory operand, or an event.
struct Access {
  memprof_kind Kind = MEMPROF_READ;
  Value *Address = nullptr; ///< A pointer or an i64; null stands for 0.
  int32_t Offset = 0;       ///< Is added to the address.
  Value *Size = nullptr;    ///< An i64; null stands for 0.
  Value *Mask = nullptr;    ///< If set, an i64: the access happens where its bit `Lane` is 1.
  unsigned Lane = 0;
  Value *Stored = nullptr; ///< What a write stores, if that is known and was asked for.
  unsigned Flags = 0;      ///< Of enum mp_op_flag.
  unsigned Operand = 0;
  unsigned Space = 0;
  StringRef Detail;
  const Instruction *Source =
      nullptr; ///< The program's own instruction, if Address is its operand.
};

using Accesses = SmallVector<Access, 2>;

/// Describes anything but what the callee of an ordinary call does. Values that the instruction
/// lacks are computed at \p B, which must be after it if \p WithValues and it is an atomic update.
Accesses describe(Instruction &I, Builder &B, bool WithValues);

/// Describes a masked, gathering or scattering intrinsic, and returns false for any other.
bool describeLanes(IntrinsicInst &Call, Builder &B, bool WithValues, Accesses &Result);

/// The lanes of a vector whose length is known only at run time, as two arrays on the stack.
struct ScalableLanes {
  Access All; ///< Its address is that of the lanes' addresses, and its size is their number.
  Value *Sizes;
};

/// For a masked, gathering or scattering intrinsic on such a vector.
std::optional<ScalableLanes> describeScalableLanes(Instruction &I, Builder &B);

Access untraced(StringRef Why);

/// An annotation keeps the place of an event through the optimiser, and emits no code. Its first
/// operand is the event's address.
void annotate(Instruction &Before, memprof_kind Kind, Value *Address);
std::optional<memprof_kind> annotatedEvent(const Instruction &I);

/// Whether the program asks that the data of \p I be kept out of the caches.
bool isNonTemporal(const Instruction &I);

/// Whether \p I is left out of the count of instructions. So is the annotation of an event, though
/// this does not say so.
bool emitsNoCode(const Instruction &I);

bool mayTouchMemory(const InlineAsm &Assembly);

/// Whether the variable belongs to the compiler or to a tool, such as a coverage counter.
bool isToolData(const GlobalVariable &Global);

} // namespace memprof

#endif
