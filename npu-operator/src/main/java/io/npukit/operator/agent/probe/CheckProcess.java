package io.npukit.operator.agent.probe;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.npukit.command.child.SmallJvm;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.Codec;
import io.npukit.operator.host.Child;
import io.npukit.operator.host.Ran;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Runs {@code npu-operator check} in a JVM of its own, so that the agent never holds the driver,
 * and outlives one that hangs or crashes. Not thread-safe.
 */
public final class CheckProcess implements Question {
  private static final Duration FOR_THE_JVM = Duration.ofSeconds(25);

  private final List<String> command;
  private Optional<Child> last = Optional.empty();

  /** Takes the class whose {@code main} writes a {@link Checked}, and its flags. */
  public CheckProcess(Class<?> main, List<String> flags) {
    command = SmallJvm.command(main);
    command.addAll(flags);
  }

  @Override
  public Checked ask() throws IOException {
    if (last.filter(Child::isAlive).isPresent()) {
      return failure("An earlier probe is stuck in the driver, and cannot be ended.");
    }
    Child child = Child.start("The probe", new ProcessBuilder(command));
    last = Optional.of(child);
    Ran ran;
    try {
      ran = child.await(DriverQuestion.DEADLINE.plus(FOR_THE_JVM));
    } catch (IOException e) {
      if (!child.errors().contains(DriverQuestion.REACHED)) {
        throw e;
      }
      return failure(String.valueOf(e.getMessage()));
    }
    // The driver's library prints too.
    Checked answer =
        ran.output()
            .lines()
            .flatMap(line -> parse(line).stream())
            .reduce((earlier, later) -> later)
            .orElseGet(() -> failure("The probe died with status " + ran.status() + "."));
    if (!answer.problem().isEmpty() && !ran.errors().contains(DriverQuestion.REACHED)) {
      throw new IOException(answer.problem());
    }
    return answer;
  }

  private static Optional<Checked> parse(String line) {
    try {
      return line.startsWith("{")
              && JsonParser.parseString(line) instanceof JsonObject json
              && json.has("chips")
          ? Optional.of(Codec.read(json, Checked.class))
          : Optional.empty();
    } catch (JsonParseException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static Checked failure(String problem) {
    return new Checked("", 0, problem);
  }
}
