// The client as the tests have it: built as C, on their clock and their allocator.

#include "hooks.h"

#include <stdlib.h>

double test_clock_sec;
size_t test_allocations;
size_t test_allocations_allowed = SIZE_MAX;

static void *counted_realloc(void *block, size_t size_bytes) {
    if (test_allocations == test_allocations_allowed) return NULL;
    test_allocations++;
    return realloc(block, size_bytes);
}

#define FEELBENCH_CLOCK_SEC() test_clock_sec
#define FEELBENCH_REALLOC counted_realloc
#define FEELBENCH_FREE free
#define FEELBENCH_IMPLEMENTATION
#include "feelbench.h"
