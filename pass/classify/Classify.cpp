#include "pass/classify/Classify.h"

#include "pass/calls/CallModel.h"
#include "pass/calls/HandOvers.h"
#include "pass/calls/Intercept.h"
#include "pass/calls/KnownCalls.h"
#include "pass/classify/Frames.h"
#include "pass/classify/Scope.h"
#include "pass/classify/Sync.h"
#include "pass/link/Requests.h"
#include "pass/table/Outlined.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace memprof {
namespace {

/// Walks the original instructions of a function in order. All that it adds goes before `Here`.
class Classifier {
public:
  Classifier(Function &F, const Scope &Functions, Link &Runtime)
      : F(F), Functions(Functions), Runtime(Runtime), IsRecorded(Functions.isRecorded(F)),
        WithValues(Runtime.mode() == MP_MODE_VALUES), Moves(Runtime) {}

  SegmentedFunction run() {
    foldReturns();
    SmallVector<std::pair<BasicBlock *, SmallVector<Instruction *, 0>>, 0> Original;
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
      auto &Code = Original.emplace_back(Block, SmallVector<Instruction *, 0>()).second;
      for (Instruction &I : *Block)
        if (!emitsNoCode(I))
          Code.push_back(&I);
    }
    if (IsRecorded && Runtime.table().listing())
      Listed.emplace(F);
    for (auto &[Block, Code] : Original)
      walkBlock(*Block, Code);
    finishListing();
    return std::move(Result);
  }

private:
  /// Gives each tail call a return of its own, as code generation would, for a row between the
  /// two would cost the program a stack frame per call.
  void foldReturns() {
    for (BasicBlock &Block : F) {
      for (Instruction &I : Block) {
        ReturnInst *Return = returnAfterTailCall(I);
        if (!Return || Return->getParent() == &Block)
          continue;
        Folded.insert(FoldReturnIntoUncondBranch(Return, Return->getParent(), &Block));
        break;
      }
    }
  }

  /// Until the blocks are laid out, a segment has only the number of its own.
  void finishListing() {
    if (!Listed)
      return;
    std::vector<uint32_t> Starts = Listed->finish(*Runtime.table().listing());
    for (auto &Each : Result.Segments)
      for (Segment &Part : Each.second)
        Part.ListedBlock = Starts[Part.ListedBlock];
  }

  void walkBlock(BasicBlock &Block, ArrayRef<Instruction *> Code) {
    Here = Block.isEntryBlock() ? afterAllocas(F) : &*Block.getFirstInsertionPt();
    Place = nullptr;
    HasTailCall = false;
    BlockNumber = Listed ? Listed->beginBlock(Block) : 0;
    Standing = {firstPlace(Code)};
    unsigned Entry = Block.isEntryBlock() ? entryMoves() : 0;
    if (Entry && Functions.isTeamBody(F)) {
      addMoves(std::exchange(Entry, 0));
      addEvent(MEMPROF_TEAM_ENTER, &F);
    }
    Parts.clear();
    resume(Here);
    Parts.back().Moves = Entry;
    Parts.back().Landing = Block.isLandingPad() ? padNumber(&Block) : 0;
    Parts.back().Blocks = !isa<UnreachableInst>(Code.front());
    for (Instruction *I : Code)
      if (!HasTailCall && !isa<UnreachableInst>(I))
        walk(*I);
    finishBlock(Block);
  }

  static const DILocation *firstPlace(ArrayRef<Instruction *> Code) {
    for (const Instruction *I : Code)
      if (I->getDebugLoc() && I->getDebugLoc().getLine())
        return outsideWrappers(I->getDebugLoc().get());
    return nullptr;
  }

  unsigned entryMoves() const { return MP_MOVE_ENTER | (isOutlined(F) ? MP_MOVE_OUTLINED : 0); }

  unsigned padNumber(const BasicBlock *Pad) {
    return Pads.try_emplace(Pad, Pads.size() + 1).first->second;
  }

  /// Whatever is entered before the next call or access counts as called from here.
  void standHere(unsigned Pad) { Parts.back().From = Standing = {Place, Pad}; }

  void addMoves(unsigned Set) {
    if (IsRecorded && Set)
      Moves.emit(Here, Set, Standing);
  }

  /// Returns whether \p I is one that needs its frame to be saved, and restored after it.
  bool saveFrame(const Instruction &I) {
    unsigned Set = IsRecorded ? movesBeforeJump(I) : 0;
    addMoves(Set);
    return Set;
  }

  void resumeAfter(Instruction *Next, bool IsSaved) {
    Here = Next;
    Standing.Pad = 0;
    addMoves(IsSaved ? MP_MOVE_RESTORE : 0);
    resume(Next);
  }

  void finishBlock(BasicBlock &Block) {
    unsigned Total = 0;
    for (Segment &Part : Parts) {
      Part.ListedBlock = BlockNumber;
      Part.Before = Total;
      Total += Part.Instructions;
    }
    for (Segment &Part : Parts) {
      Part.After = Total - Part.Before - Part.Instructions;
      Result.Segments[Part.Begin ? Part.Begin->getParent() : &Block].push_back(std::move(Part));
    }
  }

  void walk(Instruction &I) {
    Here = &I;
    Place = outsideWrappers(I.getDebugLoc().get());
    if (std::optional<memprof_kind> Kind = annotatedEvent(I))
      return addEvent(*Kind, I.getOperand(0));
    count(I);
    if (auto *Call = dyn_cast<CallBase>(&I); Call && !isa<IntrinsicInst>(Call))
      walkCall(*Call);
    else if (isa<ReturnInst>(I))
      leave();
    else
      walkPlain(I);
  }

  void count(const Instruction &I) {
    bool StandsForBlock = Folded.contains(&I);
    Parts.back().Instructions += 1 + StandsForBlock;
    Parts.back().Blocks += StandsForBlock;
    if (Listed && StandsForBlock)
      Listed->addStandIn();
    if (Listed)
      Listed->add(I);
  }

  void countWithTailCall(const ReturnInst &Return) {
    if (Listed)
      Listed->beginTailCall();
    count(Return);
  }

  void walkPlain(Instruction &I) {
    unsigned Sync = syncOf(I);
    // What an acquiring access reads must have been written earlier in the merged order.
    bool IsRecordedAfter =
        Sync == MP_SYNC_ACQUIRE || (WithValues && isa<AtomicRMWInst, AtomicCmpXchgInst>(I));
    if (!IsRecordedAfter)
      addAccessesOf(I);
    if (Sync) {
      Builder B(&I);
      Runtime.sync(B, Sync);
    }
    if (Sync || mayNotContinue(I))
      resumeAfter(I.getNextNode(), saveFrame(I));
    if (IsRecordedAfter) {
      Here = Sync ? Here : I.getNextNode();
      addAccessesOf(I);
    }
  }

  void walkCall(CallBase &Call) {
    addAccessesOf(Call);
    auto *Invoke = dyn_cast<InvokeInst>(&Call);
    standHere(Invoke ? padNumber(Invoke->getUnwindDest()) : 0);
    const KnownCall *Known = findKnownCall(Call);
    Instruction *Next = nullptr;
    auto AfterCall = [&] { return Next ? Next : Next = placeAfter(Call); };
    CallModel Model(Call, Runtime, AfterCall);
    describeCall(Model, Known);
    if (!Call.isMustTailCall())
      intercept(Call, AfterCall, Runtime);
    // Nothing can follow a tail call, so the return is counted with it.
    ReturnInst *Return = Next || Functions.isTeamBody(F) ? nullptr : returnAfterTailCall(Call);
    if ((HasTailCall = Return))
      countWithTailCall(*Return);
    addAll(Model.Before);
    bool IsSaved = saveFrame(Call);
    syncBefore(Call, Known, Functions, Runtime);
    if (HasTailCall)
      return leaveAt(Call, IsSaved);
    if (Call.isTerminator())
      resume(nullptr);
    if (!staysInRow(Call, Known) && (Next || IsSaved || !Call.isTerminator()))
      resumeAfter(AfterCall(), IsSaved);
    Here = Next;
    addAll(Model.After);
  }

  /// The callee of a tail call takes the function's place, unless the frame has to stay.
  void leaveAt(CallBase &TailCall, bool IsSaved) {
    if (IsSaved || (IsRecorded && needsOwnFrame(TailCall)))
      resumeAfter(TailCall.getNextNode(), IsSaved);
    leave();
  }

  void describeCall(CallModel &Model, const KnownCall *Known) {
    Function *Callee = calledFunction(Model.call());
    bool IsModelled = Known && Known->Describe;
    if (IsModelled ? Model.call().isMustTailCall()
                   : Callee && Callee->hasFnAttribute(Attribute::Naked)) {
      Model.untraced();
    } else if (IsModelled) {
      Known->Describe(Model);
    } else if (Callee && Functions.isTeamBody(*Callee)) { // A team of one.
      Model.event(MEMPROF_TEAM_FORK, Callee);
      Model.returns();
      Model.event(MEMPROF_TEAM_JOIN, Callee);
    } else {
      describeJoinByPointer(Model);
    }
  }

  static Instruction *placeAfter(CallBase &Call) {
    auto *Invoke = dyn_cast<InvokeInst>(&Call);
    return Invoke ? splitEdge(*Invoke, 0) : Call.getNextNode();
  }

  void leave() {
    if (Functions.isTeamBody(F))
      addEvent(MEMPROF_TEAM_LEAVE, &F);
    Parts.back().Moves |= MP_MOVE_LEAVE;
    Result.Exits.push_back(Here);
  }

  void addEvent(memprof_kind Kind, Value *Address) {
    Effect Event;
    Event.Kind = Kind;
    Event.Address = Address;
    Event.Request = MP_REQUEST_EVENT;
    addAll(Event);
  }

  void addAccessesOf(Instruction &I) {
    if (!IsRecorded)
      return;
    Builder B(Here);
    if (std::optional<ScalableLanes> Lanes = describeScalableLanes(I, B))
      return addAll(Effect{Lanes->All, MP_REQUEST_LANES, Lanes->Sizes});
    for (Access &Each : describe(I, B, WithValues)) {
      if (Each.Space)
        Each.Address = Runtime.linearAddress(B, Each.Address);
      addToRow(Each.Space && !Each.Address ? untraced("segment register") : Each);
    }
  }

  void addAll(ArrayRef<Effect> Effects) {
    for (const Effect &Each : Effects) {
      if (!IsRecorded && Each.Kind <= MEMPROF_UNTRACED)
        continue;
      if (Each.Request == MP_REQUEST_ACCESS) {
        addToRow(Each);
        continue;
      }
      emitRequest(Operation{Each, Place, Here}, Each.Request, Each.Extra, Runtime);
      resume(Here);
    }
  }

  void addToRow(const Access &What) {
    auto *Size = dyn_cast_or_null<ConstantInt>(What.Size);
    auto *Mask = dyn_cast_or_null<ConstantInt>(What.Mask);
    if ((Size && Size->isZero()) || (Mask && !Mask->getValue()[What.Lane]))
      return;
    standHere(Standing.Pad);
    Segment &Part = Parts.back();
    Part.Operations.push_back({What, Place, Result.addPlaceholder(Here), Part.Instructions});
    if (Mask)
      Part.Operations.back().Mask = nullptr;
  }

  /// Begins a segment. One that begins nowhere stays empty, and ends the block's last row.
  void resume(Instruction *At) {
    Here = At;
    Parts.emplace_back().Begin = At ? Result.addPlaceholder(Here) : nullptr;
    Parts.back().From = Standing;
  }

  Function &F;
  const Scope &Functions;
  Link &Runtime;
  const bool IsRecorded;
  const bool WithValues;
  MoveRows Moves;
  DenseMap<const BasicBlock *, unsigned> Pads;
  SegmentedFunction Result;
  SmallPtrSet<const Instruction *, 4> Folded; ///< Returns that stand for a branch and a block.
  std::optional<Listing> Listed;

  SmallVector<Segment, 4> Parts; ///< Of the current block.
  unsigned BlockNumber = 0;      ///< In the listing.
  Instruction *Here = nullptr;
  const DILocation *Place = nullptr;
  Caller Standing; ///< At the last call or access.
  bool HasTailCall = false;
};

} // namespace

SegmentedFunction classify(Function &F, const Scope &Functions, Link &Runtime) {
  return Classifier(F, Functions, Runtime).run();
}

} // namespace memprof
