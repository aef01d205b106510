; A copy of four lines, a gather of eight lanes whose sum is stored, a load across two lines, a
; prefetch and a non-temporal store, all in one buffer whose first byte is written first.
@buffer = global [4096 x i8] zeroinitializer, align 4096

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare <8 x i32> @llvm.masked.gather.v8i32.v8p0(<8 x ptr>, i32, <8 x i1>, <8 x i32>)
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)

define i32 @main() {
  store volatile i8 0, ptr @buffer
  call void @llvm.memcpy.p0.p0.i64(ptr getelementptr (i8, ptr @buffer, i64 512),
                                   ptr getelementptr (i8, ptr @buffer, i64 64), i64 256, i1 true)
  %lanes = getelementptr i8, ptr @buffer,
      <8 x i64> <i64 1024, i64 1088, i64 1152, i64 1216, i64 1280, i64 1344, i64 1408, i64 1472>
  %all = call <8 x i32> @llvm.masked.gather.v8i32.v8p0(<8 x ptr> %lanes, i32 4,
      <8 x i1> <i1 1, i1 1, i1 1, i1 1, i1 1, i1 1, i1 1, i1 1>, <8 x i32> zeroinitializer)
  store volatile <8 x i32> %all, ptr getelementptr (i8, ptr @buffer, i64 2048)
  %across = load volatile i64, ptr getelementptr (i8, ptr @buffer, i64 2620), align 1
  call void @llvm.prefetch.p0(ptr getelementptr (i8, ptr @buffer, i64 3072), i32 0, i32 3, i32 1)
  store i32 1, ptr getelementptr (i8, ptr @buffer, i64 3584), !nontemporal !0
  ret i32 0
}

!0 = !{i32 1}
