/* The obvious loop, as a check on sweep's output. It reads a board of at most 128 MiB. */
#include <stdio.h>
#include <string.h>

static char board[128 << 20];

int main(void) {
    long size = (long)fread(board, 1, sizeof board - 1, stdin), stride = (long)strcspn(board, "\n") + 1;
    for (long at = 0; at < size; at++) {
        int mines = 0;
        for (int k = 0; k < 9; k++) {
            long other = at + (k / 3 - 1) * stride + k % 3 - 1;
            mines += other >= 0 && other < size && board[other] == '*';
        }
        putchar_unlocked(board[at] == '.' && mines ? '0' + mines : board[at]);
    }
    return 0;
}
