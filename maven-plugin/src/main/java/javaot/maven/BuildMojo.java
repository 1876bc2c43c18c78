package javaot.maven;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Compiles the project and its run-time dependencies to a native executable. */
@Mojo(name = "build", defaultPhase = LifecyclePhase.PACKAGE, requiresDependencyResolution = ResolutionScope.RUNTIME,
        threadSafe = true)
public final class BuildMojo extends AbstractMojo {
    /** The class with the main method. By default, the one that the jar's manifest names. */
    @Parameter(property = "javaot.mainClass")
    private String mainClass;

    /** The executable to write. */
    @Parameter(property = "javaot.output", defaultValue = "${project.build.directory}/${project.artifactId}")
    private File output;

    /** A profile to optimise for. */
    @Parameter(property = "javaot.profile")
    private File profile;

    /** Builds an executable that writes a profile, instead of using one. */
    @Parameter(property = "javaot.instrument", defaultValue = "false")
    private boolean instrument;

    /** More arguments for {@code javaot build}. */
    @Parameter
    private List<String> arguments = List.of();

    /** The compiler: a path, or a name to find on PATH. */
    @Parameter(property = "javaot.command", defaultValue = "javaot")
    private String command;

    /** Builds no executable. */
    @Parameter(property = "javaot.skip", defaultValue = "false")
    private boolean skip;

    @Parameter(defaultValue = "${project.runtimeClasspathElements}", readonly = true)
    private List<String> classPath;

    @Parameter(defaultValue = "${project.artifact.file}", readonly = true)
    private File artifact;

    @Parameter(defaultValue = "${project.build.outputDirectory}", readonly = true)
    private String classes;

    @Parameter(defaultValue = "${project.build.directory}", readonly = true)
    private File buildFolder;

    @Parameter(defaultValue = "${project.basedir}", readonly = true)
    private File projectFolder;

    /** Maven makes the instances. */
    public BuildMojo() {}

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (skip) {
            getLog().info("Skipping the native executable");
            return;
        }
        // A file has room for any class path, and lets the user repeat the build by hand.
        Path argumentFile = buildFolder.toPath().resolve("javaot.args");
        try {
            Files.createDirectories(argumentFile.getParent());
            Files.createDirectories(output.toPath().getParent());
            Files.write(argumentFile, words().stream().map(BuildMojo::quote).toList());
        } catch (IOException e) {
            throw new MojoExecutionException("cannot prepare the build: " + e, e);
        }
        run(new ProcessBuilder(command, "build", "@" + argumentFile).directory(projectFolder).redirectErrorStream(true));
    }

    private List<String> words() {
        List<String> words = new ArrayList<>();
        // The jar has the manifest, and whatever other plugins have added to the classes.
        boolean hasJar = artifact != null && artifact.isFile() && artifact.getName().endsWith(".jar");
        for (String entry : classPath) {
            String actual = hasJar && entry.equals(classes) ? artifact.getPath() : entry;
            // A module without sources has no folder of classes.
            if (new File(actual).exists()) {
                words.add("--class-path=" + actual);
            }
        }
        words.add("--output=" + output);
        if (mainClass != null) {
            words.add("--main-class=" + mainClass);
        }
        if (instrument) {
            words.add("--profile-generate");
        } else if (profile != null) {
            words.add("--profile-use=" + profile);
        }
        // An element whose property is empty comes as null.
        arguments.stream().filter(argument -> argument != null).forEach(words::add);
        return words;
    }

    private static String quote(String word) {
        return '"' + word.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\r", "\\r") + '"';
    }

    private void run(ProcessBuilder builder) throws MojoExecutionException, MojoFailureException {
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new MojoExecutionException(
                    "cannot run `" + command + "`: put javaot on PATH, or name it with -Djavaot.command", e);
        }
        try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
            String error = relay(lines);
            if (process.waitFor() != 0) {
                throw new MojoFailureException(error.isEmpty() ? "javaot ended with status " + process.exitValue() : error);
            }
        } catch (IOException e) {
            throw new MojoExecutionException("cannot read the messages of javaot", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MojoExecutionException("the build was interrupted", e);
        } finally {
            process.destroy();
        }
    }

    /** Logs the compiler's messages up to an error, and returns the rest. */
    private String relay(BufferedReader lines) throws IOException {
        for (String line; (line = lines.readLine()) != null; ) {
            if (line.startsWith("error: ")) {
                return line + "\n" + lines.lines().collect(Collectors.joining("\n"));
            } else if (line.startsWith("warning: ")) {
                getLog().warn(line);
            } else {
                getLog().info(line);
            }
        }
        return "";
    }
}
