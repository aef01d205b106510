/* The program's data, as the user knows it. */
#ifndef MP_REPORT_MODEL_OBJECTS_H
#define MP_REPORT_MODEL_OBJECTS_H

#include "report/model/places.h"

enum object_kind {
  OBJECT_OTHER,
  OBJECT_GLOBAL,
  OBJECT_HEAP,
  OBJECT_STACK,
  OBJECT_NAMED,
  OBJECT_THREAD_LOCAL
};

/* A variable, all the heap blocks of one owner, a thread's stack, or all that has one name. */
struct object {
  enum object_kind kind;
  char *name;
  char *unit;           /* the compiled file that a static variable belongs to, or NULL */
  uint32_t place;       /* where it was defined, allocated or first named */
  uint32_t namesake;    /* another object of that name, or 0 */
  ARRAY(uint32_t) path; /* the places of the call path of its first heap block, from its owner */
  size_t path_in_name;  /* how many of them tell it apart */
  /* A name or a pool lies over it, or uninstrumented code has allocated it. */
  bool may_have_unseen_uses;
  uint64_t blocks;
  uint64_t bytes; /* of all its blocks together */
};

/* Numbered from 0, which is what belongs to no other. Traces of one program share their objects. */
struct objects {
  struct keys keys, names;
  ARRAY(uint32_t) first_by_name;
  struct places places;
  ARRAY(struct object) list;
  bool are_of_later_format; /* than the first, whose answers gain no keys */
};

void objects_init(struct objects *objects);
void objects_free(struct objects *objects);

/* Objects of one kind and name are one, unless `apart` differs. Takes `name` over. */
uint32_t objects_number(struct objects *objects, enum object_kind kind, char *name,
                        const struct memprof_location *location, const char *apart);

/* What tells it from all others, also in another analysis of the same traces. To be freed. */
char *objects_identity(const struct objects *objects, uint32_t object);

/* Its name and, if another has that too, where it is from. For the caller to free. */
char *objects_label(const struct objects *objects, uint32_t object);

#endif
