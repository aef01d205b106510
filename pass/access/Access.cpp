#include "pass/access/Access.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace memprof {
namespace {

/// Collects the accesses of one instruction.
class Describer {
public:
  Describer(Instruction &I, Builder &B, bool WithValues)
      : I(I), B(B), Layout(I.getModule()->getDataLayout()), WithValues(WithValues) {}

  Accesses run() {
    if (auto *Load = dyn_cast<LoadInst>(&I))
      add(MEMPROF_READ, Load->getPointerOperand(), sizeOf(Load->getType()));
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      addStore(Store->getPointerOperand(), Store->getValueOperand());
    else if (auto *Update = dyn_cast<AtomicRMWInst>(&I))
      addUpdate(Update->getPointerOperand(), Update->getType(), storedBy(*Update));
    else if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
      addUpdate(Swap->getPointerOperand(), Swap->getNewValOperand()->getType(), storedBy(*Swap));
    else if (isa<VAArgInst>(I))
      Result.push_back(untraced("va_arg"));
    else if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
      addIntrinsic(*Intrinsic);
    else if (auto *Call = dyn_cast<CallBase>(&I))
      addCall(*Call);
    return std::move(Result);
  }

private:
  Value *sizeOf(Type *T) {
    TypeSize Size = Layout.getTypeStoreSize(T);
    Value *Least = B.getInt64(Size.getKnownMinValue());
    if (!Size.isScalable())
      return Least;
    return B.CreateMul(B.CreateIntrinsic(Intrinsic::vscale, {B.getInt64Ty()}, {}), Least);
  }

  void add(memprof_kind Kind, Value *Pointer, Value *Size, unsigned Operand = 0,
           Value *Stored = nullptr) {
    if (isBookkeeping(Pointer))
      return;
    Access &New = Result.emplace_back();
    New.Kind = Kind;
    New.Address = Pointer;
    New.Source = &I;
    New.Size = B.CreateZExtOrTrunc(Size, B.getInt64Ty());
    New.Stored = WithValues ? Stored : nullptr;
    New.Flags = (I.isAtomic() ? MP_OP_ATOMIC : 0) | (isNonTemporal(I) ? MP_OP_NON_TEMPORAL : 0);
    New.Operand = Operand;
    New.Space = Pointer->getType()->getPointerAddressSpace();
  }

  /// A swifterror slot is really a register, and counters belong to other instrumentation.
  static bool isBookkeeping(const Value *Pointer) {
    if (Pointer->isSwiftError())
      return true;
    const auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(Pointer));
    return Global && isToolData(*Global);
  }

  void addStore(Value *Pointer, Value *Stored) {
    add(MEMPROF_WRITE, Pointer, sizeOf(Stored->getType()), 0, Stored);
  }

  void addUpdate(Value *Pointer, Type *T, Value *Stored) {
    add(MEMPROF_READ, Pointer, sizeOf(T));
    add(MEMPROF_WRITE, Pointer, sizeOf(T), 0, Stored);
  }

  void addCopy(Value *To, Value *From, Value *Size) {
    add(MEMPROF_READ, From, Size, 0);
    add(MEMPROF_WRITE, To, Size, 1);
  }

  /// The last argument tells data from instructions.
  void addPrefetch(IntrinsicInst &Call) {
    Value *Pointer = Call.getArgOperand(0);
    if (cast<ConstantInt>(Call.getArgOperand(3))->isOne() &&
        !Pointer->getType()->getPointerAddressSpace())
      add(MEMPROF_PREFETCH, Pointer, B.getInt64(1));
  }

  Value *storedBy(AtomicRMWInst &Update) {
    if (!WithValues)
      return nullptr;
    return buildAtomicRMWValue(Update.getOperation(), B, &Update, Update.getValOperand());
  }

  Value *storedBy(AtomicCmpXchgInst &Swap) {
    if (!WithValues)
      return nullptr;
    Value *Swapped = B.CreateExtractValue(&Swap, 1);
    return B.CreateSelect(Swapped, Swap.getNewValOperand(), B.CreateExtractValue(&Swap, 0));
  }

  Value *sizeOfVaList() {
    Triple Target(I.getModule()->getTargetTriple());
    if (I.getFunction()->getCallingConv() == CallingConv::Win64 || Target.isNVPTX())
      return B.getInt64(8);
    return B.getInt64(Target.isAArch64() ? 32 : 24);
  }

  void addIntrinsic(IntrinsicInst &Call) {
    StringRef Name = Call.getCalledFunction()->getName();
    if (auto *Copy = dyn_cast<AnyMemTransferInst>(&Call))
      addCopy(Copy->getRawDest(), Copy->getRawSource(), Copy->getLength());
    else if (auto *Fill = dyn_cast<AnyMemSetInst>(&Call))
      add(MEMPROF_WRITE, Fill->getRawDest(), Fill->getLength());
    else if (Call.getIntrinsicID() == Intrinsic::prefetch)
      addPrefetch(Call);
    else if (isa<VAStartInst>(Call))
      add(MEMPROF_WRITE, Call.getArgOperand(0), sizeOfVaList());
    else if (isa<VACopyInst>(Call))
      addCopy(Call.getArgOperand(0), Call.getArgOperand(1), sizeOfVaList());
    else if (startsWith(Name, "llvm.x86.") && Name.contains(".ldu.dq"))
      add(MEMPROF_READ, Call.getArgOperand(0), sizeOf(Call.getType()));
    else if (!describeLanes(Call, B, WithValues, Result) && touchesMemory(Call))
      Result.push_back(untraced(Name));
  }

  static bool touchesMemory(const IntrinsicInst &Call) {
    if (emitsNoCode(Call) || Call.onlyAccessesInaccessibleMemory() || Call.doesNotAccessMemory())
      return false;
    for (StringRef Prefix : {"llvm.stackrestore", "llvm.va_end", "llvm.coro.", "llvm.instrprof.",
                             "llvm.clear_cache", "llvm.launder."})
      if (startsWith(Call.getCalledFunction()->getName(), Prefix))
        return false;
    // SVE's may have a vector of integers for their addresses.
    StringRef Name = Call.getCalledFunction()->getName();
    return Name.contains(".gather") || Name.contains(".scatter") ||
           any_of(Call.args(), [](const Use &U) { return U->getType()->isPtrOrPtrVectorTy(); });
  }

  void addCall(CallBase &Call) {
    if (auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand())) {
      if (mayTouchMemory(*Assembly))
        Result.push_back(untraced("inline assembly"));
      return;
    }
    for (unsigned Index = 0; Index < Call.arg_size(); ++Index)
      if (Call.isByValArgument(Index))
        add(MEMPROF_READ, Call.getArgOperand(Index), sizeOf(Call.getParamByValType(Index)),
            Result.size());
  }

  Instruction &I;
  Builder &B;
  const DataLayout &Layout;
  bool WithValues;
  Accesses Result;
};

} // namespace

Accesses describe(Instruction &I, Builder &B, bool WithValues) {
  if (!I.mayReadOrWriteMemory() && !isa<CallBase>(I))
    return {};
  if (I.hasMetadata(LLVMContext::MD_nosanitize))
    return {};
  return Describer(I, B, WithValues).run();
}

Access untraced(StringRef Why) {
  Access Result;
  Result.Kind = MEMPROF_UNTRACED;
  Result.Detail = Why;
  return Result;
}

constexpr char EventAttribute[] = "mprof-event";

void annotate(Instruction &Before, memprof_kind Kind, Value *Address) {
  Builder B(&Before);
  createAnnotation(B, Address)
      ->addFnAttr(Attribute::get(B.getContext(), EventAttribute, std::to_string(Kind)));
}

std::optional<memprof_kind> annotatedEvent(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  unsigned Kind = 0;
  if (!Call || Call->getIntrinsicID() != Intrinsic::var_annotation ||
      Call->getAttributes().getFnAttr(EventAttribute).getValueAsString().getAsInteger(10, Kind))
    return std::nullopt;
  return static_cast<memprof_kind>(Kind);
}

bool isNonTemporal(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return I.hasMetadata(LLVMContext::MD_nontemporal);
  if (Call->getIntrinsicID() == Intrinsic::prefetch)
    return cast<ConstantInt>(Call->getArgOperand(2))->isZero(); // its locality
  StringRef Name = Call->getCalledFunction()->getName();
  return Call->hasMetadata(LLVMContext::MD_nontemporal) ||
         any_of(ArrayRef<StringRef>{".maskmov.dqu", ".maskmovq", ".ldnt1", ".stnt1"},
                [&](StringRef Part) { return Name.contains(Part); });
}

bool emitsNoCode(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call || annotatedEvent(I))
    return isa<PHINode>(I);
  return Call->isAssumeLikeIntrinsic() || Call->getIntrinsicID() == Intrinsic::donothing ||
         Call->getCalledFunction()->getName() == "llvm.fake.use";
}

bool mayTouchMemory(const InlineAsm &Assembly) {
  // An empty statement only holds the compiler back.
  if (StringRef(Assembly.getAsmString()).trim().empty())
    return false;
  return any_of(Assembly.ParseConstraints(), [](const InlineAsm::ConstraintInfo &Constraint) {
    return Constraint.isIndirect || is_contained(Constraint.Codes, "{memory}");
  });
}

bool isToolData(const GlobalVariable &Global) {
  for (StringRef Prefix : {"llvm.", "__llvm", "__prof", "__covrec", "__sancov", "__mprof_"})
    if (startsWith(Global.getName(), Prefix))
      return true;
  return Global.getSection() == "llvm.metadata";
}

} // namespace memprof
