#include "pass/emit/Ordered.h"

#include "pass/link/Requests.h"
#include "pass/table/ValueType.h"
#include "trace/format/row.h"

namespace memprof {
namespace {

class OrderedEmitter {
public:
  OrderedEmitter(Function &F, Link &Runtime) : F(F), Runtime(Runtime) {}

  Value *run(SegmentedFunction &Code) {
    // A row of its own tells how the function was entered.
    Segment &First = Code.Segments[&F.getEntryBlock()].front();
    Segment Rest = First.Operations.empty() ? Segment() : First.splitOff(0);
    Value *EnteredFast = emitCounts(First, true);
    First = std::move(Rest);
    for (BasicBlock &Block : F)
      for (Segment &Part : Code.Segments[&Block])
        emitSegment(Part);
    return EnteredFast;
  }

private:
  Value *emitCounts(const Segment &Counts, bool TellSpeed) {
    uint32_t Fragment = Runtime.table().addFragment(1);
    Runtime.table().addNode(Counts, 0);
    Row Open = Runtime.reserveByCall(Counts.Begin, mp_row_header(Fragment, 1), TellSpeed);
    Builder B(Counts.Begin);
    Runtime.publish(B, Open, 0, Open.Header);
    return Open.WasFast;
  }

  /// Each access counts the instructions since the one before, and the last also those after it.
  void emitSegment(const Segment &Part) {
    if (Part.Operations.empty() && !Part.isEmpty())
      emitCounts(Part, false);
    unsigned Done = 0;
    for (const Operation &Op : Part.Operations) {
      unsigned Reached = &Op == &Part.Operations.back() ? Part.Instructions : Op.Instructions;
      Segment Counts;
      Counts.Instructions = Reached - Done;
      Counts.Blocks = &Op == &Part.Operations.front() ? Part.Blocks : 0;
      Counts.Before = Part.Before + Done;
      Counts.After = Part.After + Part.Instructions - Reached;
      Counts.ListedBlock = Part.ListedBlock;
      Operation Own = Op;
      Own.Instructions -= Done;
      shareMoves(Part, Op, Counts);
      emitOperation(Own, Counts);
      Done = Reached;
    }
  }

  static void shareMoves(const Segment &Part, const Operation &Op, Segment &Counts) {
    bool IsLast = &Op == &Part.Operations.back();
    Counts.Landing = &Op == &Part.Operations.front() ? Part.Landing : 0;
    Counts.From = IsLast ? Part.From : Caller{Op.Place};
    Counts.Moves = IsLast ? Part.Moves : 0;
  }

  void emitOperation(const Operation &Op, const Segment &Counts) {
    Builder B(Op.At);
    Value *Address = asWord(B, Op.Address);
    Value *Size = Op.Size;
    if (Op.Offset)
      Address = B.CreateAdd(Address, B.getInt64(Op.Offset));
    if (Op.Mask)
      Size = B.CreateMul(Size, B.CreateAnd(B.CreateLShr(Op.Mask, Op.Lane), 1));
    Runtime.request(B, Op.Kind >= MEMPROF_UNTRACED ? MP_REQUEST_EVENT : MP_REQUEST_ACCESS,
                    addRequestFragment(Op, Counts, Runtime), {Address, Size, copyOf(Op.Stored, B)});
  }

  /// Returns a slot that holds the value, or null if that is not to be shown.
  Value *copyOf(Value *Stored, Builder &B) {
    if (valueType(Stored, F.getParent()->getDataLayout()) == RangeType)
      return nullptr;
    AllocaInst *&Slot = Slots[Stored->getType()];
    if (!Slot)
      Slot = Builder(&F.getEntryBlock().front()).CreateAlloca(Stored->getType());
    hideFromSanitizers(B.CreateStore(Stored, Slot, /*isVolatile=*/true));
    return Slot;
  }

  Function &F;
  Link &Runtime;
  DenseMap<Type *, AllocaInst *> Slots;
};

} // namespace

Value *emitOrdered(Function &F, SegmentedFunction &Code, Link &Runtime) {
  return OrderedEmitter(F, Runtime).run(Code);
}

} // namespace memprof
