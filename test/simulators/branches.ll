; Each kind of branch, a known number of times. The comments count the instructions.
@pointer = global ptr @leaf
@cell = global i32 0

define i32 @leaf(i32 %x) noinline {           ; 2, in each of 21 calls
  %y = add i32 %x, 1
  ret i32 %y
}

define i32 @forward(i32 %x) noinline {        ; 2
  %y = tail call i32 @leaf(i32 %x)
  ret i32 %y
}

declare i32 @getpid()

define i32 @main() {
entry:                                        ; 1
  br label %loop
loop:                                         ; 7, in each of 10 turns
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = call i32 @leaf(i32 %i)
  %callee = load volatile ptr, ptr @pointer
  %other = call i32 %callee(i32 %i)
  %pid = call i32 @getpid()
  store volatile i32 %pid, ptr @cell
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %choose
choose:                                       ; 2
  %last = call i32 @forward(i32 %other)
  switch i32 %last, label %bad [ i32 11, label %good
                                 i32 12, label %bad ]
good:                                         ; 1
  ret i32 0
bad:
  ret i32 1
}
