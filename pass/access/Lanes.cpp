// Vector operations that touch memory lane by lane, generic, x86 and SVE.
#include "pass/access/Access.h"

#include <llvm/Analysis/ConstantFolding.h>

namespace memprof {
namespace {

/// The operands of one such intrinsic, whatever order it has them in.
struct LaneOperands {
  Value *Pointer = nullptr; ///< One pointer, or a vector of them.
  Value *Mask = nullptr;    ///< An integer, or a vector whose sign bits count.
  Value *Data = nullptr;    ///< Null for a read.
  Value *Indices = nullptr;
  Value *Scale = nullptr;
  bool IsPacked = false; ///< The active lanes are next to each other in memory.
};

std::optional<LaneOperands> genericOperands(IntrinsicInst &Call) {
  auto Arg = [&](unsigned Index) { return Call.getArgOperand(Index); };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather:
    return LaneOperands{Arg(0), Arg(1 + MaskedAlignmentOperands)};
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
    return LaneOperands{Arg(1), Arg(2 + MaskedAlignmentOperands), Arg(0)};
  case Intrinsic::masked_expandload:
    return LaneOperands{Arg(0), Arg(1), nullptr, nullptr, nullptr, true};
  case Intrinsic::masked_compressstore:
    return LaneOperands{Arg(1), Arg(2), Arg(0), nullptr, nullptr, true};
  default:
    return std::nullopt;
  }
}

/// What a narrowing store stores. \p Form is like "pmovs.dw.mem.128": the letters after "pmov" say
/// how it saturates, and the last before ".mem" gives the width.
Value *narrowed(Builder &B, Value *Wide, StringRef Form) {
  char Letter = Form.split(".mem.").first.back();
  unsigned Bits = Letter == 'b' ? 8 : Letter == 'w' ? 16 : 32;
  auto Clamp = [&](Intrinsic::ID Choice, int64_t Bound) {
    Wide = B.CreateBinaryIntrinsic(Choice, Wide, ConstantInt::getSigned(Wide->getType(), Bound));
  };
  if (startsWith(Form, "pmovs.")) {
    Clamp(Intrinsic::smin, maxIntN(Bits));
    Clamp(Intrinsic::smax, minIntN(Bits));
  } else if (startsWith(Form, "pmovus.")) {
    Clamp(Intrinsic::umin, maxUIntN(Bits));
  }
  return B.CreateTrunc(Wide, Wide->getType()->getWithNewBitWidth(Bits));
}

std::optional<LaneOperands> x86Operands(IntrinsicInst &Call, Builder &B) {
  auto Arg = [&](unsigned Index) { return Call.getArgOperand(Index); };
  StringRef Name = Call.getCalledFunction()->getName();
  if (!Name.consume_front("llvm.x86.") || Name.contains("pf."))
    return std::nullopt;
  if (Name.contains(".maskload."))
    return LaneOperands{Arg(0), Arg(1)};
  if (Name.contains(".maskstore."))
    return LaneOperands{Arg(0), Arg(1), Arg(2)};
  if (Name == "sse2.maskmov.dqu")
    return LaneOperands{Arg(2), Arg(1), Arg(0)};
  if (Name.contains(".gather"))
    return LaneOperands{Arg(1), Arg(3), nullptr, Arg(2), Arg(4)};
  if (Name.contains(".scatter"))
    return LaneOperands{Arg(0), Arg(1), Arg(3), Arg(2), Arg(4)};
  if (Name.consume_front("avx512.mask.") && startsWith(Name, "pmov") && Name.contains(".mem."))
    return LaneOperands{Arg(0), Arg(2), narrowed(B, Arg(1), Name)};
  return std::nullopt;
}

/// The optimiser turns most of SVE's own loads and stores into the generic ones.
std::optional<LaneOperands> sveOperands(IntrinsicInst &Call, Builder &B) {
  auto Arg = [&](unsigned Index) { return Call.getArgOperand(Index); };
  SmallVector<StringRef, 6> Words;
  StringRef Name = Call.getCalledFunction()->getName();
  if (!Name.consume_front("llvm.aarch64.sve."))
    return std::nullopt;
  Name.split(Words, '.');
  unsigned IsStore = Words[0] == "st1" || Words[0] == "stnt1";
  if ((!IsStore && Words[0] != "ld1" && Words[0] != "ldnt1") || Call.arg_size() < IsStore + 2 ||
      !Arg(IsStore)->getType()->isVectorTy() || !Arg(IsStore + 1)->getType()->isPointerTy())
    return std::nullopt;
  LaneOperands Operands{Arg(IsStore + 1), Arg(IsStore), IsStore ? Arg(0) : nullptr};
  if (Call.arg_size() == IsStore + 2)
    return Operands;
  Value *Indices = Arg(IsStore + 2);
  Type *Wide = Indices->getType()->getWithNewBitWidth(64);
  Operands.Indices = B.CreateIntCast(Indices, Wide, !is_contained(Words, "uxtw"));
  Operands.Scale = is_contained(Words, "index") ? nullptr : B.getInt64(1);
  return Operands;
}

Value *laneAddresses(const LaneOperands &Operands, VectorType *Words, Value *Size, Builder &B) {
  if (Operands.Pointer->getType()->isVectorTy())
    return B.CreatePtrToInt(Operands.Pointer, Words);
  auto Splat = [&](Value *Each) { return B.CreateVectorSplat(Words->getElementCount(), Each); };
  Value *Steps = Operands.Indices ? Operands.Indices : B.CreateStepVector(Words);
  return B.CreateAdd(Splat(B.CreatePtrToInt(Operands.Pointer, B.getInt64Ty())),
                     B.CreateMul(Steps, Splat(Operands.Scale ? Operands.Scale : Size)));
}

/// Returns a slot that holds the vector.
Value *onStack(Value *Vector, Builder &B) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst *Slot = Builder(&Entry.front()).CreateAlloca(Vector->getType());
  Slot->setAlignment(Align(16));
  B.CreateAlignedStore(Vector, Slot, Align(16), /*isVolatile=*/true)
      ->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(B.getContext(), {}));
  return Slot;
}

unsigned lengthOf(const Value *Vector) {
  return cast<FixedVectorType>(Vector->getType())->getNumElements();
}

/// One bit for each lane.
Value *maskBits(Builder &B, Value *Mask) {
  auto *Vector = dyn_cast<VectorType>(Mask->getType());
  if (!Vector)
    return Mask;
  if (!Vector->getElementType()->isIntegerTy(1))
    Mask = B.CreateIsNeg(B.CreateBitCast(Mask, VectorType::getInteger(Vector)));
  return B.CreateBitCast(Mask, B.getIntNTy(lengthOf(Mask)));
}

void locate(Access &Lane, unsigned Index, const LaneOperands &Operands, Value *Bits, Builder &B) {
  Value *Steps = nullptr;
  if (Operands.Indices) {
    Steps = B.CreateSExt(B.CreateExtractElement(Operands.Indices, Index), B.getInt64Ty());
  } else if (Operands.IsPacked) {
    APInt Earlier = APInt::getLowBitsSet(Bits->getType()->getIntegerBitWidth(), Index);
    Steps = B.CreateUnaryIntrinsic(Intrinsic::ctpop, B.CreateAnd(Bits, Earlier));
  }
  if (Steps) {
    Value *Step = B.CreateZExt(Operands.Scale ? Operands.Scale : Lane.Size, B.getInt64Ty());
    Value *Distance = B.CreateMul(B.CreateZExtOrTrunc(Steps, B.getInt64Ty()), Step);
    Lane.Address = B.CreateGEP(B.getInt8Ty(), Operands.Pointer, Distance);
  } else if (Operands.Pointer->getType()->isVectorTy()) {
    Lane.Address = B.CreateExtractElement(Operands.Pointer, Index);
  } else {
    Lane.Address = Operands.Pointer;
    Lane.Offset = Index * cast<ConstantInt>(Lane.Size)->getZExtValue();
  }
}

} // namespace

std::optional<ScalableLanes> describeScalableLanes(Instruction &I, Builder &B) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  std::optional<LaneOperands> Operands = Call ? genericOperands(*Call) : std::nullopt;
  if (Call && !Operands)
    Operands = sveOperands(*Call, B);
  Value *Data = Operands && Operands->Data ? Operands->Data : &I;
  auto *Vector = dyn_cast<ScalableVectorType>(Data->getType());
  if (!Operands || !Vector || Operands->IsPacked)
    return std::nullopt;
  VectorType *Words = VectorType::get(B.getInt64Ty(), Vector);
  Value *Size =
      B.getInt64(I.getModule()->getDataLayout().getTypeStoreSize(Vector->getElementType()));
  Value *Sizes = B.CreateSelect(Operands->Mask, B.CreateVectorSplat(Words->getElementCount(), Size),
                                Constant::getNullValue(Words));
  Access All;
  All.Flags = isNonTemporal(I) ? MP_OP_NON_TEMPORAL : 0;
  All.Kind = Operands->Data ? MEMPROF_WRITE : MEMPROF_READ;
  All.Address = onStack(laneAddresses(*Operands, Words, Size, B), B);
  All.Size = B.CreateMul(B.CreateIntrinsic(Intrinsic::vscale, {B.getInt64Ty()}, {}),
                         B.getInt64(Vector->getMinNumElements()));
  return ScalableLanes{All, onStack(Sizes, B)};
}

bool describeLanes(IntrinsicInst &Call, Builder &B, bool WithValues, Accesses &Result) {
  std::optional<LaneOperands> Operands = genericOperands(Call);
  if (!Operands)
    Operands = x86Operands(Call, B);
  if (!Operands)
    return false;
  Value *Data = Operands->Data ? Operands->Data : &Call;
  if (!isa<FixedVectorType>(Data->getType()))
    return false;
  const DataLayout &Layout = Call.getModule()->getDataLayout();
  Access Lane;
  Lane.Flags = isNonTemporal(Call) ? MP_OP_NON_TEMPORAL : 0;
  Lane.Kind = Operands->Data ? MEMPROF_WRITE : MEMPROF_READ;
  Lane.Size = B.getInt64(Layout.getTypeStoreSize(Data->getType()->getScalarType()));
  Lane.Space = Operands->Pointer->getType()->getPointerAddressSpace();
  Value *Bits = maskBits(B, Operands->Mask);
  if (auto *Known = dyn_cast<Constant>(Bits))
    Bits = ConstantFoldConstant(Known, Layout);
  unsigned Count = std::min(lengthOf(Data), lengthOf(Operands->Indices ? Operands->Indices : Data));
  for (unsigned Index = 0; Index < Count; ++Index) {
    Lane.Lane = Index % 64;
    if (Lane.Lane == 0)
      Lane.Mask = B.CreateZExtOrTrunc(Index ? B.CreateLShr(Bits, Index) : Bits, B.getInt64Ty());
    locate(Lane, Index, *Operands, Bits, B);
    if (WithValues && Operands->Data)
      Lane.Stored = B.CreateExtractElement(Data, Index);
    Result.push_back(Lane);
  }
  return true;
}

} // namespace memprof
