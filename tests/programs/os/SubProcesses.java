// env: GREETING=grüß=dich
import static support.Report.show;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

public class SubProcesses {
    public static void main(String[] args) throws Exception {
        show("own variables", () -> System.getenv("GREETING") + " " + System.getenv("NO_SUCH_VARIABLE"));
        show("inherited", () -> run(shell("echo $GREETING; exit 3")));
        show("arguments", () -> run(new ProcessBuilder("printf", "[%s]", "", "a b", "é")));
        show("descriptors", () -> run(new ProcessBuilder("ls", "/proc/self/fd")));
        show("merged", () -> run(shell("echo out; echo err >&2").redirectErrorStream(true)));
        show("broken pipe", () -> run(shell("(yes; echo $? >status) | head -1; cat status")));

        ProcessBuilder changed = new ProcessBuilder("env").directory(new File("/"));
        changed.environment().clear();
        changed.environment().put("PATH", "/nowhere");
        show("own environment", () -> run(changed));
        show("directory", () -> run(new ProcessBuilder("pwd").directory(new File("/"))));

        Path script = Files.writeString(Path.of("script"), "echo no first line $1\n");
        show("not executable", () -> run(new ProcessBuilder("./script")));
        script.toFile().setExecutable(true);
        show("script", () -> run(new ProcessBuilder("./script", "needed")));
        show("missing", () -> run(new ProcessBuilder("no-such-program")));
        show("missing directory", () -> run(new ProcessBuilder("true").directory(new File("missing"))));

        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(
                new ProcessBuilder("cat").redirectInput(script.toFile()),
                new ProcessBuilder("tr", "a-z", "A-Z").redirectOutput(new File("upper"))));
        show("pipeline", () -> pipeline.getLast().waitFor() + " " + Files.readString(Path.of("upper")));

        Process cat = new ProcessBuilder("cat", "-").start();
        cat.getOutputStream().write(42);
        cat.getOutputStream().flush();
        show("echo", cat.getInputStream()::read);
        ProcessHandle self = ProcessHandle.current();
        show("parent", () -> cat.toHandle().parent().get().equals(self));
        show("child", () -> self.children().toList().contains(cat.toHandle()));
        ProcessHandle.Info info = cat.info();
        show("info", () -> info.commandLine() + " " + info.user() + " " + info.startInstant().isPresent());
        show("waits", () -> cat.waitFor(10, TimeUnit.MILLISECONDS));
        cat.toHandle().destroyForcibly();
        show("killed", () -> cat.onExit().get().exitValue() + " " + ProcessHandle.of(cat.pid()));
    }

    private static ProcessBuilder shell(String command) {
        return new ProcessBuilder("sh", "-c", command);
    }

    private static String run(ProcessBuilder builder) throws Exception {
        Process process = builder.start();
        return new String(process.getInputStream().readAllBytes()) + process.waitFor();
    }
}
