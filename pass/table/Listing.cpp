#include "pass/table/Listing.h"

#include "pass/access/Access.h"
#include "pass/table/Names.h"

#include <llvm/Support/DJB.h>

namespace memprof {

/// The demangled name is also that of a constructor's aliases, which other files call.
static uint32_t symbolOf(const GlobalValue &Symbol) {
  const GlobalObject *Object = isa<GlobalAlias>(Symbol) ? Symbol.getAliaseeObject() : nullptr;
  return djbHash(displayName(Object ? *Object : Symbol));
}

Listing::Listing(Function &F) {
  for (const Argument &Each : F.args())
    if (Fields.value_count < MP_PARAMETERS_MAX)
      Values[&Each] = ++Fields.value_count;
  Fields.parameter_count = Fields.value_count;
  Fields.symbol = symbolOf(F);
  for (const Instruction &I : instructions(F))
    if (!I.use_empty() && (isa<PHINode>(I) || !emitsNoCode(I)))
      Values[&I] = 0;
}

uint32_t Listing::valueOf(const Value *V) {
  // An annotation gives back its first operand.
  for (const IntrinsicInst *Call; (Call = dyn_cast<IntrinsicInst>(V)) && emitsNoCode(*Call) &&
                                  Call->arg_size() &&
                                  Call->getArgOperand(0)->getType() == Call->getType();)
    V = Call->getArgOperand(0);
  auto Found = Values.find(V);
  if (Found == Values.end())
    return 0;
  return Found->second ? Found->second : Found->second = ++Fields.value_count;
}

unsigned Listing::beginBlock(const BasicBlock &Block) {
  Blocks.emplace_back();
  return Numbers[&Block] = Blocks.size() - 1;
}

void Listing::addStandIn() {
  Blocks.back().Code.emplace_back();
}

static mp_listed_kind plainOrJump(const Instruction &I) {
  if (!I.isTerminator())
    return MP_LISTED_PLAIN;
  if (!isBranch(I))
    return MP_LISTED_INDIRECT_JUMP;
  return I.getNumSuccessors() > 1 ? MP_LISTED_CONDITIONAL : MP_LISTED_JUMP;
}

void Listing::add(const Instruction &I) {
  Entry New;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && (isa<InvokeInst>(I) || !(isa<IntrinsicInst>(I) || Call->isInlineAsm()))) {
    describeCall(*Call, New);
  } else if (const auto *Return = dyn_cast<ReturnInst>(&I)) {
    describeReturn(*Return, New);
  } else {
    New.Fields = {plainOrJump(I), valueOf(&I), 0, 0, 0, 0};
    for (const Value *Operand : I.operands())
      if (uint32_t Input = valueOf(Operand); Input && !is_contained(New.Inputs, Input))
        New.Inputs.push_back(Input);
  }
  if (I.isTerminator())
    describeEdges(I);
  Blocks.back().Code.push_back(std::move(New));
}

void Listing::describeCall(const CallBase &Call, Entry &New) {
  const auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand()->stripPointerCasts());
  New.Fields.kind = Callee ? MP_LISTED_CALL : MP_LISTED_INDIRECT_CALL;
  New.Fields.result = valueOf(&Call);
  New.Fields.callee = Callee ? symbolOf(*Callee) : 0;
  if (!Callee)
    New.Inputs.push_back(valueOf(Call.getCalledOperand()));
  for (const Value *Each : Call.args())
    New.Inputs.push_back(valueOf(Each));
}

void Listing::describeReturn(const ReturnInst &Return, Entry &New) {
  std::optional<size_t> Index = std::exchange(TailCall, std::nullopt);
  Entry *Call = Index ? &Blocks.back().Code[*Index] : nullptr;
  if (!Call || Call->Fields.kind == MP_LISTED_PLAIN) {
    New.Fields.kind = MP_LISTED_RETURN;
    New.Fields.result = Return.getReturnValue() ? valueOf(Return.getReturnValue()) : 0;
    return;
  }
  New = *Call;
  New.Fields.kind =
      Call->Fields.kind == MP_LISTED_CALL ? MP_LISTED_TAIL_CALL : MP_LISTED_INDIRECT_TAIL_CALL;
  Call->Fields.kind = MP_LISTED_PLAIN;
  Call->Fields.callee = 0;
}

void Listing::describeEdges(const Instruction &Terminator) {
  ListedBlock &Own = Blocks.back();
  SmallPtrSet<const BasicBlock *, 4> Seen;
  for (const BasicBlock *To : successors(&Terminator)) {
    if (isBranch(Terminator) || (isa<InvokeInst>(Terminator) && Seen.empty()))
      Own.Successors.push_back(To);
    if (!Seen.insert(To).second)
      continue;
    for (const PHINode &Each : To->phis())
      if (uint32_t Result = valueOf(&Each))
        Own.Phis.push_back(
            {To, Result, valueOf(Each.getIncomingValueForBlock(Terminator.getParent()))});
  }
}

/// Orders the blocks as code generation would, so that a call returns to the next instruction and
/// a branch that is not taken falls through, wherever they can. Calls choose first, then
/// conditional branches, and jumps take what is left. The blocks came in reverse post-order, so
/// to follow only edges that lead forward makes no circle.
std::vector<unsigned> Listing::layOut() const {
  std::vector<unsigned> Next(Blocks.size()), Wanted(Blocks.size()), Order;
  std::vector<bool> Follows(Blocks.size());
  for (const ListedBlock &Each : Blocks)
    for (const BasicBlock *To : Each.Successors)
      Wanted[Numbers.lookup(To)] += Each.Successors.size() > 1;
  for (uint32_t Kind :
       {MP_LISTED_CALL, MP_LISTED_INDIRECT_CALL, MP_LISTED_CONDITIONAL, MP_LISTED_JUMP}) {
    for (unsigned From = 0; From < Blocks.size(); ++From) {
      if (Blocks[From].Successors.empty() || Blocks[From].Code.back().Fields.kind != Kind)
        continue;
      for (const BasicBlock *Successor : Blocks[From].Successors)
        if (unsigned To = Numbers.lookup(Successor);
            To > From && !Follows[To] && !Blocks[To].Code.empty() &&
            (!Next[From] || Wanted[To] < Wanted[Next[From]]))
          Next[From] = To;
      Follows[Next[From]] = Next[From];
    }
  }
  for (unsigned Head = 0; Head < Blocks.size(); ++Head)
    for (unsigned At = Head, Goes = !Follows[Head]; Goes; Goes = At = Next[At])
      Order.push_back(At);
  return Order;
}

void Listing::append(unsigned Number, ArrayRef<uint32_t> Starts, ListingRecords &Into) const {
  const ListedBlock &Own = Blocks[Number];
  for (const Entry &Each : Own.Code) {
    Into.Instructions.push_back(Each.Fields);
    Into.Instructions.back().input_count = Each.Inputs.size();
    for (uint32_t Input : Each.Inputs)
      Into.Inputs.push_back({Input});
  }
  // A block with no instructions cannot be reached, and must not be mistaken for its neighbour.
  auto DistanceTo = [&](const BasicBlock *Block) {
    unsigned To = Numbers.lookup(Block);
    return Blocks[To].Code.empty() ? INT32_MAX : int32_t(Starts[To] - Into.Instructions.size());
  };
  for (const Phi &Each : Own.Phis)
    Into.Phis.push_back({DistanceTo(Each.To), Each.Result, Each.Value});
  if (Own.Code.empty())
    return;
  mp_listed_instruction &Last = Into.Instructions.back();
  Last.phi_count = Own.Phis.size();
  if (Own.Successors.empty() || Last.kind == MP_LISTED_JUMP)
    return;
  // If neither way falls through, the nearest that leads back is taken, as a loop's own edge is.
  int32_t One = DistanceTo(Own.Successors.front()), Other = DistanceTo(Own.Successors.back());
  Last.target = One == 1                    ? Other
                : Other == 1                ? One
                : std::max(One, Other) <= 0 ? std::max(One, Other)
                                            : std::min(One, Other);
}

std::vector<uint32_t> Listing::finish(ListingRecords &Into) const {
  std::vector<unsigned> Order = layOut();
  std::vector<uint32_t> Starts(Blocks.size());
  uint32_t First = Into.Instructions.size(), End = First;
  for (unsigned Number : Order) {
    Starts[Number] = 1 + End;
    End += Blocks[Number].Code.size();
  }
  if (End == First)
    return Starts;
  Into.Functions.push_back(Fields);
  Into.Functions.back().first = First;
  for (unsigned Number : Order)
    append(Number, Starts, Into);
  return Starts;
}

} // namespace memprof
