int larger(int one, int other);
