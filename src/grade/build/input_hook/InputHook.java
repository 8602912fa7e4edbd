package answerkey;

/** The input hook for Java. It is a class loader only so that it is made before the program's first class is loaded. */
public final class InputHook extends ClassLoader {
    public InputHook(ClassLoader parent) {
        super(parent);
        String mark = System.getenv("ANSWERKEY_READ_MARK");
        if (mark != null) {
            System.setIn(new java.io.BufferedInputStream(new AnnouncedInput(mark.getBytes())));
        }
    }

    /** Stands for the program's pauses, which are skipped where a run has a number for its randomness. */
    public static void pause(java.util.concurrent.TimeUnit unit, long length) throws InterruptedException {
        if (System.getenv("ANSWERKEY_RANDOMNESS") == null) {
            unit.sleep(length);
        }
    }

    /** Standard input, which prints the read mark each time that it needs a new line. */
    private static final class AnnouncedInput extends java.io.FilterInputStream {
        private static final byte END_OF_INPUT = 4;
        private final java.io.OutputStream screen = new java.io.FileOutputStream(java.io.FileDescriptor.out);
        private final byte[] mark;
        private boolean isWithinLine;

        AnnouncedInput(byte[] mark) {
            super(new java.io.FileInputStream(java.io.FileDescriptor.in));
            this.mark = mark;
        }

        /** The buffer around this stream reads in no other way. */
        @Override
        public int read(byte[] bytes, int start, int most) throws java.io.IOException {
            if (!isWithinLine) {
                screen.write(mark);
            }
            int count = in.read(bytes, start, most);
            if (count == 1 && bytes[start] == END_OF_INPUT) {
                count = -1;
            }
            isWithinLine = count > 0 && bytes[start + count - 1] != '\n';
            return count;
        }
    }
}
