#include "reader/seek.h"

static uint8_t events_kept(enum mp_keeping keeps) {
  return (keeps >= MP_KEEPS_NAMES ? MP_OUTLINE_NAMES : 0) |
         (keeps >= MP_KEEPS_EVENTS ? MP_OUTLINE_ORDER : 0);
}

struct mp_clip mp_clip_for(const struct mp_narrowing *narrowing, uint32_t thread, bool is_merged) {
  if (!narrowing->stretch.end)
    return (struct mp_clip){0};
  bool is_wanted = thread != MP_STRAY_THREAD &&
                   (!narrowing->wants || narrowing->wants(narrowing->context, thread));
  return (struct mp_clip){.first = is_wanted ? narrowing->stretch.first : UINT64_MAX,
                          .end = is_wanted ? narrowing->stretch.end : UINT64_MAX,
                          .is_set = true,
                          .events_before = events_kept(narrowing->keeps),
                          .events_after = is_merged ? events_kept(narrowing->keeps) : 0,
                          .calls_before = narrowing->keeps == MP_KEEPS_CALLS};
}

static bool is_needed(const struct mp_clip *clip, const struct mp_outline *rows, uint64_t from) {
  bool is_known = rows->flags & MP_OUTLINE_KNOWN;
  uint32_t events = is_known ? rows->flags : UINT32_MAX;
  if (from > clip->end)
    return clip->events_after && (clip->events_after & events || clip->calls_before);
  if (clip->calls_before || clip->events_before & events)
    return true;
  return clip->first < clip->end &&
         (!is_known || !mp_clip_misses(clip, from, from + rows->instructions));
}

bool mp_pass_over(const struct mp_clip *clip, const struct mp_outline *rows,
                  struct mp_progress *progress) {
  struct mp_clip own = *clip;
  own.calls_before |= progress->lost.is_caught_up;
  if (!clip->is_set || is_needed(&own, rows, progress->instruction))
    return false;
  progress->is_past |= progress->instruction > clip->end;
  progress->instruction += rows->instructions;
  progress->tick = mp_max(progress->tick, rows->latest_stamp);
  progress->lost = (struct mp_lost_calls){.are_lost = true};
  mp_call_stack_forget(&progress->calls);
  return true;
}
