// Takes each function through the stages: classify, find summarised loops, form fragments, plan
// operands, emit. docs/pass.md describes them.
#include "pass/Instrument.h"

#include "pass/calls/HandOvers.h"
#include "pass/calls/KnownCalls.h"
#include "pass/classify/Classify.h"
#include "pass/classify/Resolvers.h"
#include "pass/classify/Scope.h"
#include "pass/cuda/Cuda.h"
#include "pass/emit/Ordered.h"
#include "pass/emit/Rows.h"
#include "pass/objects/Allocators.h"
#include "pass/objects/ThreadLocals.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Transforms/Utils/Local.h>

#include <dlfcn.h>

namespace memprof {
namespace {

constexpr char InstrumentedMark[] = "mprof.instrumented";

/// Returns what tells whether the function's first row took the slow path.
Value *emitFast(Function &F, SegmentedFunction &Code, const TargetLibraryInfoImpl &Library,
                Link &Runtime) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  TargetLibraryInfo LibraryInfo(Library, &F);
  AssumptionCache Assumptions(F);
  StraightLoops Candidates = findStraightLoops(Code, Loops, Dominators);
  ScalarEvolution Evolution(F, LibraryInfo, Assumptions, Dominators, Loops);
  std::vector<Fragment> Fragments =
      formFragments(buildNodeGraph(F, Code, Candidates, Loops, Evolution), Evolution);
  return emitRows(F, Fragments, Evolution, Runtime);
}

/// A function that uninstrumented code has called returns to it, and that code may synchronise.
void syncOnReturn(const SegmentedFunction &Code, Value *EnteredFast, Link &Runtime) {
  for (Instruction *Exit : Code.Exits) {
    Builder B(Exit);
    Runtime.sync(B, SyncBoth, EnteredFast);
  }
}

/// Code generation may call this function while its caller has a row open.
void allowReentry(Function &F, bool IsDescribed, Link &Runtime) {
  Builder B(&*F.getEntryBlock().getFirstInsertionPt());
  AllocaInst *State = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), MP_REENTRY_BYTES));
  State->setAlignment(Align(16));
  B.SetInsertPoint(afterAllocas(F));
  Runtime.request(B, MP_REQUEST_REENTRY_ENTER, 0, {State, B.getInt64(IsDescribed)});
  for (BasicBlock &Block : F) {
    if (!isa<ReturnInst>(Block.getTerminator()))
      continue;
    Instruction *TailCall = Block.getTerminatingMustTailCall();
    B.SetInsertPoint(TailCall ? TailCall : Block.getTerminator());
    Runtime.request(B, MP_REQUEST_REENTRY_LEAVE, 0, {State, B.getInt64(IsDescribed)});
  }
}

void instrumentBody(Function &F, const Scope &Functions, const TargetLibraryInfoImpl &Library,
                    Link &Runtime) {
  keepAllocatorsReturns(F);
  Runtime.table().setFunction(Functions.isRecorded(F) ? &F : nullptr);
  SegmentedFunction Code = classify(F, Functions, Runtime);
  Value *EnteredFast = nullptr;
  if (Functions.isRecorded(F))
    EnteredFast = Runtime.mode() == MP_MODE_FAST ? emitFast(F, Code, Library, Runtime)
                                                 : emitOrdered(F, Code, Runtime);
  if (Functions.isExposed(F))
    syncOnReturn(Code, Functions.isTeamBody(F) ? nullptr : EnteredFast, Runtime);
  Code.erasePlaceholders();
  Runtime.table().setFunction(nullptr);
  if (EnteredFast)
    RecursivelyDeleteTriviallyDeadInstructions(EnteredFast);
  reportAllocator(F, Runtime);
}

Error instrumentHost(Module &M, const Target &Machine, const Settings &Wanted, Facts &Source) {
  annotateOpenMP(M);
  Scope Functions(M, Wanted);
  Table Sites(M, Source);
  if (Wanted.ListsInstructions)
    Sites.listInstructions();
  Link Runtime(M, Machine, Wanted.Mode, Sites);
  TargetLibraryInfoImpl Library{Triple(M.getTargetTriple())};
  for (Function *F : Functions.instrumented()) {
    const KnownCall *Known = findKnownCall(*F);
    bool IsLeaf = Known && Known->Kind == CallKind::Leaf;
    bool IsDescribed = IsLeaf && Known->Describe;
    if (!IsDescribed)
      instrumentBody(*F, Functions, Library, Runtime);
    if (IsLeaf)
      allowReentry(*F, IsDescribed, Runtime);
  }
  announceThreadLocals(M, Functions.instrumented(), Runtime);
  listResolvers(M, Runtime);
  Functions.dropStaleAttributes();
  Functions.announce(Runtime);
  if (Error Failed = cuda::connectHost(M, Runtime))
    return Failed;
  return Runtime.finish();
}

const Target *findTarget(const Triple &Name) {
  if (!Name.isOSLinux() || Name.isX32() || Name.getEnvironment() == Triple::GNUILP32)
    return nullptr;
  if (Name.getArch() == Triple::x86_64)
    return &X86Target;
  return Name.getArch() == Triple::aarch64 ? &AArch64Target : nullptr;
}

/// The thunks are inline assembly, for which flang does not register a parser.
void registerAssemblyParser(const Triple &Name) {
  const char *Symbol =
      Name.isX86() ? "LLVMInitializeX86AsmParser" : "LLVMInitializeAArch64AsmParser";
  if (void *Register = dlsym(RTLD_DEFAULT, Symbol))
    reinterpret_cast<void (*)()>(Register)();
}

} // namespace

bool prepare(Module &M) {
  return !M.getNamedMetadata(InstrumentedMark) && findTarget(Triple(M.getTargetTriple())) &&
         annotateStandardLibrary(M);
}

Error instrument(Module &M, Notes *Early) {
  Triple Name(M.getTargetTriple());
  if (M.getNamedMetadata(InstrumentedMark))
    return Error::success();
  const Target *Machine = findTarget(Name);
  if (!Machine && !Name.isNVPTX())
    return failure("the target is '" + Name.str() + "', but must be Linux on x86-64 or AArch64");
  if (hasTypedPointers(M.getContext()))
    return failure("typed pointers are not supported; compile with -Xclang -opaque-pointers");
  Expected<Settings> Wanted = Settings::fromEnvironment();
  if (!Wanted)
    return Wanted.takeError();
  M.getOrInsertNamedMetadata(InstrumentedMark)->addOperand(MDNode::get(M.getContext(), {}));
  Facts Source(M, Early);
  if (!Machine)
    return cuda::instrumentDevice(M, *Wanted, Source);
  registerAssemblyParser(Name);
  return instrumentHost(M, *Machine, *Wanted, Source);
}

} // namespace memprof
