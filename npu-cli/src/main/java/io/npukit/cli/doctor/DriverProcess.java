package io.npukit.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.npukit.cli.doctor.DriverFacts.Result;
import io.npukit.command.child.SmallJvm;
import io.npukit.command.control.Messages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/**
 * Asks the driver in a process of its own. A library that crashes, prints, or is stuck in the
 * kernel then harms neither the report nor the doctor's exit.
 */
final class DriverProcess {
  /** For the JVM's start and the queries, beyond the time that the driver has to start. */
  static final Duration GRACE = Duration.ofSeconds(20);

  private static final int MOST_OUTPUT_BYTES = 4 << 20;

  private DriverProcess() {}

  static DriverFacts ask(Patient patient) {
    ProcessBuilder builder = new ProcessBuilder(command(patient)).redirectErrorStream(true);
    builder.environment().put("LD_LIBRARY_PATH", patient.variable("LD_LIBRARY_PATH"));
    builder.environment().remove("LD_LIBRARY_PATH", "");
    Duration patience = patient.timeout().plus(GRACE);
    try {
      Process process = builder.start();
      try {
        return Background.start("driver-answer", () -> answer(process))
            .get(patience.toMillis(), MILLISECONDS);
      } finally {
        // Unlike the Process, its handle closes no stream, and so waits for no reader.
        process.toHandle().destroyForcibly();
      }
    } catch (TimeoutException e) {
      return broken("The driver did not answer within " + patience.toSeconds() + " s.");
    } catch (IOException | ExecutionException e) {
      return DriverFacts.without(
          Result.BROKEN,
          "",
          "Cannot run a second JVM to ask the driver ("
              + e.getMessage()
              + "). Check the limits on memory and processes.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return broken("The wait for the driver was interrupted.");
    }
  }

  private static DriverFacts answer(Process process) throws IOException, InterruptedException {
    try (InputStream output = process.getInputStream()) {
      Optional<DriverFacts> answer = answerIn(output);
      return answer.isPresent()
          ? answer.get()
          : broken(
              "The process that loaded the driver died with status " + process.waitFor() + ".");
    }
  }

  /** Reads up to the answer, since what the driver has started may keep the stream open. */
  static Optional<DriverFacts> answerIn(InputStream output) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int count = 0; count < MOST_OUTPUT_BYTES; count++) {
      int next = output.read();
      if (next < 0) {
        return Optional.empty();
      } else if (next != '\n') {
        line.write(next);
        continue;
      }
      String text = line.toString(UTF_8);
      if (text.startsWith(DriverProbe.MARK)) {
        return Optional.of(
            Messages.read(text.substring(DriverProbe.MARK.length()), DriverFacts.class));
      }
      line.reset();
    }
    return Optional.of(broken("The driver printed over 4 MiB without answering."));
  }

  private static DriverFacts broken(String cause) {
    return DriverFacts.without(Result.BROKEN, "", cause + " " + DriverCheck.INVESTIGATE);
  }

  private static List<String> command(Patient patient) {
    List<String> command = SmallJvm.command(DriverProbe.class);
    command.add(Long.toString(patient.timeout().toSeconds()));
    command.addAll(patient.flags());
    return command;
  }
}
