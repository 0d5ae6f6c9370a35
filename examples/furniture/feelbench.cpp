// The client is built here, so that the system's socket headers stay out of the game's own files.

#define FEELBENCH_IMPLEMENTATION
#include "feelbench.h"
