// A function as the later stages see it: straight segments that nothing else recorded interrupts.
#ifndef MEMPROF_PASS_ACCESS_SEGMENTS_H
#define MEMPROF_PASS_ACCESS_SEGMENTS_H

#include "pass/access/Access.h"

namespace memprof {

struct Operation : Access {
  const DILocation *Place = nullptr;
  Instruction *At = nullptr; ///< It is recorded just before this.
  unsigned Instructions = 0; ///< Of its segment, up to and including its own.
};

/// As mp_caller.
struct Caller {
  const DILocation *Place = nullptr;
  unsigned Pad = 0;
};

/// The fields that are numbers mean what those of mp_node do.
struct Segment {
  Instruction *Begin = nullptr; ///< Its row, if it opens one, is reserved just before this.
  SmallVector<Operation, 0> Operations;
  unsigned Instructions = 0;
  unsigned Blocks = 0;
  unsigned Before = 0;
  unsigned After = 0;
  std::optional<Caller> From; ///< Without it, the function stands where it stood.
  unsigned Moves = 0;
  unsigned Landing = 0;
  unsigned ListedBlock = 0; ///< 1 + the index in the listing at which its block begins, or 0.

  bool isEmpty() const { return Operations.empty() && !Instructions && !Blocks && !Moves; }

  /// Moves the operations from the one at \p First on into a segment of their own.
  Segment splitOff(size_t First);
};

/// A classified function.
struct SegmentedFunction {
  /// No row may be open between two segments of a block. Blocks that the pass has added are here
  /// too, and count nothing; those that cannot be reached are not.
  DenseMap<const BasicBlock *, SmallVector<Segment, 1>> Segments;
  /// The returns, and the tail calls that stand for returns.
  SmallVector<Instruction *, 2> Exits;
  /// Instructions that only keep a position in the code.
  SmallVector<Instruction *, 0> Placeholders;

  Instruction *addPlaceholder(Instruction *Before);
  void erasePlaceholders();
};

/// The first place in a function where its entry block may be split.
Instruction *afterAllocas(Function &F);

/// Puts a block on one edge, and returns its terminator.
Instruction *splitEdge(Instruction &Terminator, unsigned Successor);

} // namespace memprof

#endif
