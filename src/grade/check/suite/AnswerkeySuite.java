/**
 * Has JUnit 5 find the tests of some classes and run those that are asked for, and reports on each. It follows those
 * classes in their file, so it can import nothing.
 */
class AnswerkeySuite implements org.junit.platform.launcher.TestExecutionListener {
    private static final java.io.PrintStream OUT = System.out;
    private static final String PACKAGE = AnswerkeySuite.class.getName().replace("AnswerkeySuite", "");
    private static String secret;

    /** The tests that are asked for and have not been reported yet. */
    private final java.util.Set<String> wanted = new java.util.LinkedHashSet<>();
    /** The tests that JUnit finds and the grader does not know of. */
    private final java.util.Set<String> unlisted = new java.util.TreeSet<>();
    private org.junit.platform.launcher.TestPlan plan;
    private org.junit.platform.launcher.TestIdentifier running;
    private int passed;
    private Throwable fault;

    private static void report(String kind, String text) {
        System.out.flush();
        OUT.print("\n" + secret + " " + kind + " " + text.replace('\n', ' ').replace('\r', ' ') + "\n");
        OUT.flush();
    }

    private static String describe(Throwable error) {
        String text = error.getClass().getSimpleName() + ": " + (error.getMessage() == null ? "" : error.getMessage());
        for (StackTraceElement frame : error.getStackTrace()) {
            if (frame.getModuleName() == null && !frame.getClassName().startsWith("org.")) {
                return text + "\u001fline " + frame.getLineNumber() + " of " + frame.getFileName();
            }
        }
        return text;
    }

    /** The classes and the name of a test method, or null for anything else. */
    private static String nameOf(java.util.Optional<org.junit.platform.engine.TestSource> source) {
        if (!(source.orElse(null) instanceof org.junit.platform.engine.support.descriptor.MethodSource)) {
            return null;
        }
        var method = (org.junit.platform.engine.support.descriptor.MethodSource) source.get();
        return method.getClassName().substring(PACKAGE.length()).replace("$", "::") + "::" + method.getMethodName();
    }

    private void begin(String name) {
        wanted.remove(name);
        report("begin", name);
        report("unlisted", String.join(",", unlisted));
        report("loaded", "");
    }

    /** Reports each wanted test in `container`, none of which has started. */
    private void endAllIn(org.junit.platform.launcher.TestIdentifier container, String kind, String text) {
        var tests = new java.util.ArrayList<>(plan.getDescendants(container));
        tests.add(container);
        for (org.junit.platform.launcher.TestIdentifier test : tests) {
            if (wanted.contains(nameOf(test.getSource()))) {
                begin(nameOf(test.getSource()));
                report(kind, text);
                report("end", "");
            }
        }
    }

    @Override
    public void testPlanExecutionStarted(org.junit.platform.launcher.TestPlan started) {
        plan = started;
    }

    @Override
    public void executionSkipped(org.junit.platform.launcher.TestIdentifier test, String reason) {
        endAllIn(test, "disabled", "");
    }

    @Override
    public void executionStarted(org.junit.platform.launcher.TestIdentifier test) {
        if (running == null && wanted.contains(nameOf(test.getSource()))) {
            running = test;
            passed = 0;
            fault = null;
            begin(nameOf(test.getSource()));
        }
    }

    @Override
    public void executionFinished(org.junit.platform.launcher.TestIdentifier test, org.junit.platform.engine.TestExecutionResult result) {
        if (running == null) {
            result.getThrowable().ifPresent(error -> endAllIn(test, "raised", describe(error)));
            return;
        }
        fault = fault == null ? result.getThrowable().orElse(null) : fault;
        passed += test.isTest() && result.getThrowable().isEmpty() ? 1 : 0;
        if (test.equals(running)) {
            if (fault != null) {
                report("raised", describe(fault));
            } else if (passed > 0) {
                report("passed", "");
            }
            report("end", "");
            running = null;
        }
    }

    /** Each order is a test, the file's classes, and all the tests that the grader knows of. */
    public static void main(String[] arguments) throws Exception {
        String[] lines = new String(System.in.readAllBytes(), "UTF-8").split("\n");
        secret = lines[0];
        AnswerkeySuite listener = new AnswerkeySuite();
        for (int at = 1; at < lines.length; at++) {
            listener.wanted.add(lines[at].split("\u001f")[0]);
        }
        String[] fields = lines[1].split("\u001f");
        java.util.List<String> known = java.util.List.of(fields[2].split(","));
        var request = org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder.request();
        for (String name : fields[1].split(",")) {
            request.selectors(org.junit.platform.engine.discovery.DiscoverySelectors.selectClass(PACKAGE + name));
        }
        request.filters((org.junit.platform.launcher.PostDiscoveryFilter) test -> {
            String name = nameOf(test.getSource());
            if (name != null && !known.contains(name)) {
                listener.unlisted.add(name);
            }
            return org.junit.platform.engine.FilterResult.includedIf(name == null || listener.wanted.contains(name));
        });
        org.junit.platform.launcher.Launcher launcher = org.junit.platform.launcher.core.LauncherFactory.create();
        report("ready", "");
        launcher.execute(request.build(), listener);
        // What is left is no test to JUnit.
        for (String name : java.util.List.copyOf(listener.wanted)) {
            listener.begin(name);
            report("disabled", "");
            report("end", "");
        }
        Runtime.getRuntime().halt(0);
    }
}
