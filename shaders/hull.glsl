// A surface that also passes on where its worn edges are.

#define IS_HULL
