package io.npukit.command.logging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Goes through SLF4J's real service lookup. */
class LoggingTest {
  private static final Logger LOG = LoggerFactory.getLogger(LoggingTest.class);
  @TempDir Path directory;

  @AfterEach
  void restoreTheDefaultLevel() throws IOException {
    logged(0, () -> {});
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1, 2, 3})
  void eachLevelHidesThoseBelowIt(int level) throws IOException {
    List<String> lines =
        logged(
            level,
            () -> {
              LOG.trace("never");
              LOG.debug("m");
              LOG.info("m");
              LOG.warn("m");
              LOG.error("m");
              Logging.critical(LOG, "m");
            });

    List<String> tags = List.of("[DEBUG]", "[INFO]", "[WARN]", "[ERROR]", "[Critical]");
    assertThat(lines)
        .allMatch(line -> line.matches(".* logging/LoggingTest\\.java:\\d+    m"))
        .map(line -> line.substring(0, 11).strip())
        .isEqualTo(tags.subList(level + 1, tags.size()));
  }

  @Test
  void argumentsAreFilledInAndALastThrowableIsTheCause() throws IOException {
    assertThat(logged(0, () -> LOG.warn("chip {} is {}", 3, "{}", new IOException("gone"))))
        .singleElement()
        .asString()
        .contains("chip 3 is {}: java.io.IOException: gone");
  }

  @Test
  void javaUtilLoggingArrivesOnceWithItsLevelParametersAndCaller() throws IOException {
    logged(0, () -> {});
    java.util.logging.Logger grpc = java.util.logging.Logger.getLogger("io.grpc.Example");

    assertThat(logged(0, () -> grpc.log(Level.WARNING, "lost {0}", "stream")))
        .singleElement()
        .asString()
        .matches("\\[WARN].* logging/LoggingTest\\.java:\\d+    lost stream");
  }

  @Test
  void grpcAndNettyStayQuietAtDebugLevel() throws IOException {
    List<String> lines =
        logged(
            -1,
            () -> {
              java.util.logging.Logger.getLogger("io.grpc.Example").fine("chatter");
              LoggerFactory.getLogger("io.grpc.netty.Frames").debug("chatter");
              LoggerFactory.getLogger("io.netty.Pool").debug("chatter");
              LoggerFactory.getLogger("io.netty.Pool").warn("news");
            });

    assertThat(lines).singleElement().asString().endsWith("news");
  }

  private List<String> logged(int level, Runnable action) throws IOException {
    Path file = Files.createTempFile(directory, "plugin", ".log");
    Logging logging = Logging.start(new LogSettings(file, level, 7, 30));
    try (logging) {
      action.run();
    }
    return Files.readAllLines(file);
  }
}
