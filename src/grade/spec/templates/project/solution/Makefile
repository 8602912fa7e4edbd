stats: main.o largest.o
	$(CC) -o $@ $^
