#include <limits.h>
#include <stdio.h>

#include "largest.h"

int main(void) {
    int best = INT_MIN, number;
    while (scanf("%d", &number) == 1) best = larger(best, number);
    printf("%d\n", best);
}
