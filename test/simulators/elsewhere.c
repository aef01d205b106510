/* One hop of chases.c, in another module. */
struct node {
  struct node *next;
};

struct node *elsewhere(struct node *at) {
  return at->next;
}
