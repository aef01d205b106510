# The report and the installed library both link these objects, as they also use reader/api/.
add_library(memprof-reader OBJECT
  call_paths.c catalog.c catch_up.c count.c error.c gpu_decode.c merge.c read_ahead.c recover.c
  seek.c source.c statistics.c stream.c stream_pool.c trace.c walk.c
  runs/emit.c runs/finder.c runs/strands.c
  spill/packed_batch.c spill/snapshot.c spill/spool.c spill/transfer.c
  steps/blocks.c steps/execute.c steps/flow.c steps/stepper.c steps/steps.c
  types/members.c types/types.c)
target_link_libraries(memprof-reader PUBLIC memprof-trace-core Threads::Threads)
