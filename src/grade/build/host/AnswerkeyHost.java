import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Runs one program again and again, each time in classes that are loaded afresh. The grader has checked that they
 * touch nothing else that lasts, but for the streams and the generators that are put back here.
 */
public final class AnswerkeyHost extends ClassLoader {
    private static final int RUNNING = -1, GIVEN_UP = 255;
    private static final HashMap<String, byte[]> CLASSES = new HashMap<>();
    private static final FileInputStream STDIN = new FileInputStream(FileDescriptor.in);
    private static final FileOutputStream STDOUT = new FileOutputStream(FileDescriptor.out);
    private static final FileOutputStream STDERR = new FileOutputStream(FileDescriptor.err);
    /** Nobody reads its output until the program waits or ends, so what it prints is gathered until then. */
    private static final byte[] GATHERED = new byte[2048];
    private static int gathered, status;
    private static FileInputStream orders;
    private static Random shared;

    /** Stands for Math.random, whose generator could not be made again. */
    public static double random() {
        if (shared == null) shared = new Random();
        return shared.nextDouble();
    }

    /** Stands for System.exit. A program that catches the error can no longer read or print. */
    public static void exit(int code) throws IOException {
        deliver();
        status = code & 255;
        throw new Error();
    }

    /** Hands what is gathered to the terminal, unless the run has ended. */
    private static void deliver() throws IOException {
        if (status == RUNNING && orders.available() > 0) status = GIVEN_UP;
        if (status != RUNNING) throw new Error();
        if (gathered > 0) STDOUT.write(GATHERED, 0, gathered);
        gathered = 0;
    }

    private static final class Keys extends InputStream {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 255;
        }

        @Override
        public int read(byte[] bytes, int from, int length) throws IOException {
            deliver();
            int count = STDIN.read(bytes, from, length);
            deliver();
            return count;
        }

        @Override
        public int available() throws IOException {
            return STDIN.available();
        }
    }

    private static final class Screen extends OutputStream {
        private final boolean isStderr;

        Screen(boolean isStderr) {
            this.isStderr = isStderr;
        }

        @Override
        public void write(int one) throws IOException {
            // The system's stream keeps single bytes back in a way of its own.
            exit(GIVEN_UP);
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
            if (isStderr || status != RUNNING || length > GATHERED.length - gathered) {
                deliver();
                (isStderr ? STDERR : STDOUT).write(bytes, from, length);
            } else {
                System.arraycopy(bytes, from, GATHERED, gathered, length);
                gathered += length;
            }
        }
    }

    // The usual way reads the clock, which would change the program's seeds.
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = CLASSES.get(name);
        if (bytes == null) return Class.forName(name);
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static void run(String entry, String[] arguments) throws IOException, ReflectiveOperationException {
        System.setIn(new BufferedInputStream(new Keys()));
        System.setOut(new PrintStream(new Screen(false), false, "UTF-8"));
        System.setErr(new PrintStream(new Screen(true), false, "UTF-8"));
        gathered = 0;
        shared = null;
        status = RUNNING;
        java.lang.reflect.Method main = new AnswerkeyHost().loadClass(entry).getMethod("main", String[].class);
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) arguments);
            exit(0);
        } catch (InvocationTargetException | Error ended) {
            if (status == RUNNING) status = GIVEN_UP;
        }
        Thread.interrupted();
    }

    /** Takes the file of classes, and the name of the one to start. */
    public static void main(String[] given) throws IOException, ReflectiveOperationException {
        try (DataInputStream file = new DataInputStream(new FileInputStream(given[0]))) {
            while (file.available() > 0) {
                String name = file.readUTF().replace('/', '.');
                CLASSES.put(name, new byte[file.readInt()]);
                file.readFully(CLASSES.get(name));
            }
        }
        FileDescriptor line = new FileDescriptor();
        field(FileDescriptor.class, "fd").setInt(line, 3);
        orders = new FileInputStream(line);
        FileOutputStream reports = new FileOutputStream(line);
        AtomicLong seeds = (AtomicLong) field(Random.class, "seedUniquifier").get(null);
        Field shuffler = field(Collections.class, "r");
        long firstSeed = seeds.get();
        String thread = new File("/proc/thread-self").getCanonicalFile().getName();
        byte[] buffer = new byte[1 << 13];
        while (true) {
            StringBuilder report = new StringBuilder().append(status).append(" 0 ").append(thread).append('\n');
            reports.write(report.toString().getBytes("UTF-8"));
            String order = "";
            while (order.isEmpty()) order = new String(buffer, 0, orders.read(buffer), "UTF-8").replace("\n", "");
            String[] words = order.split("\t", -1);
            seeds.set(firstSeed);
            shuffler.set(null, null);
            run(given[1], Arrays.copyOfRange(words, 1, words.length));
        }
    }
}
