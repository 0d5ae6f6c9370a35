// What the tests control of the client's surroundings.

#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The client's clock. Only a test moves it, so none depends on the machine's speed.
extern double test_clock_sec;
/// How often the client has allocated.
extern size_t test_allocations;
/// The count from which allocations fail.
extern size_t test_allocations_allowed;

#ifdef __cplusplus
}
#endif
