package io.npukit.e2e.life;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.cli.Npukit;
import io.npukit.command.control.Messages;
import io.npukit.command.control.RefusedException;
import io.npukit.command.control.Status;
import io.npukit.e2e.plugin.Rig;
import io.npukit.testkit.kubelet.Allocation;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What an admin does on a rig's node. The npukit command runs in this process, which is quick. */
public record Admin(Rig rig) {
  record Result(int status, String out, String err) {}

  Result attempt(String... words) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    StringWriter err = new StringWriter();
    int status =
        Npukit.commandLine(InputStream.nullInputStream(), out, false)
            .setErr(new PrintWriter(err))
            .execute(
                Stream.concat(Stream.of(words), Stream.of("-hostRoot=" + rig.root))
                    .toArray(String[]::new));
    return new Result(status, out.toString(UTF_8), err.toString());
  }

  /** Returns the output of a command that must succeed. */
  public String npukit(String... words) {
    Result result = attempt(words);
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }

  Status status() throws RefusedException {
    return Messages.read(npukit("status", "--json"), Status.class);
  }

  Status awaitStatus(Predicate<Status> wanted) {
    eventually(() -> attempt("status"), result -> result.status() == 0);
    return eventually(this::status, wanted);
  }

  Status.Chip awaitChip(int id, Predicate<Status.Chip> wanted) {
    return awaitStatus(node -> node.chip(id).filter(wanted).isPresent()).chip(id).orElseThrow();
  }

  /** Replaces a file of the fault policy in one step. */
  void override(String file, String text) throws IOException {
    Path folder = Files.createDirectories(rig.root.resolve("usr/local"));
    Files.move(Files.writeString(folder.resolve("draft"), text), folder.resolve(file), ATOMIC_MOVE);
  }

  /** Adds a pod that has long been running, so that no recent Allocate speaks for it. */
  public void runningPod(String name, int... chips) {
    rig.kubelet.seed(
        new PodId("team", name, "uid-" + name),
        List.of(ContainerRequest.app("main", Rig.NPU, chips.length)),
        Map.of("main", Allocation.ofEnv(Rig.ids(chips), Map.of())));
  }

  /** Ends the plugin as a crash does. */
  void kill(PluginProcess plugin) throws Exception {
    plugin.signal(PluginProcess.Signal.KILL);
    plugin.awaitExit(Rig.PATIENCE);
    rig.kubelet.awaitDisconnected(Rig.NPU);
  }

  /** Waits long: on a busy machine, several plugins that start at once are slow. */
  public static <T> T eventually(Callable<T> look, Predicate<T> wanted) {
    return await()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(500))
        .atMost(Rig.PATIENCE.multipliedBy(3))
        .until(look, wanted);
  }
}
