#include "pass/access/Segments.h"

namespace memprof {

Segment Segment::splitOff(size_t First) {
  unsigned Kept = First ? Operations[First - 1].Instructions : 0;
  Segment Rest;
  Rest.Begin = First < Operations.size() ? Operations[First].At : Begin;
  Rest.Operations.assign(Operations.begin() + First, Operations.end());
  for (Operation &Op : Rest.Operations)
    Op.Instructions -= Kept;
  Rest.Instructions = Instructions - Kept;
  Rest.Before = Before + Kept;
  Rest.After = After;
  Rest.ListedBlock = ListedBlock;
  Rest.From = From;
  Rest.Moves = Moves & MP_MOVE_LEAVE;
  Moves &= ~MP_MOVE_LEAVE;
  Operations.truncate(First);
  Instructions = Kept;
  After += Rest.Instructions;
  return Rest;
}

Instruction *SegmentedFunction::addPlaceholder(Instruction *Before) {
  Builder B(Before);
  return Placeholders.emplace_back(B.Insert(new FreezeInst(B.getFalse())));
}

void SegmentedFunction::erasePlaceholders() {
  for (Instruction *Placeholder : Placeholders)
    Placeholder->eraseFromParent();
  Placeholders.clear();
}

Instruction *afterAllocas(Function &F) {
  // Outside the entry block a slot would be allocated at run time, so all are gathered in front.
  Instruction *First = nullptr;
  for (Instruction &I : make_early_inc_range(F.getEntryBlock())) {
    auto *Slot = dyn_cast<AllocaInst>(&I);
    bool IsStatic = Slot && Slot->isStaticAlloca();
    if (IsStatic && First)
      Slot->moveBefore(F.getEntryBlock(), First->getIterator());
    else if (!IsStatic && !First)
      First = &I;
  }
  return First;
}

Instruction *splitEdge(Instruction &Terminator, unsigned Successor) {
  BasicBlock *From = Terminator.getParent();
  BasicBlock *To = Terminator.getSuccessor(Successor);
  Builder B(BasicBlock::Create(From->getContext(), "", From->getParent(), To));
  B.SetCurrentDebugLocation(Terminator.getDebugLoc());
  Terminator.setSuccessor(Successor, B.GetInsertBlock());
  To->replacePhiUsesWith(From, B.GetInsertBlock());
  return B.CreateBr(To);
}

} // namespace memprof
