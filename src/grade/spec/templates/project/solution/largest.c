#include "largest.h"

int larger(int one, int other) { return one > other ? one : other; }
