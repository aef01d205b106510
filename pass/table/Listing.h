// Describes the counted instructions of one function (trace/format/table_listing.h). It only reads
// the code.
#ifndef MEMPROF_PASS_TABLE_LISTING_H
#define MEMPROF_PASS_TABLE_LISTING_H

#include "pass/base/LLVM.h"
#include "trace/format/table.h"

namespace memprof {

/// The listing of a module.
struct ListingRecords {
  std::vector<mp_listed_function> Functions;
  std::vector<mp_listed_instruction> Instructions;
  std::vector<mp_listed_input> Inputs;
  std::vector<mp_listed_phi> Phis;
};

class Listing {
public:
  /// Before any code is added to \p F.
  explicit Listing(Function &F);

  /// The instructions that follow are those of \p Block, as it was. Returns its number.
  unsigned beginBlock(const BasicBlock &Block);
  /// Each before the pass changes it.
  void add(const Instruction &I);
  /// For an instruction that is counted, but is no longer in the code.
  void addStandIn();
  /// The call that was added last is a tail call, whose return is added next.
  void beginTailCall() { TailCall = Blocks.back().Code.size() - 1; }

  /// Appends the function. Returns, by block's number, 1 + the index of its first instruction.
  std::vector<uint32_t> finish(ListingRecords &Into) const;

private:
  struct Entry {
    mp_listed_instruction Fields = {};
    SmallVector<uint32_t, 2> Inputs;
  };
  struct Phi {
    const BasicBlock *To;
    uint32_t Result;
    uint32_t Value;
  };
  struct ListedBlock {
    std::vector<Entry> Code;
    /// Of its terminator; only those that could follow it without a jump.
    SmallVector<const BasicBlock *, 2> Successors;
    std::vector<Phi> Phis;
  };

  uint32_t valueOf(const Value *V);
  void describeCall(const CallBase &Call, Entry &New);
  void describeReturn(const ReturnInst &Return, Entry &New);
  void describeEdges(const Instruction &Terminator);
  std::vector<unsigned> layOut() const;
  void append(unsigned Number, ArrayRef<uint32_t> Starts, ListingRecords &Into) const;

  mp_listed_function Fields = {};
  DenseMap<const Value *, uint32_t> Values; ///< Of the original code; 0 until one is needed.
  DenseMap<const BasicBlock *, unsigned> Numbers;
  std::vector<ListedBlock> Blocks;
  std::optional<size_t> TailCall;
};

} // namespace memprof

#endif
